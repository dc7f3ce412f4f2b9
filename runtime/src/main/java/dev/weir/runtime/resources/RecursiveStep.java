package dev.weir.runtime.resources;

import dev.weir.core.Settings;
import dev.weir.expressions.Expressions;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.Partitioning;
import dev.weir.planner.physical.PlanNode;
import dev.weir.planner.physical.Query;
import dev.weir.runtime.graph.KeptBuilds;
import dev.weir.runtime.graph.Operators;
import dev.weir.runtime.graph.PipelineGraph;
import dev.weir.runtime.graph.TwinBroadcasts;
import dev.weir.tables.Placeholder;
import dev.weir.tables.Table;
import dev.weir.tables.memory.CachedTable;
import dev.weir.tables.memory.TableSnapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The plan that a recursive query runs for each level. It may keep a hash table of a join's input
 * that is the same at every level, so that a level costs its own rows, and not a scan of that
 * input.
 */
public final class RecursiveStep implements AutoCloseable {
  /**
   * A guess at a row's bytes in a hash table for each of its columns, which only spares a hopeless
   * attempt.
   */
  private static final int COLUMN_BYTES = 16;

  private final List<TableSnapshot> kept = new ArrayList<>();
  private Query query;

  public RecursiveStep(Query query) {
    this.query = query;
  }

  public Query query() {
    return query;
  }

  /**
   * Builds the hash tables for which there is room.
   *
   * @param runner runs a query, and keeps its rows
   */
  public void keepBuilds(
      Resources resources, Settings settings, Function<Query, CachedTable> runner) {
    // Such a table is the engine's, and would escape the cap on one query.
    if (settings.find(Settings.QUERY_MEMORY).isPresent()) {
      return;
    }
    PipelineGraph graph = new PipelineGraph(query);
    List<Table> tables = new ArrayList<>(query.tables());
    Map<Integer, KeptBuilds.Side> sides = new HashMap<>();
    for (PlanNode node : query.root().all()) {
      if (!(node.operation() instanceof Operation.Join planned) || isFixed(node)) {
        continue;
      }
      Operation.Join join = planned.as(planned.strategy(), isFixed(node.inputs().getFirst()));
      PlanNode side = join.build(node);
      // The rows come as those of the probe side do, on which the steps above may rely.
      boolean mayTurn =
          node.order().isEmpty()
              && node.partitioning().kind() == Partitioning.Kind.UNKNOWN
              && node.partitioning().order().isEmpty();
      if (isFixed(side)
          && !graph.isShared(side)
          && !join.keys().isEmpty()
          && (mayTurn || join.buildLeft() == planned.buildLeft())
          && TwinBroadcasts.canShareTable(node, join)
          && (double) side.estimatedRows() * side.schema().size() * COLUMN_BYTES
              <= settings.get(Settings.BROADCAST_LIMIT)) {
        resources
            .tryKeepTable(
                "A recursive query's table",
                () -> runner.apply(query.withRoot(side)),
                Operators.spec(node, join),
                join.buildLeft(),
                settings)
            .ifPresent(table -> {
              kept.add(KeptBuilds.holding(side, table));
              sides.put(
                  node.id(),
                  new KeptBuilds.Side(join.buildLeft(), KeptBuilds.scan(side, tables.size())));
              tables.add(kept.getLast());
            });
      }
    }
    query = query.withRoot(KeptBuilds.replace(query.root(), sides)).withTables(tables);
  }

  /** Returns whether a plan gives the same rows at every level. */
  private boolean isFixed(PlanNode top) {
    return top.all().stream()
        .allMatch(node ->
            switch (node.operation()) {
              case Operation.Scan scan
                  when query.tables().get(scan.table()) instanceof Placeholder ->
                  false;
              case Operation.MapPartitions _ -> false;
              default -> node.operation().expressions().stream().noneMatch(Expressions::isVolatile);
            });
  }

  @Override
  public void close() {
    kept.forEach(TableSnapshot::release);
  }
}
