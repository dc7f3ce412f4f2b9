package dev.weir.runtime;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Counters;
import dev.weir.operators.StreamingOperator;
import dev.weir.planner.physical.PlanNode;
import dev.weir.vectors.BatchSink;
import dev.weir.vectors.BatchSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;

/** The running operators of one query, by the roles that its stages name. */
final class Roles {
  private final QueryRun run;

  /** Each opens a source, given the number that its first piece will have. */
  private final List<LongFunction<BatchSource>> sources = new ArrayList<>();

  private final List<StreamingOperator> steps = new ArrayList<>();
  private final Map<Integer, BatchSink> sinks = new HashMap<>();

  Roles(QueryRun run) {
    this.run = run;
  }

  Stage.Role addSource(PlanNode node, boolean givesOutput, LongFunction<BatchSource> source) {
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

  BatchSource open(Stage.Role source, long firstPiece) {
    return sources.get(source.number()).apply(firstPiece);
  }

  /**
   * Opens the source of a flow's only leg ahead of its stage, and returns how many pieces it has.
   */
  long pieces(Stage.Role source) {
    BatchSource opened = open(source, 0);
    sources.set(source.number(), _ -> opened);
    return opened.pieces();
  }

  Pipe.Plan pipe(Stage.Role source, List<Stage.Role> after) {
    List<Counters> counters = new ArrayList<>(List.of(counters(source)));
    List<StreamingOperator> operators = new ArrayList<>();
    for (Stage.Role step : after) {
      counters.add(counters(step));
      operators.add(steps.get(step.number()));
    }
    return new Pipe.Plan(operators, counters);
  }

  private Counters counters(Stage.Role role) {
    return role.givesOutput() ? run.counters(role.node()) : new Counters();
  }

  BatchSink sink(Stage stage) {
    return requireNonNull(sinks.get(stage.sink()));
  }
}
