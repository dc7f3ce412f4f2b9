package dev.weir.runtime.distributed;

import dev.weir.core.Cancellation;
import dev.weir.core.Settings;
import dev.weir.planner.physical.Query;
import dev.weir.runtime.cluster.Cluster;
import dev.weir.runtime.cluster.Jobs;
import dev.weir.runtime.cluster.TaskSink;
import dev.weir.runtime.cluster.Work;
import dev.weir.runtime.execution.QueryRunner;
import dev.weir.runtime.profiling.QueryProfile;
import dev.weir.runtime.resources.Resources;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs queries whose rows stay on an engine's cluster. */
public record ClusterQueries(
    Resources resources,
    Cluster cluster,
    Settings session,
    Cancellation cancellation,
    Consumer<QueryProfile> finished) {
  /** Runs a query's last tasks into a sink, and returns one receipt for each, in order. */
  public List<Serializable> runInto(Query query, TaskSink sink) {
    return run(query, stages -> stages.runInto(sink));
  }

  /**
   * Runs all of a query but its last stage.
   *
   * @param keeper is given that stage, and must stop the jobs from freeing what it reads
   */
  public <T> T leave(Query query, BiFunction<Jobs, Work, T> keeper) {
    return run(query, stages -> stages.leave(keeper));
  }

  /** Runs a query, and keeps its rows where they are. */
  public ClusterTable cache(String name, Query query) {
    AtomicReference<@Nullable ClusterTable> filled = new AtomicReference<>();
    try {
      return run(
          query,
          stages -> {
            ClusterTable table = stages.cache(name);
            filled.set(table);
            return table;
          });
    } catch (RuntimeException e) {
      // It may have been cancelled at the last moment.
      Optional.ofNullable(filled.get()).ifPresent(ClusterTable::close);
      throw e;
    }
  }

  private <T> T run(Query query, Function<ClusterStages, T> body) {
    return new QueryRunner(
            resources, (run, sink) -> ClusterStages.runWherever(run, cluster, sink), false)
        .execute(
            query,
            session,
            cancellation,
            0,
            run -> {
              try (ClusterStages stages = new ClusterStages(resources, run, cluster)) {
                T result = body.apply(stages);
                finished.accept(run.complete());
                return result;
              }
            });
  }

  /** Returns whether a query reads anything but what the coordinator holds. */
  public static boolean spreads(Query query, Settings session) {
    return ClusterScans.spreads(query, session);
  }
}
