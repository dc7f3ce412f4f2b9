package dev.weir.runtime;

import static java.util.Objects.requireNonNull;

import dev.weir.operators.StreamingOperator;
import dev.weir.planner.physical.PlanNode;
import dev.weir.vectors.BatchSink;
import dev.weir.vectors.BatchSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The running operators of one query, by the roles that its stages name. */
final class Roles {
  private final List<Supplier<BatchSource>> sources = new ArrayList<>();
  private final List<StreamingOperator> steps = new ArrayList<>();
  private final Map<Integer, BatchSink> sinks = new HashMap<>();

  Stage.Role addSource(PlanNode node, boolean givesOutput, Supplier<BatchSource> source) {
    sources.add(source);
    return new Stage.Role(node, sources.size() - 1, givesOutput);
  }

  Stage.Role addStep(PlanNode node, boolean givesOutput, StreamingOperator step) {
    steps.add(step);
    return new Stage.Role(node, steps.size() - 1, givesOutput);
  }

  void setSink(int id, BatchSink sink) {
    sinks.put(id, sink);
  }

  BatchSource open(Stage.Role source) {
    return sources.get(source.number()).get();
  }

  StreamingOperator step(Stage.Role step) {
    return steps.get(step.number());
  }

  BatchSink sink(Stage stage) {
    return requireNonNull(sinks.get(stage.sink()));
  }
}
