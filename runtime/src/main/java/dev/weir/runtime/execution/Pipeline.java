package dev.weir.runtime.execution;

import dev.weir.core.Counters;
import dev.weir.operators.StreamingOperator;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.PlanNode;
import dev.weir.runtime.profiling.QueryProfile;
import dev.weir.vectors.stream.BatchSource;
import dev.weir.vectors.stream.PartSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** A source, with the streaming operators added to it so far. For the query's thread. */
final class Pipeline {
  /** The same source, if a driver can take any of its partitions whole. */
  final @Nullable PartSource parts;

  /** Whether it needs nothing of the pipelines before it in its flow, as in a union. */
  boolean independent;

  private final List<QueryProfile.Role> roles = new ArrayList<>();
  private final List<StreamingOperator> steps = new ArrayList<>();
  private LongFunction<BatchSource> source;

  /** Takes what opens the source, given the number that its first morsel will have. */
  Pipeline(
      PlanNode node,
      boolean givesOutput,
      LongFunction<BatchSource> source,
      @Nullable PartSource parts) {
    this.source = source;
    this.parts = parts;
    roles.add(new QueryProfile.Role(node, givesOutput));
  }

  void add(PlanNode node, boolean givesOutput, StreamingOperator step) {
    roles.add(new QueryProfile.Role(node, givesOutput));
    steps.add(step);
  }

  /** Adds a step ahead of all others. */
  void addFirst(PlanNode node, StreamingOperator step) {
    roles.add(1, new QueryProfile.Role(node, false));
    steps.addFirst(step);
  }

  boolean hasSteps() {
    return !steps.isEmpty();
  }

  /** Has something done to the source before it is read. */
  void onOpen(Consumer<BatchSource> action) {
    LongFunction<BatchSource> plain = source;
    source =
        firstMorsel -> {
          BatchSource opened = plain.apply(firstMorsel);
          action.accept(opened);
          return opened;
        };
  }

  PlanNode first() {
    return roles.getFirst().node();
  }

  long mostEstimatedRows() {
    long most = 0;
    for (QueryProfile.Role role : roles) {
      most = Math.max(most, role.node().estimatedRows());
    }
    return most;
  }

  List<QueryProfile.Role> roles() {
    return List.copyOf(roles);
  }

  BatchSource open(long firstMorsel) {
    return source.apply(firstMorsel);
  }

  /**
   * Opens the source of a flow's only pipeline ahead of its stage, and returns how many morsels it
   * has.
   */
  long morsels() {
    BatchSource opened = open(0);
    source = _ -> opened;
    return opened.morsels();
  }

  OperatorChain.Plan chain(QueryRun run) {
    List<Counters> counters = new ArrayList<>(roles.size());
    roles.forEach(
        role -> counters.add(role.givesOutput() ? run.counters(role.node()) : new Counters()));
    return new OperatorChain.Plan(List.copyOf(steps), counters);
  }

  boolean takesAnyOrder() {
    return roles.stream()
        .skip(1)
        .map(role -> role.node().operation())
        // A sort's step is its bound.
        .allMatch(step ->
            step instanceof Operation.Filter
                || step instanceof Operation.Project
                || step instanceof Operation.Sort);
  }
}
