package dev.weir;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Literal;
import dev.weir.expressions.text.TextFormatter;
import dev.weir.expressions.time.Zone;
import dev.weir.planner.syntax.Limits;
import dev.weir.planner.syntax.PivotCells;
import dev.weir.planner.syntax.Term;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A column whose values become columns, each with the aggregates of the rows that have it. */
record Pivot(Column column, List<@Nullable Object> values) {
  /** Runs a query to find the values, in ascending order. */
  static Pivot discover(DataFrame frame, Column column) {
    List<Row> found =
        frame.select(column.as("value")).distinct().orderBy("value").takeAsList(Limits.COLUMNS + 1);
    if (found.size() > Limits.COLUMNS) {
      throw new WeirException(
          ErrorCode.LIMIT_EXCEEDED, "`" + column + "` has more than 10,000 values to pivot on.");
    }
    List<@Nullable Object> values = new ArrayList<>();
    found.forEach(row -> values.add(row.get(0)));
    return new Pivot(column, values);
  }

  /** Returns the aggregates for each value. */
  List<Term> spread(List<Term> aggregates, List<DataType> types, Zone zone) {
    PivotCells cells = new PivotCells(aggregates, types, values.size());
    List<Term> items = new ArrayList<>();
    for (Object value : values) {
      Column constant = functions.lit(value);
      String name =
          value == null
              ? "null"
              : value instanceof Column
                  ? constant.toString()
                  : TextFormatter.format(
                      DataTypes.NullType, Objects.requireNonNull(Literal.of(value).value()), zone);
      items.addAll(cells.of(name, column.eqNullSafe(constant).term()));
    }
    return items;
  }
}
