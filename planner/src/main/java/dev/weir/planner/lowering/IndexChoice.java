package dev.weir.planner.lowering;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Casts;
import dev.weir.planner.estimation.Estimates;
import dev.weir.planner.estimation.Selectivity;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.tables.ScanAccess;
import dev.weir.tables.ScanAccess.Restriction;
import dev.weir.tables.Table;
import dev.weir.tables.TableIndex;
import dev.weir.types.DataType;
import dev.weir.types.DecimalType;
import dev.weir.vectors.Storage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a scan finds the rows that the conditions above it, and any first rows of a sort, need.
 *
 * @param share about how much of the table the index gives
 */
record IndexChoice(ScanAccess access, double share) {
  static final IndexChoice NONE = new IndexChoice(ScanAccess.NONE, 1);

  /** The lists of several columns may have this many combinations. */
  private static final long MOST_KEYS = 4096;

  /**
   * Fetching a row through an index takes about as long as a scan and a sort take for this many.
   */
  private static final int ROWS_PER_FETCH = 128;

  /**
   * A table is taken to have this many rows at least, since a prepared plan is kept while it grows.
   */
  private static final int LEAST_ROWS = 8192;

  /** A restriction, and the condition that implies it. */
  private record Found(Restriction restriction, Expression condition) {
    boolean isEquality() {
      return restriction.operator() == Builtin.EQUAL;
    }
  }

  /**
   * Returns whether fetching some rows of a table one by one is likely to beat reading them all.
   */
  static boolean isWorthFetching(double rows, Table table) {
    return rows * ROWS_PER_FETCH <= Math.max(LEAST_ROWS, table.estimatedRows());
  }

  /** Takes the sort whose first rows are all that is wanted of the scan, if there is one. */
  static IndexChoice of(
      LogicalPlan.Scan scan,
      List<Expression> conditions,
      LogicalPlan.@Nullable Sort page,
      Estimates estimates) {
    List<TableIndex> indexes = scan.table().indexes();
    if (indexes.isEmpty() && conditions.stream().noneMatch(Expressions::hasParameter)) {
      return NONE;
    }
    List<Found> found = new ArrayList<>();
    conditions.forEach(condition ->
        restrictions(scan, condition).forEach(each -> found.add(new Found(each, condition))));
    IndexChoice best =
        new IndexChoice(
            new ScanAccess(withUnknowns(List.of(), found), null, 0, ScanAccess.Order.ANY, 0), 1);
    IndexChoice sorted = null;
    for (TableIndex index : indexes) {
      IndexChoice choice = through(index, scan, found, estimates);
      best = choice.share < best.share ? choice : best;
      IndexChoice inOrder = page == null ? null : choice.inOrder(index, scan, page);
      sorted =
          inOrder != null && (sorted == null || inOrder.share < sorted.share) ? inOrder : sorted;
    }
    if (page == null || sorted == null) {
      return best;
    }
    // The conditions that the index does not settle drop some of the rows that it gives.
    double rows = estimates.of(scan).rows();
    double passing =
        Math.min(
            1, Math.max(1, estimates.of(page.input()).rows()) / Math.max(1, rows * sorted.share));
    double fetched = (double) page.limit() / passing;
    boolean isAsNarrow = sorted.access.equalColumns() >= best.access.equalColumns();
    return isWorthFetching(fetched, scan.table()) && (isAsNarrow || fetched < rows * best.share)
        ? sorted
        : best;
  }

  /** Adds the restrictions by which pages may be skipped once a run has given them values. */
  private static List<Restriction> withUnknowns(List<Found> used, List<Found> all) {
    return Stream.concat(
            used.stream(),
            all.stream()
                .filter(each ->
                    each.restriction.values().size() == 1
                        && !(each.restriction.values().getFirst() instanceof Literal)
                        && !used.contains(each)))
        .map(Found::restriction)
        .toList();
  }

  private static IndexChoice through(
      TableIndex index, LogicalPlan.Scan scan, List<Found> found, Estimates estimates) {
    List<Found> used = new ArrayList<>();
    long keys = 1;
    int equal = 0;
    for (int column : index.columns()) {
      List<Found> own = found.stream().filter(each -> each.restriction.column() == column).toList();
      Found shortest =
          own.stream()
              .filter(Found::isEquality)
              .min(Comparator.comparingInt(each -> each.restriction.values().size()))
              .orElse(null);
      int values = shortest == null ? 0 : shortest.restriction.values().size();
      if (shortest == null || (keys > 1 && values > 1 && keys * values > MOST_KEYS)) {
        own.stream().filter(each -> !each.isEquality()).forEach(used::add);
        break;
      }
      used.add(shortest);
      keys *= values;
      equal++;
    }
    double share = 1;
    if (index.isKey() && equal == index.columns().size()) {
      share =
          Math.min(
              Selectivity.USUAL, (double) keys / Math.max(LEAST_ROWS, estimates.of(scan).rows()));
    } else if (!used.isEmpty()) {
      // An index that may help is tried, since trying costs little.
      share =
          Math.min(
              0.99,
              estimates.keptShare(
                  scan, Expressions.and(used.stream().map(Found::condition).distinct().toList())));
    }
    return new IndexChoice(
        new ScanAccess(withUnknowns(used, found), index, equal, ScanAccess.Order.ANY, 0), share);
  }

  /** Returns the same rows in the order of a sort, or null if the index does not have them so. */
  private @Nullable IndexChoice inOrder(
      TableIndex index, LogicalPlan.Scan scan, LogicalPlan.Sort sort) {
    int next = access.equalColumns();
    List<Integer> columns = index.columns();
    if (access.restrictions().subList(0, next).stream()
        .anyMatch(each -> each.values().size() > 1)) {
      return null;
    }
    ScanAccess.Order order = ScanAccess.Order.ANY;
    for (LogicalPlan.Order key : sort.keys()) {
      int column = key.value() instanceof ColumnRef plain ? position(scan, plain) : -1;
      if (column < 0) {
        return null;
      } else if (columns.subList(0, next).contains(column)
          || (index.isKey() && next == columns.size())) {
        // Rows that agree so far agree in this too.
        continue;
      }
      ScanAccess.Order wanted =
          key.descending() ? ScanAccess.Order.DESCENDING : ScanAccess.Order.ASCENDING;
      boolean hasNulls =
          scan.table().schema().field(column).nullable()
              && access.restrictions().stream().noneMatch(each -> each.column() == column);
      if (next == columns.size()
          || columns.get(next++) != column
          || (order != ScanAccess.Order.ANY && order != wanted)
          || (hasNulls && key.nullsFirst() == key.descending())) {
        return null;
      }
      order = wanted;
    }
    return new IndexChoice(
        new ScanAccess(
            access.restrictions(),
            index,
            access.equalColumns(),
            order == ScanAccess.Order.ANY ? ScanAccess.Order.ASCENDING : order,
            sort.limit()),
        share);
  }

  /** Returns what a condition says of single columns of a scan. */
  private static List<Restriction> restrictions(LogicalPlan.Scan scan, Expression condition) {
    if (!(condition instanceof Call call && call.function() instanceof Builtin operator)
        || Expressions.isVolatile(call)) {
      return List.of();
    } else if (operator == Builtin.OR) {
      // A null in a list leaves a branch that is never true.
      return inEveryBranch(
          scan,
          call.arguments().stream()
              .filter(branch -> !(branch instanceof Literal constant && constant.value() == null))
              .toList());
    } else if (operator != Builtin.IN
        && (!operator.isComparison() || operator == Builtin.NOT_EQUAL)) {
      return List.of();
    }
    boolean swapped = operator != Builtin.IN && !Plans.readsColumns(call.argument(0));
    Expression compared = call.argument(swapped ? 1 : 0);
    List<Expression> values =
        swapped
            ? List.of(call.argument(0))
            : List.copyOf(call.arguments().subList(1, call.arguments().size()));
    Expression integer = Casts.widenedInteger(compared);
    if (integer != null
        && compared.type() instanceof DecimalType
        && (operator == Builtin.EQUAL || operator == Builtin.IN)) {
      // A decimal can equal only its own whole part. The filter drops the row if it has a fraction.
      compared = integer;
      values = values.stream().map(value -> Casts.cast(value, integer.type(), true)).toList();
    }
    int column = indexable(scan, compared);
    if (column < 0
        || values.stream().anyMatch(Plans::readsColumns)
        || (operator == Builtin.NULL_SAFE_EQUAL && values.getFirst().nullable())) {
      return List.of();
    }
    return List.of(
        new Restriction(
            column,
            !operator.isInequality() ? Builtin.EQUAL : swapped ? mirrored(operator) : operator,
            values));
  }

  private static Builtin mirrored(Builtin inequality) {
    return switch (inequality) {
      case LESS -> Builtin.GREATER;
      case LESS_OR_EQUAL -> Builtin.GREATER_OR_EQUAL;
      case GREATER -> Builtin.LESS;
      default -> Builtin.LESS_OR_EQUAL;
    };
  }

  /** Returns the values of each column that every branch of an OR has some for. */
  private static List<Restriction> inEveryBranch(LogicalPlan.Scan scan, List<Expression> branches) {
    Map<Integer, List<Expression>> all = new TreeMap<>();
    for (int at = 0; at < branches.size() && (at == 0 || !all.isEmpty()); at++) {
      Map<Integer, List<Expression>> own = new HashMap<>();
      for (Expression conjunct : Expressions.conjuncts(branches.get(at))) {
        restrictions(scan, conjunct).stream()
            .filter(each -> each.operator() == Builtin.EQUAL)
            .forEach(each -> own.putIfAbsent(each.column(), each.values()));
      }
      if (at == 0) {
        own.keySet().forEach(column -> all.put(column, new ArrayList<>()));
      }
      all.keySet().retainAll(own.keySet());
      all.forEach((column, values) -> values.addAll(own.getOrDefault(column, List.of())));
    }
    return all.entrySet().stream()
        .map(each ->
            new Restriction(
                each.getKey(), Builtin.EQUAL, each.getValue().stream().distinct().toList()))
        .toList();
  }

  /**
   * Returns the column of a scan that a value is, perhaps cast to a type with the same keys; or -1.
   */
  static int indexable(LogicalPlan.Scan scan, Expression value) {
    Expression inner =
        value instanceof Call cast
                && cast.is(Builtin.CAST)
                && keepsKeys(cast.argument(0).type(), cast.type())
            ? cast.argument(0)
            : value;
    return inner instanceof ColumnRef column && !column.type().kind().isNested()
        ? position(scan, column)
        : -1;
  }

  private static boolean keepsKeys(DataType from, DataType to) {
    if (from instanceof DecimalType narrow && to instanceof DecimalType wide) {
      return narrow.scale() == wide.scale()
          && narrow.precision() <= wide.precision()
          && Storage.of(from) == Storage.of(to);
    }
    return from.kind().isIntegral()
        && to.kind().isIntegral()
        && Storage.of(from).width() <= Storage.of(to).width();
  }

  static int position(LogicalPlan.Scan scan, ColumnRef column) {
    return Nodes.idsOf(scan.columns()).indexOf(column.index());
  }
}
