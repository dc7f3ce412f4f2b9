package dev.weir.tables.memory;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.eval.IntegerBounds;
import dev.weir.shuffle.batches.PageFilter;
import dev.weir.types.StructType;
import dev.weir.vectors.ColumnBounds;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rules out the pages in which no row can pass a scan's comparisons of constants with columns of
 * numbers, or with such fields of structs.
 */
public final class PageRanges implements PageFilter {
  /** Each is of a column of the pages, and for floating-point numbers of their keys. */
  private final List<IntegerBounds> ranges = new ArrayList<>();

  /** Takes filters over some columns of a table's schema. */
  public PageRanges(StructType schema, List<Integer> columns, List<Expression> filters) {
    for (Expression filter : filters) {
      for (Expression conjunct : Expressions.conjuncts(filter)) {
        if (conjunct instanceof Call test
            && test.arguments().size() == 2
            && test.argument(1) instanceof Literal constant
            && constant.type().equals(test.argument(0).type())) {
          List<Integer> path = path(test.argument(0), schema, columns);
          int column = path == null ? -1 : PageFilter.column(schema, path);
          if (column >= 0) {
            ranges.addAll(of(test, column, constant));
          }
        }
      }
    }
  }

  /** Returns the places of a column and then of its fields, or null if a value is no such thing. */
  private static @Nullable List<Integer> path(
      Expression value, StructType schema, List<Integer> columns) {
    if (value instanceof ColumnRef column) {
      int place = columns.get(column.index());
      boolean isAsStored =
          place < schema.size()
              && (!(column.type() instanceof StructType)
                  || column.type().equals(schema.field(place).dataType()));
      return isAsStored ? new ArrayList<>(List.of(place)) : null;
    }
    if (value instanceof Call field
        && field.is(Builtin.FIELD)
        && field.argument(0).type() instanceof StructType fields) {
      List<Integer> path = path(field.argument(0), schema, columns);
      if (path != null) {
        path.add(fields.fieldIndex(((Literal) field.argument(1)).label()));
      }
      return path;
    }
    return null;
  }

  private static List<IntegerBounds> of(Call test, int column, Literal constant) {
    if (!constant.type().kind().isFloating() || !(constant.value() instanceof Number number)) {
      return IntegerBounds.ofConstants(
          List.of(
              test.withArguments(
                  List.of(new ColumnRef(column, "stored", constant.type(), true), constant))));
    }
    // The two zeros are equal, but have two keys.
    double value = number.doubleValue();
    long low = ColumnBounds.key(value == 0 ? -0.0 : value);
    long high = ColumnBounds.key(value == 0 ? 0.0 : value);
    return switch (test.function()) {
      case Builtin.EQUAL -> List.of(new IntegerBounds(column, low, high));
      case Builtin.LESS -> List.of(new IntegerBounds(column, Long.MIN_VALUE, low - 1));
      case Builtin.LESS_OR_EQUAL -> List.of(new IntegerBounds(column, Long.MIN_VALUE, high));
      case Builtin.GREATER -> List.of(new IntegerBounds(column, high + 1, Long.MAX_VALUE));
      case Builtin.GREATER_OR_EQUAL -> List.of(new IntegerBounds(column, low, Long.MAX_VALUE));
      default -> List.of();
    };
  }

  @Override
  public boolean needs(Bounds page) {
    for (IntegerBounds range : ranges) {
      if (range.least() > page.greatest(range.column())
          || range.greatest() < page.least(range.column())) {
        return false;
      }
    }
    return true;
  }
}
