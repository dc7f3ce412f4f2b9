package dev.weir;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Literal;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Drops, fills or replaces missing values: nulls, and NaN in floating-point columns. */
public final class DataFrameNaFunctions {
  private final DataFrame frame;

  DataFrameNaFunctions(DataFrame frame) {
    this.frame = frame;
  }

  /** Drops the rows that miss any value. */
  public DataFrame drop() {
    return drop("any");
  }

  /** Drops the rows that miss {@code any} value, or {@code all}. */
  public DataFrame drop(String how) {
    return drop(how, frame.columns());
  }

  /** Drops the rows that miss any value of some columns. */
  public DataFrame drop(String[] columns) {
    return drop("any", columns);
  }

  /** Drops the rows that miss {@code any} value of some columns, or {@code all}. */
  public DataFrame drop(String how, String[] columns) {
    if (!how.equalsIgnoreCase("any") && !how.equalsIgnoreCase("all")) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT, "Rows are dropped for `any` or `all`, not `" + how + "`.");
    }
    return drop(how.equalsIgnoreCase("any") ? chosen(columns).size() : 1, columns);
  }

  /** Keeps the rows that have at least so many values. */
  public DataFrame drop(int least) {
    return drop(least, frame.columns());
  }

  /** Keeps the rows that have at least so many values among some columns. */
  public DataFrame drop(int least, String[] columns) {
    List<Column> all = frame.pinnedColumns();
    StructType schema = frame.schema();
    List<Column> counts =
        chosen(columns).stream()
            .map(at ->
                present(all.get(at), schema.field(at).dataType())
                    .isNotNull()
                    .cast(DataTypes.IntegerType))
            .toList();
    return frame.filter(total(counts).geq(least));
  }

  /** Adds in halves, so that many columns do not nest deeply. */
  private static Column total(List<Column> counts) {
    if (counts.size() <= 1) {
      return counts.isEmpty() ? functions.lit(0) : counts.getFirst();
    }
    return total(counts.subList(0, counts.size() / 2))
        .plus(total(counts.subList(counts.size() / 2, counts.size())));
  }

  private static Column present(Column column, DataType type) {
    return type.kind().isFloating() ? functions.when(column.notEqual(Double.NaN), column) : column;
  }

  /** Fills the numeric columns. */
  public DataFrame fill(long value) {
    return fill(value, frame.columns());
  }

  /** Fills the numeric columns; an integer one takes the whole part. */
  public DataFrame fill(double value) {
    return fill(value, frame.columns());
  }

  /** Fills the string columns. */
  public DataFrame fill(String value) {
    return fill(value, frame.columns());
  }

  /** Fills the boolean columns. */
  public DataFrame fill(boolean value) {
    return fill(value, frame.columns());
  }

  /** Fills those of some columns that are numeric. */
  public DataFrame fill(long value, String[] columns) {
    return fillAlike(value, columns);
  }

  /** Fills those of some columns that are numeric. */
  public DataFrame fill(double value, String[] columns) {
    return fillAlike(value, columns);
  }

  /** Fills those of some columns that are strings. */
  public DataFrame fill(String value, String[] columns) {
    return fillAlike(value, columns);
  }

  /** Fills those of some columns that are boolean. */
  public DataFrame fill(boolean value, String[] columns) {
    return fillAlike(value, columns);
  }

  /** Fills each named column with its own value, cast to its type. */
  public DataFrame fill(Map<String, ?> values) {
    DataFrame filled = frame;
    for (Map.Entry<String, ?> entry : values.entrySet()) {
      filled =
          filled
              .na()
              .change(
                  new String[] {entry.getKey()},
                  _ -> true,
                  (column, type) -> filled(column, type, entry.getValue()));
    }
    return filled;
  }

  private DataFrame fillAlike(Object value, String[] columns) {
    return change(
        columns, type -> isAlike(value, type), (column, type) -> filled(column, type, value));
  }

  private static Column filled(Column column, DataType type, @Nullable Object value) {
    return functions.coalesce(present(column, type), functions.lit(value).cast(type));
  }

  /** Replaces values in one column, or with {@code *} in all, that have the kind of the keys. */
  public DataFrame replace(String column, Map<?, ?> replacements) {
    return replace(column.equals("*") ? frame.columns() : new String[] {column}, replacements);
  }

  /** Replaces values in those of some columns that have the kind of the keys. */
  public DataFrame replace(String[] columns, Map<?, ?> replacements) {
    return change(
        columns,
        type -> replacements.keySet().stream().anyMatch(key -> isAlike(key, type)),
        (column, type) -> {
          List<Column> branches = new ArrayList<>();
          replacements.forEach((from, to) ->
              branches.addAll(List.of(column.equalTo(from), functions.lit(to).cast(type))));
          branches.add(column);
          return Column.call("case", false, branches.toArray());
        });
  }

  private static boolean isAlike(@Nullable Object value, DataType type) {
    return value instanceof Number
        ? type.kind().isNumeric()
        : type.equals(Literal.of(value).type());
  }

  private DataFrame change(
      String[] columns, Predicate<DataType> suits, BiFunction<Column, DataType, Column> change) {
    Column[] all = frame.pinnedColumns().toArray(Column[]::new);
    StructType schema = frame.schema();
    for (int at : chosen(columns)) {
      StructField field = schema.field(at);
      all[at] =
          suits.test(field.dataType())
              ? change.apply(all[at], field.dataType()).as(field.name())
              : all[at];
    }
    return frame.select(all);
  }

  /** Returns the positions of the columns that have some names. */
  private List<Integer> chosen(String[] names) {
    List<String> all = List.of(frame.columns());
    Set<String> known = ColumnNames.set(all);
    Stream.of(names).filter(name -> !known.contains(name)).forEach(frame::col);
    Set<String> wanted = ColumnNames.set(List.of(names));
    return IntStream.range(0, all.size())
        .filter(at -> wanted.contains(all.get(at)))
        .boxed()
        .toList();
  }
}
