package dev.weir.runtime;

import static java.util.Objects.requireNonNull;

import dev.weir.operators.StreamingOperator;
import dev.weir.planner.physical.PlanNode;
import dev.weir.vectors.BatchSink;
import dev.weir.vectors.BatchSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What the operators of one run do in stages, by the id of their plan node. */
final class Roles {
  final Map<Integer, List<Supplier<BatchSource>>> sources = new HashMap<>();
  final Map<Integer, StreamingOperator> steps = new HashMap<>();
  final Map<Integer, BatchSink> sinks = new HashMap<>();

  BatchSource open(Stage.Source source) {
    return requireNonNull(sources.get(source.node().id())).get(source.part()).get();
  }

  StreamingOperator step(PlanNode node) {
    return requireNonNull(steps.get(node.id()));
  }

  BatchSink sink(Stage stage) {
    return requireNonNull(sinks.get(stage.sink()));
  }
}
