package dev.weir.planner.optimizer.joins;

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
public final class JoinOrder {
  private static final int ALWAYS_SEARCHED = 10;

  /** Up to this many inputs are searched if the joins look long enough to pay for that. */
  private static final int MOST_SEARCHED = 14;

  /** What it costs to try one way to split a set of inputs, in the units of the costs below. */
  private static final double SEARCH_COST = 10;

  /** What it costs to put a row in a hash table, and to look one up, if giving one costs 1. */
  private static final double BUILD_COST = 2;

  private static final double PROBE_COST = 0.25;

  /** A way to join some inputs. One input alone has no sides. */
  private record Tree(long inputs, double rows, double cost, List<Tree> sides) {}

  private final JoinGraph graph;

  private JoinOrder(JoinGraph graph) {
    this.graph = graph;
  }

  public static LogicalPlan apply(LogicalPlan plan, Estimates estimates) {
    if (!(plan instanceof Join top)
        || !JoinGraph.takes(plan)
        || plan.inputs().stream().noneMatch(JoinGraph::takes)
        || !hasChoice(plan)) {
      return Plans.mapInputs(plan, input -> apply(input, estimates));
    }
    JoinOrder order =
        new JoinOrder(new JoinGraph(top, estimates, input -> apply(input, estimates)));
    List<Tree> leaves = new ArrayList<>();
    for (JoinGraph.Input input : order.graph.inputs()) {
      leaves.add(new Tree(1L << leaves.size(), Math.max(input.estimate().rows(), 1), 0, List.of()));
    }
    return order.build(order.best(leaves));
  }

  private Tree best(List<Tree> leaves) {
    Tree searched = leaves.size() <= ALWAYS_SEARCHED ? search(leaves) : null;
    if (searched != null) {
      return searched;
    }
    Tree quick = greedy(new ArrayList<>(leaves));
    boolean pays =
        leaves.size() > ALWAYS_SEARCHED
            && leaves.size() <= MOST_SEARCHED
            && quick.cost() > SEARCH_COST * Math.pow(3, leaves.size());
    return pays ? Objects.requireNonNullElse(search(leaves), quick) : quick;
  }

  /** Left outer joins alone drop no rows, so their order stays as it was written. */
  private static boolean hasChoice(LogicalPlan plan) {
    Planning.step();
    return JoinGraph.takes(plan)
        && (!(plan instanceof Join join && join.type() == JoinType.LEFT_OUTER)
            || hasChoice(join.left()));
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

  /**
   * Returns the input that a tree is, if it is the right side of a left outer, semi or anti join.
   */
  private JoinGraph.@Nullable Input directed(Tree tree) {
    JoinGraph.Input input = graph.inputs().get(Long.numberOfTrailingZeros(tree.inputs()));
    return tree.sides().isEmpty() && input.directed() != null ? input : null;
  }

  /** Such a right side comes after what it needs, so it is never the first of a pair. */
  private @Nullable Tree join(Tree left, Tree right, boolean product) {
    Planning.step();
    JoinGraph.Input side = directed(right);
    if (directed(left) != null || (side != null && (side.needs() & ~left.inputs()) != 0)) {
      return null;
    }
    double work =
        BUILD_COST * Math.min(left.rows(), right.rows())
            + PROBE_COST * Math.max(left.rows(), right.rows());
    double rows;
    if (side != null) {
      double share = graph.share(left.inputs(), right.inputs());
      rows = left.rows() * side.share() * (Double.isNaN(share) ? 1 : share);
    } else {
      double share = graph.share(left.inputs(), right.inputs());
      if (Double.isNaN(share) && !product) {
        return null;
      }
      rows = left.rows() * right.rows() * (Double.isNaN(share) ? 1 : share);
      if (graph.findsFew(left.inputs(), right.inputs())) {
        rows = Math.min(rows, Math.max(left.rows(), right.rows()));
      } else if (!graph.isKeyed(left.inputs(), right.inputs())) {
        work += left.rows() * right.rows();
      }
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
    JoinGraph.Input side = directed(right);
    return side == null
        ? new Join(build(left), build(right), JoinType.INNER, Expressions.and(due))
        : LogicalPlan.Filter.of(
            Objects.requireNonNull(side.directed()).withInputs(List.of(build(left), build(right))),
            due);
  }
}
