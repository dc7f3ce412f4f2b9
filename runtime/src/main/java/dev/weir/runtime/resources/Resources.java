package dev.weir.runtime.resources;

import dev.weir.core.Cancellation;
import dev.weir.core.Counters;
import dev.weir.core.Faults;
import dev.weir.core.Resource;
import dev.weir.core.Setting;
import dev.weir.core.Settings;
import dev.weir.core.UserCode;
import dev.weir.core.Workers;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.relation.JoinKey;
import dev.weir.memory.Budget;
import dev.weir.operators.join.JoinSpec;
import dev.weir.operators.join.SharedTable;
import dev.weir.profile.Profile;
import dev.weir.runtime.profiling.Telemetry;
import dev.weir.runtime.scheduler.Scheduler;
import dev.weir.runtime.scheduler.SharedWorkers;
import dev.weir.runtime.scheduler.Uninterruptibly;
import dev.weir.shuffle.PageStores;
import dev.weir.shuffle.SharedPages;
import dev.weir.shuffle.files.JvmFlags;
import dev.weir.shuffle.files.SpillDirectory;
import dev.weir.tables.Table;
import dev.weir.tables.index.PinnedMemory;
import dev.weir.tables.live.TableStorage;
import dev.weir.tables.live.Upkeep;
import dev.weir.tables.memory.CachedTable;
import dev.weir.tables.memory.RowStore;
import dev.weir.tables.memory.TableSnapshot;
import dev.weir.types.StructType;
import dev.weir.vectors.hash.HashSeed;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The memory, workers and spill files of one engine, which all its queries and tables share.
 * Thread-safe.
 */
public final class Resources implements TableStorage, AutoCloseable {
  public final ActiveCalls calls = new ActiveCalls();
  public final Telemetry telemetry;
  public final MemoryShare memory;
  public final Workers workers;
  public final HashSeed seed = HashSeed.of(ThreadLocalRandom.current().nextLong());

  private final Settings settings;
  private final Faults faults;
  private final Budget ownBudget;
  private final SpillDirectory files;
  private final SharedPages sharedPages;
  private final Scheduler scheduler;
  private final HashTableCache hashTables;
  private final Set<Resource> open = ConcurrentHashMap.newKeySet();
  private final Upkeep upkeep = new Upkeep();
  private final Object closing = new Object();
  private volatile InstantSource clock = InstantSource.system();

  private Resources(
      Settings given,
      MemoryShare memory,
      Faults faults,
      OptionalLong executorMemory,
      Consumer<Telemetry> idleChore) {
    this.memory = memory;
    this.faults = faults;
    Settings all = withDefault(given, Settings.MEMORY, memory.pool.limit());
    all =
        withDefault(all, Settings.BROADCAST_LIMIT, executorMemory.orElse(memory.pool.limit()) / 4);
    settings = withDefault(all, Settings.THREADS, Runtime.getRuntime().availableProcessors());
    telemetry = new Telemetry(settings);
    hashTables = new HashTableCache(memory);
    ownBudget = memory.pool.budget("The engine");
    sharedPages = new SharedPages(ownBudget.reservation("Small tables"));
    files = new SpillDirectory(settings, ownBudget.reservation("Compression"), faults);
    scheduler =
        new Scheduler(
            settings.get(Settings.THREADS),
            settings.find(Settings.CORES).orElse(Runtime.getRuntime().availableProcessors()),
            () -> {
              idleChore.accept(telemetry);
              memory.pool.trim();
            });
    workers = new SharedWorkers(scheduler, settings.get(Settings.THREADS));
  }

  private static Settings withDefault(Settings settings, Setting<?> setting, long value) {
    return settings.find(setting).isPresent()
        ? settings
        : settings.with(setting.key(), Long.toString(value));
  }

  /**
   * Starts the workers.
   *
   * @param faults where a test can fail a step
   * @param executorMemory what each executor has, if this engine coordinates a cluster
   * @param idleChore runs now and then while there is no work
   */
  public static Resources open(
      Settings settings,
      Faults faults,
      OptionalLong executorMemory,
      Consumer<Telemetry> idleChore) {
    JvmFlags.check();
    MemoryShare memory = MemoryShare.open(settings, faults);
    try {
      return new Resources(settings, memory, faults, executorMemory, idleChore);
    } catch (RuntimeException | Error e) {
      memory.close();
      throw e;
    }
  }

  /** Returns the settings, with the engine's choices filled in. Sessions start from these. */
  @Override
  public Settings settings() {
    return settings;
  }

  @Override
  public PinnedMemory pinned() {
    return memory.pinned;
  }

  @Override
  public Workers workers() {
    return workers;
  }

  @Override
  public Upkeep upkeep() {
    return upkeep;
  }

  @Override
  public void enter(Cancellation visit) {
    calls.enter(visit);
  }

  @Override
  public void leave(Cancellation visit) {
    calls.leave(visit);
  }

  @Override
  public InstantSource clock() {
    return clock;
  }

  /** Sets what queries and retention take the time from, before any session opens. */
  public void setClock(InstantSource source) {
    clock = source;
  }

  public Faults faults() {
    return faults;
  }

  public SharedPages sharedPages() {
    return sharedPages;
  }

  public SpillDirectory files() {
    return files;
  }

  public Scheduler scheduler() {
    return scheduler;
  }

  public HashTableCache hashTables() {
    return hashTables;
  }

  public Budget ownBudget() {
    return ownBudget;
  }

  /**
   * Returns what closes with the engine. Each member adds itself, and removes itself if it closes
   * sooner.
   */
  @Override
  public Set<Resource> open() {
    return open;
  }

  /** Returns a handle for one query, to pass to the method that runs it. */
  @Override
  public Cancellation newCancellation() {
    return new Cancellation(faults);
  }

  @Override
  public Budget newBudget(String name, long cap) {
    return memory.pool.budget(name, cap);
  }

  /** Lends memory for work outside a query, during which the engine stays open. */
  public <T> T withBudget(String name, Function<Budget, T> work) {
    Cancellation visit = newCancellation();
    calls.enter(visit);
    try (Budget budget = memory.pool.budget(name)) {
      return work.apply(budget);
    } finally {
      calls.leave(visit);
    }
  }

  @Override
  public RowStore newRows(String name, StructType schema) {
    return newRows(name, schema, PageStores.Mode.CACHE);
  }

  public RowStore newRows(String name, StructType schema, PageStores.Mode mode) {
    return new RowStore(
        memory.pool.budget(name), files, sharedPages, mode, schema, settings, new Counters(), open);
  }

  /** Returns room for a stream's bytes, which the caller closes unless the engine does first. */
  public Spool newSpool(String name) {
    return withBudget(name, _ -> new Spool(memory.pool.budget(name), files, open));
  }

  @Override
  public HashTable keepHashTable(Table rows, List<Integer> keys, boolean needed, Settings session) {
    JoinSpec spec =
        JoinSpec.lookup(
            rows.schema(), keys.stream().map(key -> new JoinKey(key, key, false)).toList());
    SharedTable table = keepTable("The table " + rows.name(), rows, spec, false, needed, session);
    return new HashTable(table, table::close);
  }

  /** Builds a hash table of some rows, which it then frees, unless there is no room for it. */
  public Optional<SharedTable> tryKeepTable(
      String name, Supplier<CachedTable> source, JoinSpec spec, boolean isLeft, Settings session) {
    try (CachedTable cached = source.get()) {
      TableSnapshot rows = cached.retain();
      try {
        return Optional.of(keepTable(name, rows, spec, isLeft, false, session));
      } finally {
        rows.release();
      }
    } catch (WeirException e) {
      if (e.code() != ErrorCode.BROADCAST_LIMIT && e.code() != ErrorCode.OUT_OF_MEMORY) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** Builds a hash table that outlives queries, as {@link HashTableCache#build} does. */
  public SharedTable keepTable(
      String name, Table rows, JoinSpec spec, boolean isLeft, boolean needed, Settings session) {
    List<Integer> columns = IntStream.range(0, rows.schema().size()).boxed().toList();
    Cancellation visit = newCancellation();
    calls.enter(visit);
    try {
      visit.start(Cancellation.FOREVER);
      return hashTables.build(
          name,
          (own, admit, free) ->
              SharedTable.keep(
                  () -> rows.scan(columns, List.of()),
                  rows.estimatedRows(),
                  spec,
                  isLeft,
                  seed,
                  own,
                  admit,
                  free),
          needed,
          session,
          visit);
    } finally {
      calls.leave(visit);
    }
  }

  /**
   * Has the profile of each query that ends from now on given to a listener, on the query's thread.
   */
  public void addListener(Consumer<? super Profile> listener) {
    telemetry.listeners.add(listener);
  }

  public int runningQueries() {
    return memory.admission.running();
  }

  public int queuedQueries() {
    return memory.admission.queued();
  }

  public long sharedTableBytes() {
    return hashTables.bytes();
  }

  /** Returns the native bytes in use, by every engine that shares this one's memory. */
  public long usedBytes() {
    return memory.pool.usedBytes();
  }

  /** Returns the bytes of this engine's spill files. */
  public long bytesOnDisk() {
    return files.bytesOnDisk();
  }

  /** Stops the running queries, waits for them, and frees every byte, file and thread. */
  @Override
  public void close() {
    UserCode.requireOutside("close an engine");
    synchronized (closing) {
      if (calls.closeAndWait()) {
        for (Thread thread : upkeep.stop()) {
          Uninterruptibly.await(thread::join, () -> {}, () -> !thread.isAlive());
        }
        scheduler.close();
        try (memory;
            ownBudget;
            files) {
          open.forEach(Resource::close);
        }
      }
    }
  }
}
