package dev.weir.planner.optimizer;

import dev.weir.core.Planning;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.relation.JoinType;
import dev.weir.planner.estimation.Estimates;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.LogicalPlan.Join;
import dev.weir.planner.logical.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds the cheapest order for adjacent joins: among all trees for a few inputs, and for more by
 * always making the join with the smallest result next.
 */
final class JoinOrder {
  private static final int MOST_SEARCHED = 10;

  /** What it costs to put a row in a hash table, and to look one up, if giving one costs 1. */
  private static final double BUILD_COST = 2;

  private static final double PROBE_COST = 0.25;

  /** A way to join some inputs. One input alone has no sides. */
  private record Tree(long inputs, double rows, double cost, List<Tree> sides) {}

  private final JoinGraph graph;

  private JoinOrder(JoinGraph graph) {
    this.graph = graph;
  }

  static LogicalPlan apply(LogicalPlan plan, Estimates estimates) {
    if (!JoinGraph.isMovable(plan) || plan.inputs().stream().noneMatch(JoinGraph::isMovable)) {
      return Plans.mapInputs(plan, input -> apply(input, estimates));
    }
    JoinOrder order =
        new JoinOrder(new JoinGraph((Join) plan, estimates, input -> apply(input, estimates)));
    List<Tree> leaves = new ArrayList<>();
    for (JoinGraph.Input input : order.graph.inputs()) {
      leaves.add(new Tree(1L << leaves.size(), Math.max(input.estimate().rows(), 1), 0, List.of()));
    }
    Tree best = leaves.size() <= MOST_SEARCHED ? order.search(leaves) : null;
    return order.build(best == null ? order.greedy(leaves) : best);
  }

  /** Returns null if the inputs cannot all be joined without a product. */
  private @Nullable Tree search(List<Tree> leaves) {
    @Nullable Tree[] best = new Tree[1 << leaves.size()];
    leaves.forEach(leaf -> best[(int) leaf.inputs()] = leaf);
    for (int set = 1; set < best.length; set++) {
      int lowest = Integer.lowestOneBit(set);
      for (int right = set ^ lowest; right > 0; right = (right - 1) & (set ^ lowest)) {
        Tree first = best[set ^ right];
        Tree second = best[right];
        Tree joined = first == null || second == null ? null : join(first, second, false);
        Tree known = best[set];
        if (joined != null && (known == null || joined.cost() < known.cost())) {
          best[set] = joined;
        }
      }
    }
    return best[best.length - 1];
  }

  private Tree greedy(List<Tree> trees) {
    while (trees.size() > 1) {
      Tree next = smallest(trees, false);
      Tree joined = next == null ? Objects.requireNonNull(smallest(trees, true)) : next;
      trees.replaceAll(tree -> tree.inputs() == joined.sides().getFirst().inputs() ? joined : tree);
      trees.removeIf(tree -> tree.inputs() == joined.sides().getLast().inputs());
    }
    return trees.getFirst();
  }

  private @Nullable Tree smallest(List<Tree> trees, boolean product) {
    Tree best = null;
    for (int first = 0; first < trees.size(); first++) {
      for (int second = first + 1; second < trees.size(); second++) {
        Tree joined = join(trees.get(first), trees.get(second), product);
        best = joined != null && (best == null || joined.rows() < best.rows()) ? joined : best;
      }
    }
    return best;
  }

  /** Returns the input that a tree is, if it is the right side of a semi or anti join. */
  private JoinGraph.@Nullable Input filtering(Tree tree) {
    JoinGraph.Input input = graph.inputs().get(Long.numberOfTrailingZeros(tree.inputs()));
    return tree.sides().isEmpty() && input.filter() != null ? input : null;
  }

  /** A semi join's right side comes after what it needs, so it is never the first of a pair. */
  private @Nullable Tree join(Tree left, Tree right, boolean product) {
    Planning.step();
    JoinGraph.Input filter = filtering(right);
    if (filtering(left) != null || (filter != null && (filter.needs() & ~left.inputs()) != 0)) {
      return null;
    }
    double work =
        BUILD_COST * Math.min(left.rows(), right.rows())
            + PROBE_COST * Math.max(left.rows(), right.rows());
    double rows;
    if (filter != null) {
      rows = left.rows() * filter.share();
    } else {
      double share = graph.share(left.inputs(), right.inputs());
      if (Double.isNaN(share) && !product) {
        return null;
      }
      rows = left.rows() * right.rows() * (Double.isNaN(share) ? 1 : share);
      work += graph.isKeyed(left.inputs(), right.inputs()) ? 0 : left.rows() * right.rows();
    }
    return new Tree(
        left.inputs() | right.inputs(),
        Math.max(rows, 1),
        left.cost() + right.cost() + work + rows,
        List.of(left, right));
  }

  private LogicalPlan build(Tree tree) {
    if (tree.sides().isEmpty()) {
      return graph.inputs().get(Long.numberOfTrailingZeros(tree.inputs())).plan();
    }
    Tree left = tree.sides().getFirst();
    Tree right = tree.sides().getLast();
    List<Expression> due = graph.conditions(left.inputs(), right.inputs());
    JoinGraph.Input filter = filtering(right);
    return filter == null
        ? new Join(build(left), build(right), JoinType.INNER, Expressions.and(due))
        : LogicalPlan.Filter.of(
            Objects.requireNonNull(filter.filter()).withInputs(List.of(build(left), build(right))),
            due);
  }
}
