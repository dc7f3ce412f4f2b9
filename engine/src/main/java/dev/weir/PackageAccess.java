package dev.weir;

import dev.weir.planner.analysis.Relation;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.runtime.cluster.Cluster;
import dev.weir.session.ApiAccess;
import dev.weir.session.Session;

/** Lends this package's own members to the integrations. */
final class PackageAccess implements ApiAccess<Weir, Weir.Builder, DataFrame> {
  @Override
  public Weir open(Weir.Builder settings, Cluster cluster) {
    return settings.open(cluster);
  }

  @Override
  public DataFrame frame(Weir weir, QueryTree query) {
    return weir.frame(query);
  }

  @Override
  public Session session(DataFrame frame) {
    return frame.session;
  }

  @Override
  public Relation relation(DataFrame frame) {
    return frame.relation();
  }
}
