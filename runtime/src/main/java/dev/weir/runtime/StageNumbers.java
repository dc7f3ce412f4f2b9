package dev.weir.runtime;

import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.PlanNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Foresees the stages of a plan that has not run, by walking it as {@link StagePlanner} will. */
final class StageNumbers {
  private final Map<Integer, Integer> byNode = new HashMap<>();
  private final Set<Integer> opened = new HashSet<>();
  private int stages;

  private StageNumbers() {}

  /** Returns, by each node's id, the first stage in which it should give rows. */
  static Map<Integer, Integer> of(PlanNode root) {
    StageNumbers numbers = new StageNumbers();
    numbers.drain(numbers.open(root));
    return numbers.byNode;
  }

  /** Returns the legs that are still to run, each as the nodes that it is the first to pass. */
  private List<List<Integer>> open(PlanNode node) {
    List<List<Integer>> legs = new ArrayList<>();
    List<PlanNode> inputs = opened.add(node.id()) ? node.inputs() : List.of();
    if (node.operation() instanceof Operation.Join join && !join.buildLeft()) {
      inputs = inputs.reversed();
    }
    for (int at = 0; at < inputs.size(); at++) {
      List<List<Integer>> own = open(inputs.get(at));
      if (streams(node.operation(), at)) {
        legs.addAll(own);
      } else {
        drain(own);
      }
    }
    if (node.operation() instanceof Operation.Join join
        && join.strategy() == Operation.Join.Strategy.COPARTITIONED
        && legs.size() > 1) {
      legs.getFirst().addAll(legs.removeLast());
    }
    if (legs.isEmpty()) {
      legs.add(new ArrayList<>());
    }
    legs.getFirst().add(node.id());
    return legs;
  }

  /**
   * Returns whether an input's rows pass straight through. A join's build side is its first here.
   */
  private static boolean streams(Operation operation, int input) {
    return switch (operation) {
      case Operation.Join join ->
          switch (join.strategy()) {
            case SHUFFLE, SHUFFLE_HINTED -> false;
            case COPARTITIONED -> true;
            default -> input == 1;
          };
      case Operation.Aggregate aggregate -> aggregate.withinPartitions();
      case Operation.RequireUnique _ -> input == 0;
      case Operation.Sort _, Operation.Window _, Operation.Limit _, Operation.Exchange _ -> false;
      default -> true;
    };
  }

  private void drain(List<List<Integer>> legs) {
    for (List<Integer> leg : legs) {
      int stage = ++stages;
      leg.forEach(node -> byNode.putIfAbsent(node, stage));
    }
  }
}
