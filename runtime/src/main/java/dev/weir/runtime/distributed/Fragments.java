package dev.weir.runtime.distributed;

import com.carrotsearch.hppc.IntArrayList;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.Partitioning;
import dev.weir.planner.physical.PlanNode;
import dev.weir.types.StructType;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Makes the nodes of one query's fragments. A node of the plan keeps its id in them, so that tasks
 * count for it. One that only a cluster needs has a new id, and works for a node of the plan.
 */
final class Fragments {
  private static final int FIRST_HELPER = 1_000_000_000;

  private final IntArrayList owners = new IntArrayList();

  static boolean isHelper(int id) {
    return id >= FIRST_HELPER;
  }

  /** Returns the id of the plan's node that a node works for. */
  int owner(int id) {
    return isHelper(id) ? owners.get(id - FIRST_HELPER) : id;
  }

  /** Returns a node like another, which works for a third. */
  PlanNode helper(PlanNode like, PlanNode owner) {
    owners.add(owner(owner.id()));
    return node(
        FIRST_HELPER + owners.size() - 1,
        like.operation(),
        List.of(),
        like.schema(),
        like.estimatedRows());
  }

  static PlanNode node(
      int id, Operation operation, List<PlanNode> inputs, StructType schema, long rows) {
    return new PlanNode(
        id, operation, inputs, schema, rows, Partitioning.UNKNOWN, List.of(), List.of(), "");
  }

  static PlanNode over(PlanNode node, PlanNode... inputs) {
    return node(node.id(), node.operation(), List.of(inputs), node.schema(), node.estimatedRows());
  }

  /** Returns a node that does something else, and has no inputs yet. */
  static PlanNode doing(PlanNode node, Operation operation) {
    return node(node.id(), operation, List.of(), node.schema(), node.estimatedRows());
  }

  /** Returns a leaf that stands for a node, and reads all the columns of its input. */
  static PlanNode leaf(PlanNode node, long rows) {
    return leaf(node, IntStream.range(0, node.schema().size()).boxed().toList(), rows);
  }

  static PlanNode leaf(PlanNode node, List<Integer> columns, long rows) {
    return node(
        node.id(),
        new Operation.Scan(0, "", columns, List.of()),
        List.of(),
        new StructType(columns.stream().map(node.schema()::field).toList()),
        rows);
  }

  static PlanNode noRows(PlanNode node) {
    return node(node.id(), new Operation.Range(0, 0, 1), List.of(), node.schema(), 0);
  }
}
