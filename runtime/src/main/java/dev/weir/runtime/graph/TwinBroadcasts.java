package dev.weir.runtime.graph;

import dev.weir.expressions.Expressions;
import dev.weir.expressions.relation.JoinKey;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.PlanNode;
import dev.weir.planner.physical.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the joins of a plan that would broadcast the same rows by the same keys. */
public final class TwinBroadcasts {
  private final Query query;
  private final Map<Integer, Integer> contents = new HashMap<>();
  private final Map<Object, Integer> numbers = new HashMap<>();
  private final Map<Object, List<PlanNode>> byTable = new HashMap<>();

  private TwinBroadcasts(Query query) {
    this.query = query;
  }

  /** Returns, by the id of each join that has a twin, all the joins with its table. */
  static Map<Integer, List<PlanNode>> of(Query query, List<PlanNode> nodes) {
    List<PlanNode> joins =
        nodes.stream()
            .filter(node ->
                node.operation() instanceof Operation.Join join && canShareTable(node, join))
            .toList();
    if (joins.size() < 2) {
      return Map.of();
    }
    TwinBroadcasts twins = new TwinBroadcasts(query);
    joins.forEach(twins::add);
    Map<Integer, List<PlanNode>> found = new HashMap<>();
    twins.byTable.values().stream()
        .filter(same -> same.size() > 1)
        .forEach(same -> same.forEach(join -> found.put(join.id(), same)));
    return found;
  }

  /**
   * Returns whether a join builds a broadcast in which it sets no match flags, and in which no null
   * is a key.
   */
  public static boolean canShareTable(PlanNode node, Operation.Join join) {
    return join.strategy().isBroadcast()
        && join.strategy() != Operation.Join.Strategy.INDEXED
        && Operators.spec(node, join).onlyProbes(join.buildLeft())
        && join.keys().stream().noneMatch(JoinKey::nullsMatch);
  }

  private void add(PlanNode node) {
    Operation.Join join = (Operation.Join) node.operation();
    List<Integer> keys = join.buildKeys();
    List<Object> ranges =
        join.inequalities().isEmpty() ? List.of() : List.of(join.inequalities(), join.buildLeft());
    byTable
        .computeIfAbsent(List.of(content(join.build(node)), keys, ranges), _ -> new ArrayList<>())
        .add(node);
  }

  /** Returns a number that is the same for nodes that are sure to give the same rows. */
  private int content(PlanNode node) {
    Integer known = contents.get(node.id());
    if (known != null) {
      return known;
    }
    Object work =
        switch (node.operation()) {
          case Operation.Scan scan -> List.of(query.tables().get(scan.table()), scan.columns());
          case Operation.Filter _,
              Operation.Project _,
              Operation.Join _,
              Operation.Range _,
              Operation.Aggregate _,
              Operation.Union _ ->
              node.operation().expressions().stream().anyMatch(Expressions::isVolatile)
                  ? node.id()
                  : node.operation();
          default -> node.id();
        };
    List<Object> columns =
        node.schema().fields().stream()
            .<Object>map(field -> List.of(field.dataType(), field.nullable()))
            .toList();
    Object description = List.of(work, columns, node.inputs().stream().map(this::content).toList());
    int number = numbers.computeIfAbsent(description, _ -> numbers.size());
    contents.put(node.id(), number);
    return number;
  }
}
