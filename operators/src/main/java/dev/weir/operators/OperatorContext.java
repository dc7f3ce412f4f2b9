package dev.weir.operators;

import dev.weir.core.Counters;
import dev.weir.core.Settings;
import dev.weir.expressions.ParameterValues;
import dev.weir.expressions.eval.EvaluationContext;
import dev.weir.memory.Budget;
import dev.weir.memory.Quota;
import dev.weir.shuffle.HotKeys;
import dev.weir.shuffle.PageStores;
import dev.weir.shuffle.Partition;
import dev.weir.shuffle.PartitionedRows;
import dev.weir.shuffle.batches.BatchStore;
import dev.weir.types.StructType;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.hash.HashSeed;
import dev.weir.vectors.rows.RowLayout;
import dev.weir.vectors.stream.BatchSource;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The running query's settings, memory and services, as one operator sees them.
 *
 * @param name what its memory is reserved under
 * @param grants what the query may keep in memory beyond each driver's {@link
 *     MemoryGrant#LEAST_BYTES}
 * @param seed the operator's own hash seed
 * @param parallel runs a source that gives no rows to its end, on all drivers; for the query's
 *     thread
 */
public record OperatorContext(
    String name,
    Settings settings,
    DriverGrants grants,
    Budget budget,
    PageStores stores,
    Counters counters,
    HashSeed seed,
    ParameterValues parameters,
    Supplier<Workspace> workspaces,
    Consumer<BatchSource> parallel) {

  /** Fewer rows than this are not worth a second driver. */
  private static final int ROWS_PER_DRIVER = 8192;

  /**
   * Returns the most drivers that run at once. A stage may have fewer, and they may start late or
   * end after any morsel.
   */
  public int drivers() {
    return grants.mostDrivers();
  }

  /** Returns what the query's tables draw on, which cannot spill. */
  public Quota quota() {
    return grants.quota();
  }

  /** Opens a workspace for the query's own thread. The caller closes its reservation. */
  public Workspace newWorkspace() {
    return workspaces.get();
  }

  /** Returns the same context for work that the operator's counts should leave out. */
  public OperatorContext uncounted() {
    return new OperatorContext(
        name,
        settings,
        grants,
        budget,
        stores,
        new Counters(),
        seed,
        parameters,
        workspaces,
        parallel);
  }

  public EvaluationContext evaluation(Workspace workspace) {
    return new EvaluationContext(workspace, parameters);
  }

  public PartitionedRows partitions(RowLayout layout, int count) {
    return new PartitionedRows(stores, name, layout, count, counters);
  }

  public PartitionedRows partitions(RowLayout layout, int count, PartitionedRows.Use use) {
    return new PartitionedRows(stores, name, layout, count, counters, use);
  }

  /** Notes the keys that have a hundredth or more of an input's rows. */
  public void report(int input, HotKeys keys, long rows) {
    keys.found()
        .forEach(
            key -> counters.addIfHot(new Counters.HotKey(input, key.values(), key.rows()), rows));
  }

  /** Notes the rows of each partition that an input was distributed into. */
  public void report(int input, List<Partition> partitions) {
    counters.add(
        new Counters.Partitioned(input, partitions.stream().mapToLong(Partition::rows).toArray()));
  }

  /** Returns whether work that is too large for one driver is shared among all. */
  public boolean sharesHotWork() {
    return drivers() > 1 && settings.get(Settings.ADAPTIVE_SKEW);
  }

  public BatchStore batchStore(StructType schema) {
    return new BatchStore(stores, name, schema, BatchStore.pageBytes(budget.cap()), counters);
  }

  /** Returns the most rows that a hash table or sort block may have. */
  public int tableRows() {
    return settings.get(Settings.TABLE_ROWS);
  }

  /** Returns how many drivers this many rows, in this many morsels, can keep busy. */
  public int driversFor(long rows, int morsels) {
    return Math.clamp(rows / ROWS_PER_DRIVER, 1, Math.clamp(morsels, 1, drivers()));
  }
}
