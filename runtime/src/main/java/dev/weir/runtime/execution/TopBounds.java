package dev.weir.runtime.execution;

import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.relation.JoinType;
import dev.weir.operators.sort.TopBound;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.PlanNode;

/**
 * Puts a top-N's bound at the start of the pipelines that feed it, where its first key is already a
 * column of their source.
 */
final class TopBounds {
  private TopBounds() {}

  static void push(PlanNode sort, TopBound bound, Flow input) {
    push(
        sort,
        bound,
        input,
        sort.inputs().getFirst(),
        ((Operation.Sort) sort.operation()).keys().getFirst().column());
  }

  /**
   * Follows the key down. A row that is dropped on the way may take with it only rows that have its
   * key.
   */
  private static void push(PlanNode sort, TopBound bound, Flow input, PlanNode node, int column) {
    // Which rows the bound drops depends on timing, and whether a condition fails must not.
    boolean tests = !(node.operation() instanceof Operation.Project);
    if (node.operation().expressions().stream()
        .anyMatch(each -> Expressions.isVolatile(each) || (tests && Expressions.mayFail(each)))) {
      return;
    }
    switch (node.operation()) {
      case Operation.Scan _ ->
          input.pipelines.stream()
              .filter(pipeline -> pipeline.first().id() == node.id())
              .forEach(pipeline -> {
                boolean nullable = node.schema().field(column).nullable();
                pipeline.onOpen(source -> bound.prune(source, column, nullable));
                if (pipeline.hasSteps()) {
                  pipeline.addFirst(sort, bound.on(column, nullable));
                }
              });
      case Operation.Filter _, Operation.Union _ ->
          node.inputs().forEach(each -> push(sort, bound, input, each, column));
      case Operation.Project project
          when project.expressions().get(column) instanceof ColumnRef plain ->
          push(sort, bound, input, node.inputs().getFirst(), plain.index());
      case Operation.Join join -> {
        int position = join.output().get(column);
        int leftColumns = node.inputs().getFirst().schema().size();
        if (position < leftColumns
            && join.type() != JoinType.RIGHT_OUTER
            && join.type() != JoinType.FULL_OUTER) {
          push(sort, bound, input, node.inputs().getFirst(), position);
        } else if (position >= leftColumns
            && (join.type() == JoinType.INNER || join.type() == JoinType.RIGHT_OUTER)) {
          push(sort, bound, input, node.inputs().getLast(), position - leftColumns);
        }
      }
      default -> {}
    }
  }
}
