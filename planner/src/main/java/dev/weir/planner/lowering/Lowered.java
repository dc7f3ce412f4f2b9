package dev.weir.planner.lowering;

import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.physical.PlanNode;
import dev.weir.types.StructField;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** A physical node, with the logical id of each of its columns. */
final class Lowered {
  private final PlanNode node;
  private final List<Integer> ids;
  private final List<LogicalPlan.Hint> hints;
  private final Map<Integer, Integer> positions = new HashMap<>();

  Lowered(PlanNode node, List<Integer> ids) {
    this(node, ids, List.of());
  }

  /** Makes one with hints for the next join above. */
  Lowered(PlanNode node, List<Integer> ids, List<LogicalPlan.Hint> hints) {
    this.node = node;
    this.ids = ids;
    this.hints = hints;
    for (int at = 0; at < ids.size(); at++) {
      positions.putIfAbsent(ids.get(at), at);
    }
  }

  PlanNode node() {
    return node;
  }

  List<Integer> ids() {
    return ids;
  }

  List<LogicalPlan.Hint> hints() {
    return hints;
  }

  long rows() {
    return node.estimatedRows();
  }

  List<StructField> fields() {
    return node.schema().fields();
  }

  /** Returns another node with the same columns. */
  Lowered with(PlanNode other) {
    return new Lowered(other, ids, hints);
  }

  boolean has(ColumnRef column) {
    return positions.containsKey(column.index());
  }

  int position(ColumnRef column) {
    return Objects.requireNonNull(positions.get(column.index()), column::name);
  }

  /** Returns the column at a position, as the logical plan knows it. */
  ColumnRef column(int position) {
    StructField field = fields().get(position);
    return new ColumnRef(ids.get(position), field.name(), field.dataType(), field.nullable());
  }

  /** Returns those of the columns that are wanted, in order. */
  List<ColumnRef> columns(Set<Integer> wanted) {
    return IntStream.range(0, ids.size())
        .filter(at -> wanted.contains(ids.get(at)))
        .mapToObj(this::column)
        .toList();
  }

  /** Refers to a column by position, nullable just as this node's is. */
  ColumnRef bind(ColumnRef column) {
    int position = position(column);
    return column(position).withIndex(position);
  }

  Expression bind(Expression expression) {
    return Expressions.replaceColumns(expression, this::bind);
  }
}
