package dev.weir;

import dev.weir.expressions.table.Table;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.runtime.Result;
import dev.weir.runtime.cluster.Cluster;
import dev.weir.runtime.cluster.Jobs;
import dev.weir.runtime.cluster.Work;
import java.util.function.BiFunction;

/** What Weir's own optional artifacts need of an engine. Its types are internal, and may change. */
public final class Integrations {
  private Integrations() {}

  /** Returns the rows of a table. */
  public static DataFrame frame(Weir weir, Table table) {
    return weir.frame(new QueryTree.Stored(table));
  }

  /** Opens an engine that is the driver of a cluster. */
  public static Weir open(Weir.Builder settings, Cluster cluster) {
    return settings.open(cluster);
  }

  /** Runs all of a query but its last stage on a cluster, and gives that stage to a keeper. */
  public static <T> T leave(DataFrame frame, BiFunction<Jobs, Work, T> keeper) {
    return frame.session.onCluster(
        frame.relation(), (cluster, query) -> cluster.leave(query, keeper));
  }

  /** Runs a query to its end. The caller closes the result. */
  public static Result run(DataFrame frame) {
    return frame.session.run(frame.relation());
  }
}
