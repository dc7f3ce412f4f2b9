package dev.weir.runtime;

import dev.weir.core.Cancellation;
import dev.weir.core.Counters;
import dev.weir.core.Faults;
import dev.weir.core.Setting;
import dev.weir.core.Settings;
import dev.weir.core.UserCode;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.table.Layout;
import dev.weir.expressions.table.Table;
import dev.weir.memory.Budget;
import dev.weir.memory.Quota;
import dev.weir.operators.join.SharedTable;
import dev.weir.planner.physical.Query;
import dev.weir.profile.Profile;
import dev.weir.runtime.cluster.Cluster;
import dev.weir.shuffle.PageStores;
import dev.weir.shuffle.batches.StoredRows;
import dev.weir.shuffle.files.JvmFlags;
import dev.weir.shuffle.files.SpillDirectory;
import dev.weir.types.StructType;
import dev.weir.vectors.BatchSink;
import dev.weir.vectors.hash.HashSeed;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Memory, workers and spill files, and the queries that share them. Thread-safe.
 *
 * <p>Each method that runs a query blocks its caller until the query has finished, and stops the
 * query if the caller is interrupted or the {@link Cancellation} is used.
 */
public final class Engine implements AutoCloseable {
  /** How often a query is run again after one of its shuffle files was lost or damaged. */
  private static final int MOST_RETRIES = 2;

  private final Settings settings;
  private final Faults faults;
  private final MemoryShare memory;
  private final Budget ownBudget;
  private final SpillDirectory spillDirectory;
  private final Scheduler scheduler;
  private final HashSeed seed = HashSeed.of(ThreadLocalRandom.current().nextLong());
  final Visitors visitors = new Visitors();
  final Telemetry telemetry;
  private final OpenResults results = new OpenResults();
  private final KeptTables keptTables;
  private final Set<KeptRows> kept = ConcurrentHashMap.newKeySet();
  private final Set<Spool> spools = ConcurrentHashMap.newKeySet();

  final Set<ClusterTable> clusterTables = ConcurrentHashMap.newKeySet();
  private final Object closing = new Object();

  private final @Nullable Cluster cluster;

  private Engine(Settings given, MemoryShare memory, Faults faults, @Nullable Cluster cluster) {
    this.cluster = cluster;
    this.memory = memory;
    this.faults = faults;
    Settings all = withDefault(given, Settings.MEMORY, memory.pool.limit());
    long tableMemory = cluster == null ? memory.pool.limit() : cluster.executorMemory();
    all = withDefault(all, Settings.BROADCAST_LIMIT, tableMemory / 4);
    settings = withDefault(all, Settings.THREADS, Runtime.getRuntime().availableProcessors());
    telemetry = new Telemetry(settings);
    keptTables = new KeptTables(memory);
    ownBudget = memory.pool.budget("The engine");
    spillDirectory = new SpillDirectory(settings, ownBudget.reservation("Compression"), faults);
    scheduler = new Scheduler(settings.get(Settings.THREADS), this::tidy);
  }

  private void tidy() {
    results.reclaim(telemetry::unclosed);
    memory.pool.trim();
  }

  private static Settings withDefault(Settings settings, Setting<?> setting, long value) {
    return settings.find(setting).isPresent()
        ? settings
        : settings.with(setting.key(), Long.toString(value));
  }

  public static Engine open(Settings settings) {
    return open(settings, Faults.NONE);
  }

  /** Opens an engine whose steps a test can fail. */
  public static Engine open(Settings settings, Faults faults) {
    return open(settings, faults, null);
  }

  /** Opens an engine that, given a cluster, is its driver. */
  public static Engine open(Settings settings, Faults faults, @Nullable Cluster cluster) {
    JvmFlags.check();
    MemoryShare memory = MemoryShare.open(settings, faults);
    try {
      return new Engine(settings, memory, faults, cluster);
    } catch (RuntimeException | Error e) {
      memory.close();
      throw e;
    }
  }

  /** Returns the settings, with the engine's choices filled in. Sessions start from these. */
  public Settings settings() {
    return settings;
  }

  /**
   * Has the profile of each query that ends from now on given to a listener, on the query's thread.
   */
  public void addListener(Consumer<? super Profile> listener) {
    telemetry.listeners.add(listener);
  }

  /** Returns a handle for one query, to pass to the method that runs it. */
  public Cancellation newCancellation() {
    return new Cancellation(faults);
  }

  /**
   * Lends memory for work outside a query, such as planning, during which the engine stays open.
   */
  public <T> T withBudget(String name, Function<Budget, T> work) {
    Cancellation visit = newCancellation();
    visitors.enter(visit);
    try (Budget budget = memory.pool.budget(name)) {
      return work.apply(budget);
    } finally {
      visitors.leave(visit);
    }
  }

  /** Runs a query, and returns its rows, which can spill until they are read. */
  public Result run(Query query, Settings session, Cancellation cancellation) {
    return execute(
        query,
        session,
        cancellation,
        0,
        run ->
            keep(
                run,
                run.budget.sibling("The result"),
                PageStores.Mode.WHEN_NEEDED,
                rows -> {
                  runStages(run, rows.store());
                  return new Result(rows, run.complete(), results);
                }));
  }

  /** Runs a query, and keeps its rows in their order as a table, which can spill. */
  public CachedTable cache(String name, Query query, Settings session, Cancellation cancellation) {
    return execute(
        query,
        session,
        cancellation,
        0,
        run ->
            keep(
                run,
                memory.pool.budget("The cache of " + name),
                PageStores.Mode.CACHE,
                rows -> {
                  StatisticsSink sink =
                      new StatisticsSink(
                          query.root().schema(), rows.store(), run.newWorkspace("Statistics"));
                  Layout layout = runStages(run, sink);
                  return new CachedTable(
                      name, rows, layout, sink.statistics(rows.store().rows()), run.complete());
                }));
  }

  /** Makes an empty store for a table's rows, for a caller that is within {@link #withBudget}. */
  KeptRows newRows(String name, StructType schema) {
    return new KeptRows(
        memory.pool.budget(name),
        spillDirectory,
        PageStores.Mode.CACHE,
        schema,
        settings,
        new Counters(),
        kept);
  }

  /** Builds a hash table that outlives queries, as {@link KeptTables#build} does. */
  SharedTable keepTable(
      String name,
      StoredRows rows,
      StructType schema,
      List<Integer> keys,
      boolean needed,
      Settings session) {
    Cancellation visit = newCancellation();
    visitors.enter(visit);
    try {
      visit.start(Cancellation.FOREVER);
      return keptTables.build(
          name,
          (own, admit, free) -> SharedTable.keep(rows, schema, keys, seed, own, admit, free),
          needed,
          session,
          visit);
    } finally {
      visitors.leave(visit);
    }
  }

  DirectRun newDirectRun(Query query, Settings session) {
    return withBudget(
        "Preparing",
        _ ->
            new DirectRun(
                query.root(),
                query.tables(),
                session,
                memory,
                spillDirectory,
                seed,
                newCancellation()));
  }

  Budget ownBudget() {
    return ownBudget;
  }

  /** Counts and logs a cursor that was reclaimed. */
  public void reportUnclosed() {
    telemetry.unclosed();
  }

  public QueryCounts counts() {
    results.reclaim(telemetry::unclosed);
    return telemetry.counts;
  }

  public long sharedTableBytes() {
    return keptTables.bytes();
  }

  public int runningQueries() {
    return memory.admission.running();
  }

  public int queuedQueries() {
    return memory.admission.queued();
  }

  KeptTables keptTables() {
    return keptTables;
  }

  Scheduler scheduler() {
    return scheduler;
  }

  Budget newBudget(String name, long cap) {
    return memory.pool.budget(name, cap);
  }

  public Optional<Cluster> cluster() {
    return Optional.ofNullable(cluster);
  }

  private Layout runStages(QueryRun run, BatchSink sink) {
    if (cluster == null || !ClusterScans.spreads(run.query, run.settings)) {
      return new StagePlanner(run, Portion.WHOLE).runInto(sink);
    }
    try (ClusterStages stages = new ClusterStages(this, run, cluster)) {
      return stages.runInto(sink);
    }
  }

  SpillDirectory files() {
    return spillDirectory;
  }

  private <T> T keep(
      QueryRun run, Budget budget, PageStores.Mode mode, Function<KeptRows, T> fill) {
    KeptRows rows =
        new KeptRows(
            budget,
            spillDirectory,
            mode,
            run.query.root().schema(),
            run.settings,
            run.resultCounters,
            kept);
    try {
      return fill.apply(rows);
    } catch (RuntimeException | Error e) {
      rows.close();
      throw e;
    }
  }

  /**
   * Runs a query into a caller's sink.
   *
   * @param sinks gives an empty sink for each attempt
   * @param writerBytes the memory that each of the sink's writers needs
   */
  public QueryProfile runInto(
      Query query,
      Settings session,
      Cancellation cancellation,
      Supplier<BatchSink> sinks,
      long writerBytes) {
    return execute(
        query,
        session,
        cancellation,
        writerBytes,
        run -> {
          runStages(run, sinks.get());
          return run.complete();
        });
  }

  /** Returns room for a stream's bytes, which the caller closes unless the engine does first. */
  public Spool newSpool(String name) {
    return withBudget(name, _ -> new Spool(memory.pool.budget(name), spillDirectory, spools));
  }

  /** Returns where a test can fail a step. */
  public Faults faults() {
    return faults;
  }

  /** Runs a query, and returns the number of rows in each partition of its result. */
  public long[] partitionSizes(
      Query query, Settings session, Cancellation cancellation, Consumer<QueryProfile> finished) {
    return execute(
        query,
        session,
        cancellation,
        0,
        run -> {
          PartitionCounter counter = new PartitionCounter();
          Layout layout = runStages(run, counter);
          finished.accept(run.complete());
          return counter.sizes(layout.partitions());
        });
  }

  <T> T execute(
      Query planned,
      Settings session,
      Cancellation cancellation,
      long writerBytes,
      Function<QueryRun, T> body) {
    UserCode.requireOutside("run another");
    scheduler.noteCaller();
    visitors.enter(cancellation);
    QueryProfile profile =
        new QueryProfile(telemetry.nextId(), planned, session, System.currentTimeMillis());
    try (HeldTables held = new HeldTables(planned.tables().toArray(Table[]::new))) {
      results.reclaim(telemetry::unclosed);
      cancellation.start(session.find(Settings.QUERY_TIMEOUT).orElse(Cancellation.FOREVER));
      Query query = planned.withTables(List.of(held.retain().tables));
      long cap =
          Math.min(memory.pool.limit(), session.find(Settings.QUERY_MEMORY).orElse(Long.MAX_VALUE));
      Footprint footprint = Footprint.of(query, session, cap, memory.pool.limit(), writerBytes);
      int queueLimit = settings.get(Settings.QUERY_QUEUE);
      try (Admission.Ticket _ =
          memory.admission.enter(footprint.bytes(), queueLimit, cancellation)) {
        for (int retries = 0; ; retries++) {
          Budget budget = memory.pool.budget("Query " + profile.id, cap);
          Quota quota = memory.quota.child(footprint.spareBytes(cap));
          try (QueryRun run =
              new QueryRun(
                  query,
                  session,
                  footprint,
                  budget,
                  quota,
                  spillDirectory,
                  scheduler,
                  seed,
                  cancellation,
                  profile)) {
            return body.apply(run);
          } catch (WeirException e) {
            if (e.code() != ErrorCode.SHUFFLE_CORRUPT || retries == MOST_RETRIES) {
              throw e;
            }
          }
        }
      }
    } catch (RuntimeException | Error e) {
      profile.fail(e);
      throw e;
    } finally {
      visitors.leave(cancellation);
      telemetry.ended(profile);
    }
  }

  /** Returns the native bytes in use, by every engine that shares this one's memory. */
  public long usedBytes() {
    return memory.pool.usedBytes();
  }

  /** Returns the bytes of this engine's spill files. */
  public long bytesOnDisk() {
    return spillDirectory.bytesOnDisk();
  }

  /** Stops the running queries, waits for them, and frees every byte, file and thread. */
  @Override
  public void close() {
    UserCode.requireOutside("close an engine");
    synchronized (closing) {
      if (visitors.closeAndWait()) {
        scheduler.close();
        try (memory;
            ownBudget;
            spillDirectory) {
          kept.forEach(KeptRows::close);
          spools.forEach(Spool::close);
          clusterTables.forEach(ClusterTable::close);
        }
      }
    }
  }
}
