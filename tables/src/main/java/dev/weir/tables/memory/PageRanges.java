package dev.weir.tables.memory;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Effect;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.eval.IntegerBounds;
import dev.weir.shuffle.batches.PageFilter;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import dev.weir.types.StructType;
import dev.weir.vectors.ColumnBounds;
import dev.weir.vectors.Storage;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rules out the pages in which no row can pass a scan's comparisons of constants with columns of
 * numbers, or with such fields of structs.
 */
public final class PageRanges implements PageFilter {
  /** A constant beyond this has no place among longs. */
  private static final BigDecimal LARGEST = BigDecimal.valueOf(Long.MAX_VALUE);

  /** A column of the pages. */
  private record Stored(int column, DataType type) {}

  /**
   * The first stored value that is not below a constant, and the last that is not above it. For
   * floating-point numbers those are keys. They cross if no value equals the constant.
   */
  private record Place(long low, long high) {}

  private final StructType schema;
  private final List<Integer> columns;
  private final PageFilter filter;

  /** Takes filters over some columns of a table's schema. */
  public PageRanges(StructType schema, List<Integer> columns, List<Expression> filters) {
    this.schema = schema;
    this.columns = columns;
    filter = all(filters);
  }

  @Override
  public boolean needs(Bounds page) {
    return filter.needs(page);
  }

  private PageFilter all(List<Expression> conditions) {
    PageFilter[] parts = each(conditions);
    return page -> !anyAnswers(false, parts, page);
  }

  private PageFilter any(List<Expression> conditions) {
    PageFilter[] parts = each(conditions);
    return page -> anyAnswers(true, parts, page);
  }

  private PageFilter[] each(List<Expression> conditions) {
    PageFilter[] parts = new PageFilter[conditions.size()];
    for (int at = 0; at < parts.length; at++) {
      parts[at] = of(conditions.get(at));
    }
    return parts;
  }

  private static boolean anyAnswers(boolean answer, PageFilter[] parts, Bounds page) {
    for (PageFilter part : parts) {
      if (part.needs(page) == answer) {
        return true;
      }
    }
    return false;
  }

  private PageFilter of(Expression condition) {
    if (!(condition instanceof Call test && test.function() instanceof Builtin operator)) {
      return ALL;
    } else if (test.is(Builtin.AND)) {
      return all(test.arguments());
    } else if (test.is(Builtin.OR)) {
      return any(test.arguments());
    } else if (test.is(Builtin.IN)) {
      return among(test.argument(0), test.arguments().subList(1, test.arguments().size()));
    }
    return operator.isComparison() ? comparison(operator, test) : ALL;
  }

  private PageFilter comparison(Builtin operator, Call test) {
    boolean isMirrored = test.argument(0) instanceof Literal;
    Expression value = test.argument(isMirrored ? 1 : 0);
    Stored stored = stored(value);
    Place place = stored == null ? null : place(test.argument(isMirrored ? 0 : 1), value, stored);
    if (stored == null || place == null) {
      return ALL;
    }
    int column = stored.column();
    PageFilter below = page -> page.least(column) < place.low();
    PageFilter above = page -> page.greatest(column) > place.high();
    PageFilter atMost = page -> page.least(column) <= place.high();
    PageFilter atLeast = page -> page.greatest(column) >= place.low();
    return switch (operator) {
      case EQUAL, NULL_SAFE_EQUAL -> page -> atMost.needs(page) && atLeast.needs(page);
      case LESS -> isMirrored ? above : below;
      case GREATER -> isMirrored ? below : above;
      case LESS_OR_EQUAL -> isMirrored ? atLeast : atMost;
      case GREATER_OR_EQUAL -> isMirrored ? atMost : atLeast;
      default -> ALL;
    };
  }

  private PageFilter among(Expression value, List<Expression> items) {
    Stored stored = stored(value);
    if (stored == null) {
      return ALL;
    }
    long[] ends = new long[2 * items.size()];
    for (int at = 0; at < items.size(); at++) {
      Place place = place(items.get(at), value, stored);
      if (place == null) {
        return ALL;
      }
      ends[2 * at] = place.low();
      ends[2 * at + 1] = place.high();
    }
    Arrays.sort(ends);
    return page -> {
      int found = Arrays.binarySearch(ends, page.least(stored.column()));
      int next = found < 0 ? ~found : found;
      return next < ends.length && ends[next] <= page.greatest(stored.column());
    };
  }

  /** Returns the column that has a value, or null if none does. */
  private @Nullable Stored stored(Expression value) {
    if (value instanceof Call cast && cast.is(Builtin.CAST)) {
      return isExact(cast) ? stored(cast.argument(0)) : null;
    }
    List<Integer> path = path(value);
    int column = path == null ? -1 : PageFilter.column(schema, path);
    return column < 0 ? null : new Stored(column, value.type());
  }

  private static boolean isExact(Call cast) {
    DataType from = cast.argument(0).type();
    return from.kind().isFloating()
        ? cast.type().equals(DataTypes.DoubleType)
        : cast.effect() == Effect.PURE && scale(from) >= 0 && scale(cast.type()) >= scale(from);
  }

  /** Returns how many digits an integer or a decimal has after its point, or else -1. */
  private static int scale(DataType type) {
    return type instanceof DecimalType decimal
        ? decimal.scale()
        : type.kind().isIntegral() ? 0 : -1;
  }

  /** Returns the places of a column and then of its fields, or null if a value is no such thing. */
  private @Nullable List<Integer> path(Expression value) {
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
      List<Integer> path = path(field.argument(0));
      if (path != null) {
        path.add(fields.fieldIndex(((Literal) field.argument(1)).label()));
      }
      return path;
    }
    return null;
  }

  /** Returns null unless a value is compared with a constant that its column's bounds can place. */
  private static @Nullable Place place(Expression other, Expression value, Stored stored) {
    DataType type = stored.type();
    if (!(other instanceof Literal constant && constant.type().equals(value.type()))) {
      return null;
    } else if (type.kind().isFloating() && constant.value() instanceof Number number) {
      // The two zeros are equal, but have two keys.
      double given = number.doubleValue();
      return new Place(
          ColumnBounds.key(given == 0 ? -0.0 : given), ColumnBounds.key(given == 0 ? 0.0 : given));
    } else if (scale(type) >= 0 && constant.value() instanceof Number number) {
      BigDecimal unscaled =
          (number instanceof BigDecimal exact ? exact : BigDecimal.valueOf(number.longValue()))
              .movePointRight(scale(type));
      return Storage.of(type).fitsLong() && unscaled.abs().compareTo(LARGEST) <= 0
          ? new Place(
              unscaled.setScale(0, RoundingMode.CEILING).longValueExact(),
              unscaled.setScale(0, RoundingMode.FLOOR).longValueExact())
          : null;
    }
    Expression column = new ColumnRef(stored.column(), "stored", type, true);
    List<IntegerBounds> equal =
        IntegerBounds.ofConstants(
            List.of(Call.of(Builtin.EQUAL, List.of(column, constant), DataTypes.BooleanType)));
    return equal.isEmpty()
        ? null
        : new Place(equal.getFirst().least(), equal.getFirst().greatest());
  }
}
