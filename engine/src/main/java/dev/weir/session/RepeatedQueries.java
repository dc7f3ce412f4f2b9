package dev.weir.session;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Planning;
import dev.weir.core.Remembered;
import dev.weir.core.Settings;
import dev.weir.errors.WeirException;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expressions;
import dev.weir.planner.LiftedConstants;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.logical.Cache;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.physical.Query;
import dev.weir.planner.sql.Sql;
import dev.weir.planner.syntax.Limits;
import dev.weir.runtime.prepared.ReusablePlan;
import dev.weir.runtime.profiling.QueryProfile;
import dev.weir.tables.InputTable;
import dev.weir.tables.Table;
import dev.weir.tables.live.TableView;
import dev.weir.types.StructType;
import dev.weir.vectors.heap.HeapBatch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Prepares the small queries that a session keeps sending with other constants. Each is still
 * analysed, so names, types and errors are as ever; what is saved is optimising it and making its
 * operators. Thread-safe.
 */
public final class RepeatedQueries {
  /** Preparing costs about as much as a few runs, and keeps some memory. */
  private static final int REPEATS = 32;

  private static final int COUNTERS = 512;
  private static final int MOST_IDS = 2000;
  private static final int MOST_ROWS = 100_000;

  /** How many calls of a query run in the ordinary way after one has proved large, or failed. */
  private static final int PAUSE = 1024;

  /** Planning is a small part of a call that takes longer. */
  private static final long SLOW_NANOS = TimeUnit.MILLISECONDS.toNanos(3);

  /** How long slow calls may take, one after another. */
  private static final long MOST_SLOW_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final Session session;
  private final Remembered<Shape, Repeated> known = new Remembered<>(Repeated::close);

  // Guarded by the monitor. Shapes are counted by their hashes, so that rare ones keep no heap.
  private final int[] hashes = new int[COUNTERS];
  private final int[] counts = new int[COUNTERS];
  private int queries;
  private long names;
  private @Nullable Settings settings;

  private record Shape(LogicalPlan plan, List<ColumnRef> columns) {}

  /** One shape's prepared query. Threads may race on its counts, which only steer. */
  private static final class Repeated {
    final Prepared prepared;
    final List<Cache> reads;
    private final Kept kept;
    volatile boolean isOpen = true;
    volatile long lastUsed = System.nanoTime();
    long keptBytes;

    /** Once it is closed, how many calls are to pass before it may be prepared again. */
    int pause;

    private int slowCalls;
    private long slowNanos;

    Repeated(Prepared prepared, List<Cache> reads, Kept kept) {
      this.prepared = prepared;
      this.reads = reads;
      this.kept = kept;
    }

    /** Notes a call that has ended, and returns whether the query still counts as small. */
    boolean ran(long start) {
      long end = System.nanoTime();
      lastUsed = end;
      boolean isSlow = end - start > SLOW_NANOS;
      slowCalls = isSlow ? slowCalls + 1 : 0;
      // The first of a row may have been planning, or waiting for the garbage collector.
      slowNanos = slowCalls > 1 ? slowNanos + end - start : 0;
      long bytes = prepared.keptBytes();
      if (bytes > kept.mostBytes) {
        return false;
      } else if (bytes != keptBytes) {
        keptBytes = bytes;
        kept.weigh(this, bytes);
      }
      return slowCalls <= 2 || slowNanos < MOST_SLOW_NANOS;
    }

    void close() {
      isOpen = false;
      kept.remove(this);
      prepared.close();
    }
  }

  /**
   * What all the sessions of an engine have prepared by themselves. Nobody asked for it, and a
   * session need not be closed, so it is bounded here. Thread-safe.
   */
  static final class Kept {
    private static final int MOST_QUERIES = 1024;
    private static final int PARTS_OF_MEMORY = 32;
    private static final long IDLE_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final long mostBytes;

    /** With the bytes of each one's hash tables. Guarded by the monitor. */
    private final Map<Repeated, Long> open = new HashMap<>();

    Kept(long memory) {
      mostBytes = memory / PARTS_OF_MEMORY;
    }

    /** Closes the least lately used of the others, as far as that makes room for a query. */
    private void weigh(Repeated query, long bytes) {
      List<Repeated> evicted = new ArrayList<>();
      synchronized (this) {
        if (query.isOpen) {
          open.put(query, bytes);
        }
        long total = open.values().stream().mapToLong(Long::longValue).sum();
        while (!open.isEmpty()) {
          Repeated oldest =
              Collections.min(open.keySet(), Comparator.comparingLong(each -> each.lastUsed));
          if (total <= mostBytes
              && open.size() <= MOST_QUERIES
              && System.nanoTime() - oldest.lastUsed < IDLE_NANOS) {
            break;
          }
          total -= requireNonNull(open.remove(oldest));
          evicted.add(oldest);
        }
      }
      evicted.forEach(Repeated::close);
    }

    private synchronized void remove(Repeated query) {
      open.remove(query);
    }

    /** Closes the queries that read some rows which have been dropped. */
    void forget(Cache dropped) {
      List<Repeated> stale;
      synchronized (this) {
        stale = open.keySet().stream().filter(query -> query.reads.contains(dropped)).toList();
      }
      stale.forEach(Repeated::close);
    }
  }

  RepeatedQueries(Session session) {
    this.session = session;
  }

  /** Returns a query's rows, or null if it is to be run in the ordinary way. */
  public @Nullable HeapBatch run(Relation relation) {
    if (Planning.isActive() || !isBusy() || relation.idCount() > MOST_IDS) {
      return null;
    }
    return Limits.withinStack(() -> Optional.ofNullable(runIfRepeated(relation))).orElse(null);
  }

  private @Nullable HeapBatch runIfRepeated(Relation relation) {
    if (!readsSmallTables(relation.plan())) {
      return null;
    }
    LiftedConstants lifted = session.lift(relation);
    Shape shape = new Shape(lifted.plan(), relation.columns());
    Repeated repeated = known.get(shape);
    if (repeated == null || !repeated.isOpen) {
      if (repeated != null && repeated.pause > 0) {
        repeated.pause--;
        return null;
      } else if (!recurs(shape.hashCode())) {
        return null;
      }
      repeated = prepare(shape, relation);
    }
    long start = System.nanoTime();
    HeapBatch rows = call(repeated.prepared, lifted, relation);
    if (rows == null || !repeated.ran(start)) {
      // Larger work gains more from the workers, and from a plan that knows its constants.
      repeated.pause = PAUSE;
      repeated.close();
    }
    return rows;
  }

  /** Leaves errors to the ordinary plan, since that may never reach the row that has one. */
  private @Nullable HeapBatch call(Prepared prepared, LiftedConstants lifted, Relation relation) {
    try {
      return prepared
          .call(lifted.values(), new Rows(new HeapBatch(relation.schema())))
          .orElse(null);
    } catch (WeirException e) {
      if (ReusablePlan.dependsOnRows(e)) {
        return null;
      }
      throw e;
    }
  }

  /** Returns whether many queries have come since a name or a setting last changed. */
  @SuppressWarnings("ReferenceEquality") // Settings are immutable, and replaced when one changes.
  private boolean isBusy() {
    Settings current = session.settings();
    long version = session.catalog().version();
    synchronized (this) {
      if (settings == current && names == version) {
        queries = Math.min(REPEATS, queries + 1);
        return queries == REPEATS
            && current.get(Settings.ADAPTIVE_PREPARE)
            && !current.get(Settings.PROFILE_VALUES);
      }
      settings = current;
      names = version;
      queries = 0;
    }
    known.clear();
    return false;
  }

  private synchronized boolean recurs(int hash) {
    int slot = Math.floorMod(hash, COUNTERS);
    counts[slot] = hashes[slot] == hash ? (counts[slot] + 1) % REPEATS : 1;
    hashes[slot] = hash;
    return counts[slot] == 0;
  }

  private static boolean readsSmallTables(LogicalPlan step) {
    if (step instanceof LogicalPlan.Cached cached && !cached.cache().isOff()) {
      List<Table> tables = cached.cache().tables();
      // Each run on a live table chooses its index, and so may read few of its rows.
      return !tables.isEmpty()
          && tables.stream()
              .allMatch(table -> table instanceof TableView || table.estimatedRows() <= MOST_ROWS);
    }
    // A caller's function may read state that changes, so none of its results can be kept.
    return !(step instanceof LogicalPlan.Leaf
            || step instanceof LogicalPlan.Recursive
            || Plans.callsJava(step))
        && step.inputs().stream().allMatch(RepeatedQueries::readsSmallTables);
  }

  private Repeated prepare(Shape shape, Relation relation) {
    Relation slotted = relation.withPlan(shape.plan()).writtenAs(Sql.withoutValues(relation.sql()));
    long bytes = heapBytes(shape.plan());
    Repeated repeated =
        known.put(
            shape,
            slotted.sql(),
            bytes,
            weigh ->
                new Repeated(
                    session.prepared().unasked(() -> slotted, own -> weigh.accept(bytes + own)),
                    Plans.caches(shape.plan()),
                    session.repeats()));
    session.repeats().weigh(repeated, 0);
    return repeated;
  }

  private static long heapBytes(LogicalPlan step) {
    return Plans.expressions(step).stream().mapToLong(Expressions::heapBytes).sum()
        + step.inputs().stream().mapToLong(RepeatedQueries::heapBytes).sum();
  }

  void close() {
    known.clear();
  }

  /** Takes the rows of a run on the caller's thread, and declines any other. */
  private final class Rows implements ReusablePlan.Collector<Optional<HeapBatch>> {
    private final HeapBatch batch;

    Rows(HeapBatch batch) {
      this.batch = batch;
    }

    @Override
    public Table input(InputTable place) {
      throw place.missing();
    }

    @Override
    public HeapBatch batch(StructType schema) {
      return batch;
    }

    @Override
    public Optional<HeapBatch> finished(Supplier<QueryProfile> profile) {
      session.queries().finishedDirectly(profile);
      return Optional.of(batch);
    }

    @Override
    public boolean isTentative() {
      return true;
    }

    @Override
    public Optional<HeapBatch> schedule(Query query) {
      return Optional.empty();
    }
  }
}
