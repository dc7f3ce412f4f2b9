package dev.weir;

import dev.weir.core.NearMatch;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Builds the tables of statistics that {@link DataFrame#describe} and {@code summary} give. */
final class Descriptions {
  static final List<String> DESCRIBED = List.of("count", "mean", "stddev", "min", "max");
  static final List<String> SUMMARISED =
      List.of("count", "mean", "stddev", "min", "25%", "50%", "75%", "max");

  private Descriptions() {}

  /** Computes one row of every statistic of every column, and then a row for each statistic. */
  static DataFrame of(DataFrame frame, List<String> statistics) {
    List<Column> columns = frame.pinnedColumns();
    StructType schema = frame.schema();
    List<Integer> described =
        IntStream.range(0, schema.size())
            .filter(at ->
                schema.field(at).dataType().kind().isNumeric()
                    || schema.field(at).dataType().equals(DataTypes.StringType))
            .boxed()
            .toList();
    List<Column> cells = new ArrayList<>(List.of(functions.count("*")));
    List<List<Column>> rows = new ArrayList<>();
    for (String statistic : statistics) {
      List<Column> row = new ArrayList<>(List.of(functions.lit(statistic).as("summary")));
      for (int at : described) {
        String cell = "cell" + cells.size();
        cells.add(
            statistic(statistic, columns.get(at), schema.field(at).dataType())
                .cast(DataTypes.StringType)
                .as(cell));
        row.add(functions.col(cell).as(schema.field(at).name()));
      }
      rows.add(row);
    }
    DataFrame totals = frame.select(cells.toArray(Column[]::new));
    return rows.stream()
        .map(row -> totals.select(row.toArray(Column[]::new)))
        .reduce(DataFrame::union)
        .orElseThrow();
  }

  private static Column statistic(String name, Column column, DataType type) {
    Column number = type.kind().isNumeric() ? column : column.try_cast(DataTypes.DoubleType);
    if (name.matches("\\d+(\\.\\d+)?%")) {
      return Column.call(
          "percentile_approx",
          false,
          number,
          Double.parseDouble(name.substring(0, name.length() - 1)) / 100);
    }
    return switch (name) {
      case "count", "min", "max", "approx_count_distinct" -> Column.call(name, false, column);
      case "count_distinct" -> functions.count_distinct(column);
      case "mean", "stddev" -> Column.call(name, false, number);
      default ->
          throw new WeirException(
              ErrorCode.INVALID_ARGUMENT,
              "There is no statistic `" + name + "`." + NearMatch.suggest(name, SUMMARISED));
    };
  }
}
