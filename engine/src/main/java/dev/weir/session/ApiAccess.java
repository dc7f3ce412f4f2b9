package dev.weir.session;

import dev.weir.planner.analysis.Relation;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.runtime.cluster.Cluster;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Reaches what the public API's objects hide, so that their signatures need name no internal type.
 * The API's package depends on this one, which therefore knows its classes only as parameters.
 *
 * @param <W> an open engine
 * @param <B> the builder of one
 * @param <F> a DataFrame
 */
public interface ApiAccess<W, B, F> {
  /** Set before the first engine or builder is made. */
  AtomicReference<ApiAccess<?, ?, ?>> INSTANCE = new AtomicReference<>();

  W open(B settings, Cluster cluster);

  F frame(W weir, QueryTree query);

  Session session(F frame);

  Relation relation(F frame);
}
