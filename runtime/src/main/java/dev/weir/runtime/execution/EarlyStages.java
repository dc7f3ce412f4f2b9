package dev.weir.runtime.execution;

import dev.weir.errors.WeirException;
import dev.weir.operators.MemoryGrant;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.PlanNode;
import dev.weir.runtime.graph.PipelineGraph;
import dev.weir.runtime.profiling.QueryProfile;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Starts pipelines before their turn while workers would else be idle. It takes from the {@link
 * PipelineGraph} the first input that is held, needs no stage that has yet to end, and can get no
 * runtime filter that has yet to be made. For the query's thread.
 */
final class EarlyStages {
  /** Searching a larger plan each time that a stage ends would take too much time and stack. */
  private static final int MOST_NODES = 500;

  /** An operator whose input is on its way, and what gives its rows once that has ended. */
  record Holding(Drain drain, Supplier<Flow> rest) {}

  /**
   * What was started early, or the failure to start it, which counts only if the query gets there.
   */
  private record Early(
      @Nullable Drain drain, Supplier<Flow> rest, List<QueryProfile.StageRecord> records) {}

  private final QueryRun run;
  private final RuntimeFilters filters;
  private final Function<PlanNode, Holding> begin;
  private final Map<Integer, Early> early = new HashMap<>();

  /** The nodes that the query has got to, or has found that it does not need. */
  private final Set<Integer> passed = new HashSet<>();

  /** Those of them beneath which nothing is left to run. */
  private final Set<Integer> opened = new HashSet<>();

  /** Takes what starts the held input of a node for which {@link #holdsFirst} is true. */
  EarlyStages(QueryRun run, RuntimeFilters filters, Function<PlanNode, Holding> begin) {
    this.run = run;
    this.filters = filters;
    this.begin = begin;
  }

  /** Returns whether a node always starts by taking all of one input. */
  static boolean holdsFirst(PlanNode node, PipelineGraph graph) {
    return switch (node.operation()) {
      case Operation.Limit _ -> false;
      case Operation.Blocking blocking -> blocking.use(0) == Operation.InputUse.HELD;
      case Operation.Exchange _ -> true;
      case Operation.Join join ->
          switch (join.strategy()) {
            case INDEXED, MERGE, COPARTITIONED -> false;
            case BROADCAST, BROADCAST_HINTED, SHUFFLE, SHUFFLE_HINTED ->
                graph.twins(node).isEmpty();
          };
      default -> false;
    };
  }

  /**
   * Notes that the query has got to a node, and returns what gives its rows if it was started
   * early.
   */
  @Nullable Supplier<Flow> reach(PlanNode node) {
    passed.add(node.id());
    Early begun = early.remove(node.id());
    if (begun == null) {
      return null;
    }
    run.profile.stages.addAll(begun.records());
    return begun.rest();
  }

  /** Notes that a node's rows are a flow or, if it has several readers, are stored for them. */
  void noteOpened(PlanNode node) {
    opened.add(node.id());
    // Whatever is left beneath it was skipped, as the probe side of an empty join is.
    node.inputs().forEach(this::abandon);
  }

  private void abandon(PlanNode node) {
    if (!run.graph.isShared(node) && passed.add(node.id())) {
      opened.add(node.id());
      Early begun = early.remove(node.id());
      if (begun != null && begun.drain() != null) {
        run.drains.abandon(begun.drain());
      }
      node.inputs().forEach(this::abandon);
    }
  }

  /** Starts one pipeline, or returns false if none can start. */
  boolean tryStart() {
    // Each operator that is open takes its share of memory, which must leave the others enough.
    boolean ample = run.slots.grants.spareBytesEach() >= 2 * MemoryGrant.FOR_PARTITIONING;
    PlanNode node =
        ample && run.graph.nodes().size() <= MOST_NODES
            ? find(run.query.root(), Set.of(), new HashSet<>())
            : null;
    if (node == null) {
      return false;
    }
    // A profile lists stages in the plan's order, whenever they ran.
    List<QueryProfile.StageRecord> stages = run.profile.stages;
    int first = stages.size();
    Drain drain = null;
    Supplier<Flow> rest;
    try {
      Holding holding = begin.apply(node);
      drain = holding.drain();
      rest = holding.rest();
    } catch (WeirException e) {
      rest =
          () -> {
            throw e;
          };
    }
    early.put(node.id(), new Early(drain, rest, List.copyOf(stages.subList(first, stages.size()))));
    stages.subList(first, stages.size()).clear();
    return true;
  }

  /**
   * Returns the first node at or beneath one that can start, given the nodes that await a filter.
   */
  private @Nullable PlanNode find(PlanNode node, Set<Integer> filtered, Set<Integer> seen) {
    if (opened.contains(node.id()) || !seen.add(node.id())) {
      return null;
    }
    boolean fresh = !passed.contains(node.id()) && !early.containsKey(node.id());
    for (PipelineGraph.Edge edge : PipelineGraph.edges(node)) {
      boolean held = edge.use() == Operation.InputUse.HELD;
      if (held && fresh && holdsFirst(node, run.graph) && opensAtOnce(edge.input(), filtered)) {
        return node;
      }
      PlanNode found =
          mayBeSkipped(node, held)
              ? null
              : find(edge.input(), held ? filtered : withSites(node, filtered), seen);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  private boolean mayBeSkipped(PlanNode node, boolean held) {
    return switch (node.operation()) {
      case Operation.Limit limit -> limit.limit() == 0;
      case Operation.Join _ -> held && !holdsFirst(node, run.graph);
      default -> false;
    };
  }

  private Set<Integer> withSites(PlanNode node, Set<Integer> filtered) {
    if (!(node.operation() instanceof Operation.Join join) || filters.hasPushed(node)) {
      return filtered;
    }
    Set<Integer> all = new HashSet<>(filtered);
    all.addAll(filters.possibleSites(node, join));
    return all;
  }

  private boolean opensAtOnce(PlanNode node, Set<Integer> filtered) {
    if (run.graph.isShared(node)) {
      return opened.contains(node.id());
    }
    if (filtered.contains(node.id())) {
      return false;
    }
    for (PipelineGraph.Edge edge : PipelineGraph.edges(node)) {
      Early begun = early.get(node.id());
      boolean ready =
          switch (edge.use()) {
            case HELD -> begun != null && begun.drain() != null && begun.drain().hasEnded();
            case STREAMED -> opensAtOnce(edge.input(), filtered);
            case USUALLY_STREAMED -> begun != null && opensAtOnce(edge.input(), filtered);
            case USUALLY_HELD -> false;
          };
      if (!ready) {
        return false;
      }
    }
    return true;
  }
}
