package dev.weir.session;

import dev.weir.core.Planning;
import dev.weir.core.Remembered;
import dev.weir.core.Settings;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expressions;
import dev.weir.planner.LiftedConstants;
import dev.weir.planner.analysis.Relation;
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
import java.util.List;
import java.util.Optional;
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

  private final Session session;
  private final Remembered<Shape, Repeated> known = new Remembered<>(Repeated::giveUp);

  // Guarded by the monitor. Shapes are counted by their hashes, so that rare ones keep no heap.
  private final int[] hashes = new int[COUNTERS];
  private final int[] counts = new int[COUNTERS];
  private int queries;
  private long names;
  private @Nullable Settings settings;

  private record Shape(LogicalPlan plan, List<ColumnRef> columns) {}

  private static final class Repeated {
    final Prepared prepared;
    volatile boolean isSmall = true;

    Repeated(Prepared prepared) {
      this.prepared = prepared;
    }

    void giveUp() {
      isSmall = false;
      prepared.close();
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
    LiftedConstants lifted = new LiftedConstants(relation.plan());
    Shape shape = new Shape(lifted.plan(), relation.columns());
    Repeated repeated = known.get(shape);
    if (repeated == null && recurs(shape.hashCode())) {
      repeated = prepare(shape, relation);
    }
    if (repeated == null || !repeated.isSmall) {
      return null;
    }
    HeapBatch rows =
        repeated
            .prepared
            .call(lifted.values(), new Rows(new HeapBatch(relation.schema())))
            .orElse(null);
    if (rows == null) {
      // Larger work gains more from a plan that knows its constants.
      repeated.giveUp();
    }
    return rows;
  }

  /** Returns whether many queries have come since a name or a setting last changed. */
  @SuppressWarnings("ReferenceEquality") // Settings are immutable, and replaced when one changes.
  private boolean isBusy() {
    Settings current = session.settings();
    long version = session.catalog().version();
    synchronized (this) {
      if (settings == current && names == version) {
        queries = Math.min(REPEATS, queries + 1);
        return queries == REPEATS && current.get(Settings.ADAPTIVE_PREPARE);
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
    return known.put(
        shape,
        slotted.sql(),
        bytes,
        weigh ->
            new Repeated(session.prepared().of(() -> slotted, own -> weigh.accept(bytes + own))));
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
    public Optional<HeapBatch> schedule(Query query) {
      return Optional.empty();
    }
  }
}
