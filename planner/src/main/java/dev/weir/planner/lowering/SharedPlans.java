package dev.weir.planner.lowering;

import dev.weir.expressions.ColumnRef;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * Lowers each shared plan to one node. Its users may want different columns, which is known only
 * after all have been seen, so the query is lowered again until no user asks for more.
 */
final class SharedPlans {
  private final IdentityHashMap<Object, Set<Integer>> wanted = new IdentityHashMap<>();
  private final IdentityHashMap<Object, Lowered> lowered = new IdentityHashMap<>();
  private boolean settled = true;

  Lowered read(
      LogicalPlan.SharedScan scan,
      List<Integer> used,
      BiFunction<LogicalPlan, Set<Integer>, Lowered> lowering,
      Nodes nodes) {
    LogicalPlan.Shared shared = scan.shared();
    List<ColumnRef> sources = used.stream().map(shared.columns()::get).toList();
    Set<Integer> all = wanted.computeIfAbsent(shared.identity(), _ -> new HashSet<>());
    boolean grew = all.addAll(Plans.ids(sources));
    Lowered rows = lowered.get(shared.identity());
    if (rows == null || grew) {
      settled &= rows == null;
      rows = nodes.prepare(lowering.apply(shared.input(), all), all, List.of()).input();
      lowered.put(shared.identity(), rows);
      nodes.share(rows.node());
    }
    return nodes.project(rows, used.stream().map(scan.columns()::get).toList(), sources);
  }

  /** Returns whether every user got the same node, and starts afresh. */
  boolean finish() {
    boolean same = settled;
    settled = true;
    lowered.clear();
    return same;
  }
}
