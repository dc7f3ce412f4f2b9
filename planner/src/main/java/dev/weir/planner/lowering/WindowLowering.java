package dev.weir.planner.lowering;

import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.function.NestedKeys;
import dev.weir.expressions.relation.SortKey;
import dev.weir.expressions.window.WindowCall;
import dev.weir.expressions.window.Windowing;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.Partitioning;
import dev.weir.planner.physical.PlanNode;
import java.util.ArrayList;
import java.util.List;

/** Lowers a window, whose keys and arguments must be columns of its input. */
final class WindowLowering {
  private final LogicalPlan.Window window;
  private final List<ColumnRef> columns;
  private final List<Windowing> calls;

  /** Takes the calls whose results are wanted. */
  WindowLowering(LogicalPlan.Window window, List<ColumnRef> columns, List<Windowing> calls) {
    this.window = window;
    this.columns = columns;
    this.calls = calls;
  }

  /** Returns the partition keys, the order keys, and each call's arguments. */
  List<Expression> values() {
    List<Expression> values = new ArrayList<>(NestedKeys.of(window.partition()));
    window.order().forEach(key -> values.add(NestedKeys.of(key.value())));
    calls.forEach(call -> values.addAll(call.arguments()));
    return values;
  }

  Lowered lower(Nodes.Prepared prepared, Nodes nodes) {
    List<Integer> positions = prepared.positions();
    int next = window.partition().size();
    List<Integer> partition = positions.stream().limit(next).distinct().toList();
    List<SortKey> order = Nodes.sortKeys(window.order(), positions.subList(next, positions.size()));
    next += window.order().size();
    List<WindowCall> bound = new ArrayList<>();
    for (Windowing call : calls) {
      bound.add(call.bind(positions.subList(next, next + call.arguments().size())));
      next += call.arguments().size();
    }
    Lowered input = prepared.input();
    PlanNode node =
        nodes.node(
            new Operation.Window(partition, order, bound, window.rankLimit()),
            List.of(input.node()),
            Plans.joined(input.fields(), columns.stream().map(Nodes::field).toList()),
            input.rows(),
            Partitioning.UNKNOWN,
            Plans.joined(
                Nodes.ascending(partition),
                order.stream().filter(key -> !partition.contains(key.column())).toList()));
    return new Lowered(node, Plans.joined(input.ids(), Nodes.idsOf(columns)), input.hints());
  }
}
