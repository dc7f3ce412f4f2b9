package dev.weir.runtime.execution;

import dev.weir.operators.StreamingOperator;
import dev.weir.planner.physical.PlanNode;
import java.util.ArrayList;
import java.util.List;

/**
 * The pipelines that will produce a node's rows, in order, and what to close after they have run.
 */
public final class Flow {

  final List<Pipeline> pipelines = new ArrayList<>();
  final List<Runnable> cleanUp = new ArrayList<>();

  /** How many numbered partitions users see, or 0 if each morsel is one. */
  int partitions;

  /** Whether a step has put rows in other partitions than their source's. */
  boolean renumbered;

  /** Whether the pipelines that have parts are partitioned as the plan expected. */
  boolean asPlanned = true;

  Flow from(Pipeline pipeline) {
    pipelines.add(pipeline);
    return this;
  }

  public Flow numbered(int count) {
    partitions = count;
    return this;
  }

  Flow through(PlanNode node, boolean givesOutput, StreamingOperator step) {
    pipelines.forEach(pipeline -> pipeline.add(node, givesOutput, step));
    return this;
  }

  /** Adds another flow's rows, which must be numbered to follow these, or like these not at all. */
  Flow followedBy(Flow other) {
    pipelines.addAll(other.pipelines);
    cleanUp.addAll(other.cleanUp);
    return this;
  }

  /** Returns whether the numbered partitions are those of one source, and so can be taken whole. */
  boolean hasWholePartitions() {
    return partitions > 0
        && !renumbered
        && pipelines.size() == 1
        && pipelines.getFirst().parts != null;
  }
}
