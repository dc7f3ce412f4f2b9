package dev.weir.runtime.prepared;

import dev.weir.core.Settings;
import dev.weir.core.UserCode;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.ParameterValues;
import dev.weir.planner.physical.Query;
import dev.weir.runtime.graph.KeptBuilds;
import dev.weir.runtime.profiling.DirectCall;
import dev.weir.runtime.profiling.QueryProfile;
import dev.weir.runtime.resources.Resources;
import dev.weir.tables.InputTable;
import dev.weir.tables.Table;
import dev.weir.tables.memory.CachedTable;
import dev.weir.tables.memory.Snapshots;
import dev.weir.tables.memory.TableSnapshot;
import dev.weir.types.StructType;
import dev.weir.vectors.heap.HeapBatch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A plan that any number of threads run again and again. It keeps the hash tables of build sides
 * that have not changed, and runs small work on the caller's thread.
 */
public final class ReusablePlan implements AutoCloseable {
  /** Gives a call its inputs, and runs it in the ordinary way. */
  public interface Caller<T> {
    Table input(InputTable place);

    T schedule(Query query);

    /**
     * Returns whether it has another way to run the query. No large table is then built for it, and
     * an error in the rows is not reported but leads to {@link #schedule}.
     */
    default boolean isTentative() {
      return false;
    }
  }

  /** A caller that can take a small result straight into a batch. */
  public interface Collector<T> extends Caller<T> {
    /** Returns an empty batch. */
    HeapBatch batch(StructType schema);

    /** Returns the outcome once that batch has the rows. */
    T finished(Supplier<QueryProfile> profile);
  }

  /** The plan for one combination of cached builds, which a bit mask identifies. */
  private record Variant(long ready, Query query, @Nullable DirectRuns direct) {}

  final Resources resources;
  final Query query;
  final Settings settings;

  /** Runs a query and keeps its rows; or null if this one is to run once, and so keep nothing. */
  final @Nullable Function<Query, CachedTable> cache;

  private final CachedBuild[] builds;
  private final Map<Long, Variant> variants = new HashMap<>();
  private volatile @Nullable Variant latest;
  private final AtomicLong runBytes = new AtomicLong();
  private boolean closed;

  public ReusablePlan(
      Resources resources,
      Query query,
      Settings settings,
      @Nullable Function<Query, CachedTable> cache) {
    closed = cache == null;
    this.resources = resources;
    this.query = query;
    this.settings = settings;
    this.cache = cache;
    builds = closed ? new CachedBuild[0] : CachedBuild.of(query).toArray(CachedBuild[]::new);
  }

  /** Returns the heap that its open runs keep in patterns, long text and their last parameters. */
  public long runBytes() {
    return runBytes.get();
  }

  /** Returns the native memory of the hash tables that it keeps. */
  public long keptBytes() {
    long bytes = 0;
    for (CachedBuild build : builds) {
      bytes += build.bytes();
    }
    return bytes;
  }

  /** Returns whether another plan of the same query might not meet an error. */
  public static boolean dependsOnRows(WeirException error) {
    return error.code().category() == ErrorCode.Category.DATA
        || error.code() == ErrorCode.INVALID_ARGUMENT;
  }

  public StructType schema() {
    return query.root().schema();
  }

  public <T> T call(ParameterValues values, RowRange range, Caller<T> caller) {
    UserCode.requireOutside("run another");
    int slots = query.tables().size();
    Table[] given = new Table[slots + builds.length];
    for (int slot = 0; slot < given.length; slot++) {
      Table table = slot < slots ? query.tables().get(slot) : KeptBuilds.NOT_READY;
      given[slot] = table instanceof InputTable place ? caller.input(place) : table;
    }
    try (Snapshots held = new Snapshots(given)) {
      Table[] tables = held.retain().tables;
      long ready = 0;
      for (int at = 0; at < builds.length; at++) {
        TableSnapshot built =
            caller.isTentative() && builds[at].readsMany(tables)
                ? null
                : builds[at].retain(tables, this);
        if (built != null) {
          tables[slots + at] = built;
          ready |= 1L << at;
        }
      }
      Variant variant = variant(ready);
      if (variant.direct() != null && caller instanceof Collector<T> collector) {
        DirectCall call =
            variant
                .direct()
                .call(tables, values, range, collector.batch(schema()), caller.isTentative());
        if (call != null) {
          return collector.finished(call);
        }
      }
      return caller.schedule(
          range
              .of(variant.query())
              .withTables(List.of(tables))
              .withParameters(new ParameterValues().setAll(values)));
    }
  }

  private Variant variant(long ready) {
    Variant last = latest;
    if (last != null && last.ready() == ready) {
      return last;
    }
    synchronized (this) {
      last = variants.computeIfAbsent(ready, this::newVariant);
      latest = last;
      return last;
    }
  }

  private Variant newVariant(long ready) {
    Map<Integer, KeptBuilds.Side> scans = new HashMap<>();
    for (int at = 0; at < builds.length; at++) {
      if (((ready >>> at) & 1) != 0) {
        scans.put(builds[at].join.id(), builds[at].scan(query.tables().size() + at));
      }
    }
    List<Table> slots = new ArrayList<>(query.tables());
    slots.addAll(Collections.nCopies(builds.length, KeptBuilds.NOT_READY));
    Query plan = query.withRoot(KeptBuilds.replace(query.root(), scans)).withTables(slots);
    Optional<int[]> scanned =
        closed ? Optional.empty() : DirectRun.scannedSlots(plan.root(), plan.tables());
    return new Variant(
        ready,
        plan,
        scanned
            .map(read -> new DirectRuns(resources, plan, settings, read, runBytes))
            .orElse(null));
  }

  private synchronized List<DirectRuns> directRuns() {
    return variants.values().stream().map(Variant::direct).filter(Objects::nonNull).toList();
  }

  /** Stops the calls that are running on their callers' threads. */
  public void cancel(WeirException reason) {
    directRuns().forEach(runs -> runs.cancel(reason));
  }

  /**
   * Frees what it keeps, once the calls that are using it end. Later calls still work, and keep
   * nothing.
   */
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    directRuns().forEach(DirectRuns::close);
    Stream.of(builds).forEach(CachedBuild::close);
  }
}
