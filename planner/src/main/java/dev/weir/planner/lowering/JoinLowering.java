package dev.weir.planner.lowering;

import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.relation.JoinInequality;
import dev.weir.expressions.relation.JoinKey;
import dev.weir.expressions.relation.JoinType;
import dev.weir.expressions.relation.SortKey;
import dev.weir.planner.estimation.Estimates;
import dev.weir.planner.logical.Conditions;
import dev.weir.planner.logical.Equalities;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Sides;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.PlanNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lowers one join, whose keys must be columns of its inputs. */
final class JoinLowering {

  private final LogicalPlan.Join join;
  private final long rows;
  private final JoinType type;
  private final @Nullable IndexedSide indexed;
  private final Equalities equalities;
  private final List<Expression> residual;

  JoinLowering(
      LogicalPlan.Join join, Set<Integer> rightIds, long rows, @Nullable IndexedSide indexed) {
    this.indexed = indexed;
    this.join = join;
    this.rows = rows;
    type = join.type();
    equalities = indexed != null ? indexed.equalities() : Equalities.of(join.condition(), rightIds);
    residual = equalities.residual();
  }

  Lowered lower(
      Lowered leftInput, Lowered rightInput, Set<Integer> wanted, Nodes nodes, long threshold) {
    DisjunctiveJoin split =
        indexed == null ? DisjunctiveJoin.of(join, leftInput, rightInput, nodes, threshold) : null;
    return split != null
        ? split.lower(leftInput, rightInput, wanted)
        : lowerWhole(leftInput, rightInput, wanted, nodes, threshold);
  }

  /** Lowers it to one operation, whatever its condition is. */
  Lowered lowerWhole(
      Lowered leftInput, Lowered rightInput, Set<Integer> wanted, Nodes nodes, long threshold) {
    // An indexed table is searched by the keys alone.

    RangeConditions ranges =
        new RangeConditions(
            indexed == null ? residual : List.of(),
            new Sides(Set.copyOf(rightInput.ids())),
            () -> new Estimates().of(LogicalPlan.Join.cross(join.left(), join.right())));
    Set<Integer> carried = Plans.addIds(residual, new HashSet<>(wanted));

    Plans.addIds(indexed == null ? List.of() : indexed.carried(), carried);
    Nodes.Prepared leftSide =
        nodes.prepare(
            leftInput, carried, Plans.joined(equalities.values(true), ranges.values(true)));
    Nodes.Prepared rightSide =
        nodes.prepare(
            rightInput, carried, Plans.joined(equalities.values(false), ranges.values(false)));
    Lowered left = leftSide.input();
    Lowered right = rightSide.input();
    int leftWidth = left.ids().size();
    List<JoinKey> keys = new ArrayList<>();
    for (int at = 0; at < equalities.keys().size(); at++) {
      keys.add(
          new JoinKey(
              leftSide.positions().get(at),
              rightSide.positions().get(at),
              equalities.keys().get(at).nullsMatch()));
    }
    List<JoinInequality> inequalities =
        ranges.bind(
            leftSide.positions().subList(keys.size(), leftSide.positions().size()),
            rightSide.positions().subList(keys.size(), rightSide.positions().size()));
    List<Integer> output = new ArrayList<>();
    List<ColumnRef> columns = new ArrayList<>();
    for (ColumnRef column : left.columns(wanted)) {
      output.add(left.position(column));
      columns.add(Plans.padsLeft(type) ? column.asNullable() : column);
    }
    for (ColumnRef column : right.columns(Plans.givesRight(type) ? wanted : Set.of())) {
      output.add(leftWidth + right.position(column));
      columns.add(Plans.padsRight(type) ? column.asNullable() : column);
    }
    for (ColumnRef mark : Plans.made(join)) {
      output.add(leftWidth);
      columns.add(mark);
    }
    Set<Integer> notNull =
        type == JoinType.INNER || type == JoinType.LEFT_SEMI
            ? Conditions.notNull(join.condition())
            : Set.of();
    Expression pairTest =
        Expressions.replaceColumns(
            Expressions.and(residual),
            column ->
                left.has(column)
                    ? left.bind(column)
                    : right.bind(column).withIndex(leftWidth + right.position(column)));

    JoinStrategy.Chooser chooser =
        new JoinStrategy.Chooser(type, left, right, keys, !ranges.isEmpty(), nodes);
    JoinStrategy chosen =
        indexed == null
            ? chooser.choose(threshold)
            : chooser.indexed(indexed.isLeft(), indexed.isHashed());
    List<Integer> sources =
        output.stream().map(at -> at < leftWidth || Plans.givesRight(type) ? at : -1).toList();
    PlanNode node =
        nodes.node(
            new Operation.Join(
                type,
                chosen.keys(),
                residual.isEmpty() ? null : pairTest,
                inequalities,
                output,
                chosen.buildLeft(),
                chosen.strategy()),
            List.of(chosen.left().node(), chosen.right().node()),
            columns.stream().map(column -> Nodes.field(column, notNull)).toList(),
            rows,
            chosen.partitioning().through(sources),
            SortKey.through(chosen.order(), sources));
    return new Lowered(
        node.withNotes(chosen.notes()).because(chosen.reason()), Nodes.idsOf(columns));
  }
}
