package dev.weir.planner.lowering;

import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.expressions.relation.JoinHint;
import dev.weir.expressions.relation.JoinType;
import dev.weir.planner.estimation.Estimates;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.Equalities;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.tables.TableIndex;
import dev.weir.types.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The side of a join that need not be read, since its table has an index or a hash table for the
 * join's keys.
 *
 * @param join the join of the bare scan, with any filter of it in the condition
 * @param equalities whose keys are just the first columns of the index, in its order
 */
record IndexedSide(
    LogicalPlan.Join join,
    boolean isLeft,
    LogicalPlan.Scan scan,
    TableIndex index,
    Equalities equalities) {
  /**
   * Returns null if neither side is one, the join would have to mark its rows, or reading it is
   * quicker.
   */
  static @Nullable IndexedSide of(LogicalPlan.Join join, Estimates estimates, ColumnIds ids) {
    IndexedSide right = Plans.padsLeft(join.type()) ? null : of(join, false, estimates);
    if (right != null && right.isHashed()) {
      return right;
    }
    IndexedSide left =
        switch (join.type()) {
          case INNER, RIGHT_OUTER -> of(join, true, estimates);
          case LEFT_SEMI -> ofSemi(join, estimates, ids);
          default -> null;
        };
    return left != null
            && (right == null || estimates.rows(join.right()) < estimates.rows(join.left()))
        ? left
        : right;
  }

  /** Returns whether its table keeps a hash table by the keys, which has all of its columns. */
  boolean isHashed() {
    return scan.table().isBroadcast()
        && index.isKey()
        && equalities.keys().size() == index.columns().size();
  }

  /** Returns the columns that the side must have, whether or not the query reads them. */
  List<ColumnRef> carried() {
    return isHashed() ? scan.columns() : List.of();
  }

  /** The rows of a table that have one of a few keys are its inner join with the distinct keys. */
  private static @Nullable IndexedSide ofSemi(
      LogicalPlan.Join join, Estimates estimates, ColumnIds ids) {
    LogicalPlan.Scan scan = bareScan(join.left(), new ArrayList<>());
    if (scan == null
        || !IndexChoice.isWorthFetching(estimates.of(join.right()).rows(), scan.table())) {
      return null;
    }
    Equalities written = Equalities.of(join.condition(), Plans.columnIds(join.right()));
    if (!written.residual().isEmpty() || written.keys().isEmpty()) {
      return null;
    }
    List<ColumnRef> keys = written.values(false).stream().map(ids::columnFor).toList();
    LogicalPlan distinct =
        new LogicalPlan.Aggregate(
            new LogicalPlan.Extend(join.right(), keys, written.values(false)),
            keys,
            List.of(),
            List.of());
    List<Expression> same =
        IntStream.range(0, keys.size())
            .mapToObj(at ->
                equality(
                    new Equalities.Key(
                        written.keys().get(at).left(),
                        keys.get(at),
                        written.keys().get(at).nullsMatch())))
            .toList();
    return of(
        new LogicalPlan.Join(join.left(), distinct, JoinType.INNER, Expressions.and(same)),
        true,
        estimates);
  }

  private static Expression equality(Equalities.Key key) {
    return Functions.call(key.nullsMatch() ? "<=>" : "=", key.left(), key.right());
  }

  /**
   * Returns the scan of a table with indexes that a side is, and adds the filters on the way to a
   * list.
   */
  private static LogicalPlan.@Nullable Scan bareScan(LogicalPlan top, List<Expression> filters) {
    for (LogicalPlan side = top; ; side = side.inputs().getFirst()) {
      if (side instanceof LogicalPlan.Filter filter
          && !Expressions.isVolatile(filter.condition())) {
        filters.addAll(0, Expressions.conjuncts(filter.condition()));
      } else if (!(side instanceof LogicalPlan.Hint hint && hint.hint() == JoinHint.BROADCAST)) {
        return side instanceof LogicalPlan.Scan scan && !scan.table().indexes().isEmpty()
            ? scan
            : null;
      }
    }
  }

  private static @Nullable IndexedSide of(
      LogicalPlan.Join join, boolean isLeft, Estimates estimates) {
    List<Expression> filters = new ArrayList<>();
    LogicalPlan.Scan scan = bareScan(isLeft ? join.left() : join.right(), filters);
    if (scan == null) {
      return null;
    }
    Equalities written = Equalities.of(join.condition(), Plans.columnIds(join.right()));
    IndexedSide best = null;
    double least = Double.POSITIVE_INFINITY;
    for (TableIndex index : scan.table().indexes()) {
      IndexedSide side = through(index, join, isLeft, scan, written, new ArrayList<>(filters));
      if (side != null && side.isHashed()) {
        return side;
      }
      double fetched = side == null ? least : side.fetchedRows(estimates);
      best = fetched < least ? side : best;
      least = Math.min(least, fetched);
    }
    // A filter of the table's own may leave even fewer rows, and find them by another index.
    boolean isNarrower =
        filters.isEmpty()
            || least
                <= Math.max(
                    1,
                    estimates.of(scan).rows()
                        * IndexChoice.of(scan, filters, null, estimates).share());
    return isNarrower && IndexChoice.isWorthFetching(least, scan.table()) ? best : null;
  }

  /** Where the number of a column's values is not known, each is taken to be in one row. */
  private double fetchedRows(Estimates estimates) {
    double probes = Math.max(1, estimates.of(isLeft ? join.right() : join.left()).rows());
    double rows = (double) scan.table().estimatedRows();
    double keys = 1;
    for (int column : index.columns().subList(0, equalities.keys().size())) {
      keys *=
          (double)
              Math.max(1, scan.table().statistics(column).distinctValues().orElse(Long.MAX_VALUE));
    }
    return index.isKey() && equalities.keys().size() == index.columns().size()
        ? probes
        : probes * Math.max(1, rows / keys);
  }

  private static @Nullable IndexedSide through(
      TableIndex index,
      LogicalPlan.Join join,
      boolean isLeft,
      LogicalPlan.Scan scan,
      Equalities written,
      List<Expression> filters) {
    List<Equalities.Key> others = new ArrayList<>(written.keys());
    List<Equalities.Key> keys = new ArrayList<>();
    for (int column : index.columns()) {
      ColumnRef own = scan.columns().get(column);
      Equalities.Key found =
          others.stream()
              .filter(key ->
                  !key.nullsMatch()
                      && isOn(own, column, scan, key.of(isLeft), key.of(!isLeft).type()))
              .findFirst()
              .orElse(null);
      if (found == null) {
        break;
      }
      others.remove(found);
      // A wider value that does not fit the column equals none of its values, just as a null does.
      Expression probe = Casts.cast(found.of(!isLeft), own.type(), true);
      keys.add(new Equalities.Key(isLeft ? own : probe, isLeft ? probe : own, false));
    }
    if (keys.isEmpty()) {
      return null;
    }
    others.forEach(key -> filters.add(equality(key)));
    filters.addAll(written.residual());
    LogicalPlan.Join bare =
        new LogicalPlan.Join(
            isLeft ? scan : join.left(),
            isLeft ? join.right() : scan,
            join.type(),
            Expressions.and(Plans.joined(List.of(join.condition()), filters)),
            join.mark());
    return new IndexedSide(bare, isLeft, scan, index, new Equalities(keys, filters));
  }

  private static boolean isOn(
      ColumnRef own, int column, LogicalPlan.Scan scan, Expression value, DataType other) {
    return value.type().equals(other)
        && (value instanceof ColumnRef plain
            ? plain.index() == own.index()
            : IndexChoice.indexable(scan, value) == column);
  }
}
