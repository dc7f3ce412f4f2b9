package dev.weir.runtime;

import dev.weir.core.Cancellation;
import dev.weir.core.Faults;
import dev.weir.core.Settings;
import dev.weir.planner.physical.Query;
import dev.weir.runtime.cluster.Cluster;
import dev.weir.runtime.distributed.ClusterStages;
import dev.weir.runtime.execution.QueryRun;
import dev.weir.runtime.execution.QueryRunner;
import dev.weir.runtime.profiling.PartitionCounter;
import dev.weir.runtime.profiling.QueryCounts;
import dev.weir.runtime.profiling.QueryProfile;
import dev.weir.runtime.resources.Resources;
import dev.weir.runtime.results.BatchStream;
import dev.weir.runtime.results.OpenResults;
import dev.weir.runtime.results.Result;
import dev.weir.runtime.scheduler.Consumption;
import dev.weir.shuffle.PageStores;
import dev.weir.tables.ColumnStatistics;
import dev.weir.tables.Layout;
import dev.weir.tables.memory.CachedTable;
import dev.weir.tables.memory.StatisticsSink;
import dev.weir.types.StructType;
import dev.weir.vectors.stream.BatchSink;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs planned queries, here or on a cluster, into a result, a table or a sink. Thread-safe.
 *
 * <p>Each method that runs a query blocks its caller until the query has finished, and stops the
 * query if the caller is interrupted or the {@link Cancellation} is used.
 */
public final class Engine implements AutoCloseable {
  private final OpenResults results = new OpenResults();
  private final Resources resources;
  private final @Nullable Cluster cluster;

  private Engine(Settings settings, Faults faults, @Nullable Cluster cluster) {
    this.cluster = cluster;
    resources =
        Resources.open(
            settings,
            faults,
            cluster == null ? OptionalLong.empty() : OptionalLong.of(cluster.executorMemory()),
            telemetry -> results.reclaim(telemetry::unclosed));
  }

  public static Engine open(Settings settings) {
    return open(settings, Faults.NONE);
  }

  /** Opens an engine whose steps a test can fail. */
  public static Engine open(Settings settings, Faults faults) {
    return open(settings, faults, null);
  }

  /** Opens an engine that, given a cluster, coordinates it. */
  public static Engine open(Settings settings, Faults faults, @Nullable Cluster cluster) {
    return new Engine(settings, faults, cluster);
  }

  public Resources resources() {
    return resources;
  }

  /**
   * Returns a sink from which a consumer takes rows as they come, and which fails once that is
   * gone.
   */
  public BatchStream newStream(StructType schema, BooleanSupplier abandoned) {
    return new BatchStream(schema, resources, results, abandoned);
  }

  public Optional<Cluster> cluster() {
    return Optional.ofNullable(cluster);
  }

  public QueryCounts counts() {
    results.reclaim(resources.telemetry::unclosed);
    return resources.telemetry.counts;
  }

  /** Runs a query, and returns its rows, which can spill until they are read. */
  public Result run(Query query, Settings session, Cancellation cancellation) {
    return execute(
        query,
        session,
        cancellation,
        0,
        run ->
            run.keep(
                run.budget.sibling("The result"),
                PageStores.Mode.WHEN_NEEDED,
                rows -> {
                  runStages(run, rows.store());
                  return new Result(rows, query.root().schema().size(), run.complete(), results);
                }));
  }

  /** Runs a query, and keeps its rows in their order as a table, which can spill. */
  public CachedTable cache(
      String name,
      Query query,
      Settings session,
      Cancellation cancellation,
      Consumer<QueryProfile> finished) {
    return execute(
        query,
        session,
        cancellation,
        0,
        run ->
            run.keep(
                resources.memory.pool.budget("The cache of " + name),
                PageStores.Mode.CACHE,
                rows -> {
                  StatisticsSink sink =
                      new StatisticsSink(
                          query.root().schema(), rows.store(), run.newWorkspace("Statistics"));
                  Layout layout = runStages(run, sink);
                  List<ColumnStatistics> statistics = sink.statistics(rows.store().rows());
                  finished.accept(run.complete());
                  return new CachedTable(name, rows, layout, statistics);
                }));
  }

  private Layout runStages(QueryRun run, BatchSink sink) {
    return ClusterStages.runWherever(run, cluster, sink);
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
          BatchSink sink = sinks.get();
          run.consumer = sink instanceof Consumption taken ? taken : null;
          runStages(run, sink);
          return run.complete();
        });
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

  private <T> T execute(
      Query query,
      Settings session,
      Cancellation cancellation,
      long writerBytes,
      Function<QueryRun, T> body) {
    results.reclaim(resources.telemetry::unclosed);
    return new QueryRunner(resources, this::runStages, cluster == null)
        .execute(query, session, cancellation, writerBytes, body);
  }

  @Override
  public void close() {
    resources.close();
  }
}
