package dev.weir.runtime.graph;

import dev.weir.expressions.Expressions;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.PlanNode;
import dev.weir.planner.physical.Query;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * How a plan falls into pipelines: the runs of operators that rows pass through without being held.
 * It follows from what each {@link Operation} says of its inputs. Executors learn here which nodes
 * have several readers, which joins can share a broadcast and which pipelines can start early.
 * Memory footprints and the stage numbers of an unexecuted plan follow its edges.
 */
public final class PipelineGraph {
  /** One input of a node. */
  public record Edge(PlanNode input, Operation.InputUse use) {}

  private final Query query;
  private final List<PlanNode> nodes = new ArrayList<>();
  private final Set<Integer> shared = new HashSet<>();
  private final Map<Integer, List<PlanNode>> twins;

  public PipelineGraph(Query query) {
    this.query = query;
    collect(query.root(), new HashSet<>());
    twins = TwinBroadcasts.of(query, nodes);
  }

  private void collect(PlanNode node, Set<Integer> seen) {
    if (!seen.add(node.id())) {
      shared.add(node.id());
      return;
    }
    for (PlanNode input : node.inputs()) {
      collect(input, seen);
    }
    nodes.add(node);
  }

  public Query query() {
    return query;
  }

  /** Returns each node once, after its inputs. */
  public List<PlanNode> nodes() {
    return Collections.unmodifiableList(nodes);
  }

  /** Returns whether a node has several readers, so that its rows are stored for them. */
  public boolean isShared(PlanNode node) {
    return shared.contains(node.id());
  }

  /**
   * Returns whether any row could show the number of its morsel, as {@code spark_partition_id}
   * does.
   */
  public boolean showsMorsels() {
    return nodes.stream()
        .map(PlanNode::operation)
        .anyMatch(operation ->
            operation instanceof Operation.PartitionWise
                || operation instanceof Operation.Coalesce
                || operation instanceof Operation.Exchange
                || operation.expressions().stream().anyMatch(Expressions::isVolatile));
  }

  /**
   * Returns the joins that would broadcast the same table as this one, itself included; or none.
   */
  public List<PlanNode> twins(PlanNode join) {
    return twins.getOrDefault(join.id(), List.of());
  }

  /** Returns a node's inputs in the order in which they run: a join's build side is first. */
  public static List<Edge> edges(PlanNode node) {
    List<Edge> edges = new ArrayList<>(node.inputs().size());
    for (PlanNode input : node.inputs()) {
      edges.add(new Edge(input, node.operation().use(edges.size())));
    }
    return node.operation() instanceof Operation.Join join && !join.buildLeft()
        ? edges.reversed()
        : edges;
  }

  /**
   * Returns the pipelines in the order in which they run if all goes as planned, each as the nodes
   * that are first to give rows in it.
   */
  public List<List<PlanNode>> pipelines() {
    List<List<PlanNode>> ended = new ArrayList<>();
    List<List<PlanNode>> last = open(query.root(), new HashSet<>(), ended);
    ended.addAll(last);
    return ended;
  }

  /** Returns the pipelines that reach a node's output, having ended those that its inputs hold. */
  private static List<List<PlanNode>> open(
      PlanNode node, Set<Integer> opened, List<List<PlanNode>> ended) {
    List<List<PlanNode>> open = new ArrayList<>();
    for (Edge edge : opened.add(node.id()) ? edges(node) : List.<Edge>of()) {
      List<List<PlanNode>> own = open(edge.input(), opened, ended);
      (edge.use().isPlannedToStream() ? open : ended).addAll(own);
    }
    if (node.operation() instanceof Operation.Join join
        && join.strategy() == Operation.Join.Strategy.COPARTITIONED
        && open.size() > 1) {
      // One task reads a partition of both sides.
      open.getFirst().addAll(open.removeLast());
    }
    if (open.isEmpty()) {
      open.add(new ArrayList<>());
    }
    open.getFirst().add(node);
    return open;
  }

  /** Returns, by each node's id, the number from 1 of the first pipeline that has it. */
  public Map<Integer, Integer> stageNumbers() {
    Map<Integer, Integer> numbers = new HashMap<>();
    List<List<PlanNode>> pipelines = pipelines();
    for (int at = 0; at < pipelines.size(); at++) {
      for (PlanNode node : pipelines.get(at)) {
        numbers.putIfAbsent(node.id(), at + 1);
      }
    }
    return numbers;
  }
}
