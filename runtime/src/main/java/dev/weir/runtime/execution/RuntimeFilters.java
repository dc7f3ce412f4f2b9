package dev.weir.runtime.execution;

import dev.weir.core.Settings;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.eval.Condition;
import dev.weir.expressions.relation.JoinKey;
import dev.weir.operators.StreamingOperator;
import dev.weir.operators.filter.RuntimeFilter;
import dev.weir.operators.join.BuiltSide;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.PlanNode;
import dev.weir.runtime.graph.FilterSites;
import dev.weir.runtime.graph.PipelineGraph;
import dev.weir.types.StructField;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Places joins' runtime filters in the plan, on one machine or on a cluster. */
public final class RuntimeFilters {
  /** A filter is built only where it may see this many times the rows that it is made of. */
  private static final int FILTER_PAYBACK = 3;

  /**
   * A join's filter, on a column of some node's rows.
   *
   * @param ahead whether it is a trial of going before the filters that would else come first
   */
  public record Placed(PlanNode join, RuntimeFilter filter, int column, boolean ahead) {
    StreamingOperator step() {
      return ahead ? filter.ahead(column) : filter.on(column);
    }
  }

  private final Settings settings;

  /** The nodes whose rows several readers need, so that no filter of one reader's may drop any. */
  private final Set<Integer> unfiltered = new HashSet<>();

  /** The filters that wait for the node with an id to be opened. */
  private final Map<Integer, List<Placed>> filters = new HashMap<>();

  /** Conditions derived from those filters, by which a scan may skip data, by the scan's id. */
  private final Map<Integer, List<Expression>> conditions = new HashMap<>();

  private final Set<Integer> pushed = new HashSet<>();

  public RuntimeFilters(Settings settings, PipelineGraph graph) {
    this.settings = settings;
    for (PlanNode node : graph.nodes()) {
      if (graph.isShared(node)) {
        unfiltered.add(node.id());
      }
      if (node.operation() instanceof Operation.Join join && !graph.twins(node).isEmpty()) {
        unfiltered.add(join.build(node).id());
      }
    }
  }

  public List<Placed> at(PlanNode node) {
    return filters.getOrDefault(node.id(), List.of());
  }

  /** Returns a scan's own hints, and those of the filters above it. */
  public List<Expression> hints(PlanNode node, Operation.Scan scan) {
    return Plans.joined(scan.filters(), conditions.getOrDefault(node.id(), List.of()));
  }

  boolean hasPushed(PlanNode join) {
    return pushed.contains(join.id());
  }

  /** Returns the ids of the nodes at which a join may put filters. */
  List<Integer> possibleSites(PlanNode node, Operation.Join plan) {
    return plan.keys().stream()
        .flatMap(key -> sites(node, plan, key).stream())
        .map(site -> site.node().id())
        .toList();
  }

  private List<FilterSites.Site> sites(PlanNode node, Operation.Join plan, JoinKey key) {
    return new FilterSites(unfiltered)
        .below(plan.probe(node), plan.buildLeft() ? key.right() : key.left());
  }

  public void push(PlanNode node, Operation.Join plan, BuiltSide built) {
    for (int number = 0; number < plan.keys().size() && settings.get(Settings.ADAPTIVE); number++) {
      List<FilterSites.Site> sites = sites(node, plan, plan.keys().get(number));
      double rows = sites.stream().mapToDouble(site -> (double) site.node().estimatedRows()).sum();
      if (rows >= (double) FILTER_PAYBACK * built.buildRows()) {
        built.filter(number).ifPresent(filter -> sites.forEach(site -> place(node, filter, site)));
      }
    }
    pushed.add(node.id());
  }

  /** Puts a filter before all others of a node. */
  void addFirst(int node, Placed filter) {
    filters.computeIfAbsent(node, _ -> new ArrayList<>()).addFirst(filter);
  }

  private void place(PlanNode join, RuntimeFilter filter, FilterSites.Site site) {
    // The planner put its most selective join innermost, so the latest filter goes first, unless
    // one from further out plainly drops more.
    List<Placed> earlier = filters.computeIfAbsent(site.node().id(), _ -> new ArrayList<>());
    long ahead =
        earlier.stream()
            .takeWhile(other -> other.ahead() || other.filter().goesBefore(filter))
            .count();
    earlier.add((int) ahead, new Placed(join, filter, site.column(), false));
    PlanNode source =
        site.node().operation() instanceof Operation.Filter
            ? site.node().inputs().getFirst()
            : site.node();
    if (source.operation() instanceof Operation.Scan && !unfiltered.contains(source.id())) {
      if (triesFirst(filter, site.node())) {
        addFirst(source.id(), new Placed(join, filter, site.column(), true));
      }
      StructField key = source.schema().field(site.column());
      conditions
          .computeIfAbsent(source.id(), _ -> new ArrayList<>())
          .addAll(
              filter.conditions(
                  new ColumnRef(site.column(), key.name(), key.dataType(), key.nullable())));
    }
  }

  /**
   * At the scan itself a filter can test packed values, which it cannot once another has dropped
   * rows.
   */
  private static boolean triesFirst(RuntimeFilter filter, PlanNode site) {
    if (!(site.operation() instanceof Operation.Filter(Expression own))) {
      return filter.isRange();
    }
    boolean keepsMany = site.estimatedRows() > site.inputs().getFirst().estimatedRows() / 4;
    return Condition.isCostly(own)
        || ((filter.isRange() || (filter.isBitmap() && keepsMany)) && !Expressions.isVolatile(own));
  }
}
