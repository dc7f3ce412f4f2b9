package dev.weir.spark;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.runtime.cluster.Feed;
import dev.weir.runtime.cluster.ForeignTable;
import dev.weir.runtime.cluster.Jobs;
import dev.weir.runtime.cluster.Parcel;
import dev.weir.runtime.cluster.Work;
import dev.weir.types.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.FutureAction;
import org.apache.spark.HashPartitioner;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.ShuffledRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import scala.Option;
import scala.concurrent.ExecutionContext;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;
import scala.runtime.BoxedUnit;

/** One query's stages, each as a Spark job. */
final class SparkJobs implements Jobs {
  private static final long POLL_MILLIS = 20;

  private final SparkCluster cluster;
  private final SparkContext context;
  private final String name;
  private final Runnable check;
  private final List<Integer> shuffles = new ArrayList<>();
  private final List<DatasetTable.Scan> scans = new ArrayList<>();
  private final List<Broadcast<byte[][]>> broadcasts = new ArrayList<>();

  SparkJobs(SparkCluster cluster, String name, Runnable check) {
    this.cluster = cluster;
    this.name = name;
    this.check = check;
    context = cluster.spark.sparkContext();
    if (context.isStopped()) {
      throw new WeirException(ErrorCode.CLOSED, "The SparkSession has been stopped.");
    }
  }

  private record Broadcasted(Broadcast<byte[][]> parts) implements Parcel {
    @Override
    public List<byte[]> open() {
      return List.of(parts.value());
    }
  }

  @Override
  public Parcel broadcast(List<byte[]> parts) {
    broadcasts.add(
        JavaSparkContext.fromSparkContext(context).broadcast(parts.toArray(byte[][]::new)));
    return new Broadcasted(broadcasts.getLast());
  }

  @Override
  public List<Feed.Foreign> adopt(ForeignTable table, List<Integer> columns) {
    int number = scans.size();
    scans.add(((DatasetTable) table).select(columns));
    return IntStream.range(0, scans.getLast().rows().getNumPartitions())
        .mapToObj(partition -> new Feed.Foreign(number, partition))
        .toList();
  }

  private <T> StageRdd<T> stage(Work work, TaskResults<T> results) {
    StageRdd<T> stage = new StageRdd<>(cluster, work, scans, results);
    stage.setName(work.name());
    return stage;
  }

  @Override
  public int shuffle(Work work, int partitions, Consumer<byte[]> reports) {
    Reports collector = new Reports(reports);
    context.register(collector);
    ShuffleDependency<?, ?, ?> shuffle =
        (ShuffleDependency<?, ?, ?>)
            new ShuffledRDD<Integer, byte[], byte[]>(
                    stage(work, new TaskResults.Frames(collector)),
                    new HashPartitioner(partitions),
                    ClassTag.apply(Integer.class),
                    ClassTag.apply(byte[].class),
                    ClassTag.apply(byte[].class))
                .setSerializer(new FrameSerializer())
                .dependencies()
                .head();
    cluster.shuffles.put(shuffle.shuffleId(), shuffle);
    shuffles.add(shuffle.shuffleId());
    await(work, () -> context.submitMapStage(shuffle));
    return shuffle.shuffleId();
  }

  @Override
  public void run(Work work, Consumer<byte[]> reports) {
    List<Object> all = IntStream.range(0, work.tasks().size()).<Object>mapToObj(at -> at).toList();
    await(
        work,
        () ->
            context.submitJob(
                stage(work, new TaskResults.Report()),
                new TaskResults.Only(),
                CollectionConverters.asScala(all).toSeq(),
                (_, report) -> {
                  reports.accept(report);
                  return BoxedUnit.UNIT;
                },
                () -> BoxedUnit.UNIT));
  }

  /** Leaves what the stage reads to Spark, which frees it once the Dataset is unreachable. */
  Dataset<Row> toDataset(Work last, StructType schema) {
    Dataset<Row> rows =
        cluster.spark.internalCreateDataFrame(
            stage(last, new TaskResults.Rows()), SparkTypes.toSpark(schema), false);
    shuffles.forEach(cluster.shuffles::remove);
    shuffles.clear();
    broadcasts.clear();
    return rows;
  }

  private void await(Work work, Supplier<FutureAction<?>> submit) {
    FutureAction<?> job =
        withProperties(
            Map.of(
                "spark.job.interruptOnCancel", "true", "callSite.short", name + ": " + work.name()),
            submit);
    CountDownLatch ended = new CountDownLatch(1);
    job.onComplete(
        _ -> {
          ended.countDown();
          return BoxedUnit.UNIT;
        },
        ExecutionContext.fromExecutor(Runnable::run));
    try {
      while (!endsSoon(ended)) {
        check.run();
      }
    } catch (RuntimeException | Error e) {
      job.cancel(Option.apply(e.getMessage()));
      throw e;
    }
    if (job.value().get().isFailure()) {
      throw failure(job.value().get().failed().get());
    }
  }

  /** An interrupt is left for the query's check to find. */
  private static boolean endsSoon(CountDownLatch ended) {
    try {
      return ended.await(POLL_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** The caller's own properties, such as its job group and pool, hold for the job too. */
  private <T> T withProperties(Map<String, String> properties, Supplier<T> work) {
    Map<String, Option<String>> before = new HashMap<>();
    properties.forEach((key, value) -> {
      before.put(key, Option.apply(context.getLocalProperty(key)));
      context.setLocalProperty(key, value);
    });
    try {
      return work.get();
    } finally {
      before.forEach((key, old) -> context.setLocalProperty(key, old.isEmpty() ? null : old.get()));
    }
  }

  private static WeirException failure(Throwable job) {
    for (Throwable cause = job; cause != null; cause = cause.getCause()) {
      if (cause instanceof WeirException known) {
        return new WeirException(known.code(), known.detail(), known.getCause());
      }
    }
    String why = String.valueOf(job.getMessage()).lines().findFirst().orElse("");
    boolean cancelled =
        job instanceof org.apache.spark.SparkThrowable known
            && "SPARK_JOB_CANCELLED".equals(known.getCondition());
    return cancelled
        ? new WeirException(ErrorCode.CANCELLED, why, job)
        : new WeirException(ErrorCode.CLUSTER_FAILED, "Spark gave up on a stage: " + why, job);
  }

  @Override
  public void close() {
    shuffles.forEach(cluster.shuffles::remove);
    if (context.isStopped()) {
      return;
    }
    // A task that is being killed may still ask for a broadcast, so the driver keeps its copy.
    broadcasts.forEach(broadcast -> broadcast.unpersist(false));
    if (context.cleaner().isDefined()) {
      shuffles.forEach(id -> context.cleaner().get().doCleanupShuffle(id, false));
    }
  }
}
