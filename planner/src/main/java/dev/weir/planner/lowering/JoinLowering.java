package dev.weir.planner.lowering;

import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.relation.JoinKey;
import dev.weir.expressions.relation.JoinType;
import dev.weir.planner.logical.Conditions;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.Operation.Join.Strategy;
import dev.weir.planner.physical.PlanNode;
import dev.weir.types.StructField;
import dev.weir.vectors.Storage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Splits one join's condition into keys and a residual, and chooses its build side. */
final class JoinLowering {
  private static final int LONG_STRING_BYTES = 8;
  private static final int TABLE_BYTES_PER_ROW = 16;

  private final LogicalPlan.Join join;
  private final long rows;
  private final JoinType type;
  private final List<Expression> leftKeys = new ArrayList<>();
  private final List<Expression> rightKeys = new ArrayList<>();
  private final List<Boolean> nullsMatch = new ArrayList<>();
  private final List<Expression> residual = new ArrayList<>();

  JoinLowering(LogicalPlan.Join join, Set<Integer> rightIds, long rows) {
    this.join = join;
    this.rows = rows;
    type = join.type();
    for (Expression conjunct : Expressions.conjuncts(join.condition())) {
      boolean key =
          conjunct instanceof Call call
              && (call.is("=") || call.is("<=>"))
              && !Expressions.isVolatile(call)
              && (addKey(call, 0, rightIds) || addKey(call, 1, rightIds));
      if (!key) {
        residual.add(conjunct);
      }
    }
  }

  private boolean addKey(Call equality, int leftArgument, Set<Integer> rightIds) {
    Expression left = equality.argument(leftArgument);
    Expression right = equality.argument(1 - leftArgument);
    if (!Plans.readsColumns(left)
        || !Plans.readsColumns(right)
        || Plans.readsAny(left, rightIds)
        || !Plans.readsOnly(right, rightIds)) {
      return false;
    }
    leftKeys.add(left);
    rightKeys.add(right);
    nullsMatch.add(equality.is("<=>"));
    return true;
  }

  Lowered lower(
      Lowered leftInput, Lowered rightInput, Set<Integer> wanted, Nodes nodes, long threshold) {
    Set<Integer> carried = Plans.addIds(residual, new HashSet<>(wanted));
    Nodes.Prepared leftSide = nodes.prepare(leftInput, carried, leftKeys);
    Nodes.Prepared rightSide = nodes.prepare(rightInput, carried, rightKeys);
    Lowered left = leftSide.input();
    Lowered right = rightSide.input();
    int leftWidth = left.ids().size();
    List<JoinKey> keys = new ArrayList<>();
    for (int at = 0; at < leftKeys.size(); at++) {
      keys.add(
          new JoinKey(
              leftSide.positions().get(at), rightSide.positions().get(at), nullsMatch.get(at)));
    }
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

    double leftBytes = builtBytes(left.node());
    double rightBytes = builtBytes(right.node());
    boolean buildLeft =
        left.broadcast() == right.broadcast() ? leftBytes < rightBytes : left.broadcast();
    Strategy strategy = Strategy.SHUFFLE;
    if (left.broadcast() || right.broadcast()) {
      strategy = Strategy.BROADCAST_HINTED;
    } else if (keys.isEmpty() || Math.min(leftBytes, rightBytes) <= threshold) {
      strategy = Strategy.BROADCAST;
    }
    PlanNode node =
        nodes.node(
            new Operation.Join(
                type, keys, residual.isEmpty() ? null : pairTest, output, buildLeft, strategy),
            List.of(left.node(), right.node()),
            columns.stream().map(column -> Nodes.field(column, notNull)).toList(),
            rows);
    return new Lowered(node, Nodes.idsOf(columns), false);
  }

  /** Returns the size of a hash table of a node's rows. */
  private static double builtBytes(PlanNode node) {
    long width = TABLE_BYTES_PER_ROW;
    for (StructField field : node.schema().fields()) {
      Storage storage = Storage.of(field.dataType());
      width += storage.width() + (storage == Storage.VIEW ? LONG_STRING_BYTES : 0);
    }
    return (double) node.estimatedRows() * width;
  }
}
