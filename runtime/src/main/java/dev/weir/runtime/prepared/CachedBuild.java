package dev.weir.runtime.prepared;

import static java.util.Objects.requireNonNull;

import dev.weir.expressions.Expressions;
import dev.weir.operators.join.SharedTable;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.PlanNode;
import dev.weir.planner.physical.Query;
import dev.weir.runtime.graph.KeptBuilds;
import dev.weir.runtime.graph.Operators;
import dev.weir.runtime.graph.PipelineGraph;
import dev.weir.runtime.graph.TwinBroadcasts;
import dev.weir.tables.LiteralTable;
import dev.weir.tables.Table;
import dev.weir.tables.live.TableView;
import dev.weir.tables.memory.TableSnapshot;
import dev.weir.tables.memory.TableVersion;
import dev.weir.tables.memory.VersionedTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The hash table of a prepared join's build side, kept for as long as the tables that it was made
 * from are at the same versions. Thread-safe.
 */
final class CachedBuild {
  final PlanNode join;
  private final PlanNode side;
  private final Operation.Join plan;

  /** The slots of the tables that the side reads. */
  private final int[] slots;

  private final ReentrantLock building = new ReentrantLock();
  private volatile @Nullable Built built;

  // Guarded by the lock: the versions of the last call that found no table, and whether they
  // failed.
  private @Nullable List<Object> seen;
  private boolean refused;
  private boolean closed;

  private record Built(List<Object> sources, TableSnapshot rows, long bytes) {}

  private CachedBuild(PlanNode join, PlanNode side, Operation.Join plan, int[] slots) {
    this.join = join;
    this.side = side;
    this.plan = plan;
    this.slots = slots;
  }

  /** Returns the outermost builds of a plan that are the same from call to call. */
  static List<CachedBuild> of(Query query) {
    List<CachedBuild> builds = new ArrayList<>();
    find(query.root(), new PipelineGraph(query), new HashSet<>(), builds);
    return builds;
  }

  private static void find(
      PlanNode node, PipelineGraph graph, Set<Integer> visited, List<CachedBuild> builds) {
    if (!visited.add(node.id())) {
      return;
    }
    List<PlanNode> rest = new ArrayList<>(node.inputs());
    if (node.operation() instanceof Operation.Join join
        && TwinBroadcasts.canShareTable(node, join)
        && builds.size() < Long.SIZE) {
      PlanNode side = join.build(node);
      Set<Integer> slots = new TreeSet<>();
      if (!graph.isShared(side) && isFixed(side, graph.query(), new HashSet<>(), slots)) {

        builds.add(
            new CachedBuild(
                node, side, join, slots.stream().mapToInt(Integer::intValue).toArray()));
        rest.remove(join.buildInput());
      }
    }
    rest.forEach(input -> find(input, graph, visited, builds));
  }

  /**
   * A limit may give any of several right answers, which its other readers would have to agree on.
   */
  private static boolean isFixed(
      PlanNode node, Query query, Set<Integer> visited, Set<Integer> slots) {
    if (node.operation() instanceof Operation.Scan scan) {
      slots.add(scan.table());
      Table table = query.tables().get(scan.table());
      // Compaction may give the same rows other ids.
      return table instanceof TableView live
          ? !live.hasRowIds()
          : table instanceof VersionedTable || table instanceof LiteralTable;
    }
    return !visited.add(node.id())
        || (!(node.operation() instanceof Operation.MapPartitions
                || node.operation() instanceof Operation.Limit)
            && node.operation().expressions().stream()
                .noneMatch(
                    value -> Expressions.isVolatile(value) || Expressions.hasParameter(value))
            && node.inputs().stream().allMatch(input -> isFixed(input, query, visited, slots)));
  }

  /** Returns what stands for the side in a plan that takes its table from a slot. */
  KeptBuilds.Side scan(int slot) {
    return new KeptBuilds.Side(plan.buildLeft(), KeptBuilds.scan(side, slot));
  }

  long bytes() {
    Built present = built;
    return present == null ? 0 : present.bytes();
  }

  boolean readsMany(Table[] tables) {
    long rows = 0;
    for (int slot : slots) {
      rows += tables[slot].estimatedRows();
    }
    return rows > DirectRun.MOST_SCANNED_ROWS;
  }

  private static Object contents(Table table) {
    return table instanceof TableVersion version ? version.contents() : table;
  }

  private boolean areSources(@Nullable List<Object> sources, Table[] tables) {
    for (int at = 0; sources != null && at < slots.length; at++) {
      if (!sources.get(at).equals(contents(tables[slots[at]]))) {
        return false;
      }
    }
    return sources != null;
  }

  /**
   * Returns the table for these versions, retained, or null if the call must build its own. Tables
   * that change between any two calls are not worth keeping.
   */
  @Nullable TableSnapshot retain(Table[] tables, ReusablePlan owner) {
    Built present = built;
    if (present != null && areSources(present.sources(), tables) && present.rows().tryRetain()) {
      return present.rows();
    }
    if (!building.tryLock()) {
      return null;
    }
    try {
      present = built;
      if (present == null || !areSources(present.sources(), tables)) {
        drop();
        boolean settled = seen == null || areSources(seen, tables);
        refused &= settled;
        seen = Arrays.stream(slots).mapToObj(slot -> contents(tables[slot])).toList();
        present = settled && !refused && !closed ? build(seen, tables, owner) : null;
        built = present;
      }
      return present != null && present.rows().tryRetain() ? present.rows() : null;
    } finally {
      building.unlock();
    }
  }

  private @Nullable Built build(List<Object> sources, Table[] tables, ReusablePlan owner) {
    Query query = owner.query.withRoot(side).withTables(List.of(tables));
    Optional<SharedTable> table =
        owner.resources.tryKeepTable(
            "A prepared query's table",
            () -> requireNonNull(owner.cache).apply(query),
            Operators.spec(join, plan),
            plan.buildLeft(),
            owner.settings);
    refused = table.isEmpty();
    return table
        .map(ready -> new Built(sources, KeptBuilds.holding(side, ready), ready.keptBytes()))
        .orElse(null);
  }

  private void drop() {
    Built stale = built;
    built = null;
    if (stale != null) {
      stale.rows().release();
    }
  }

  void close() {
    building.lock();
    try {
      closed = true;
      drop();
    } finally {
      building.unlock();
    }
  }
}
