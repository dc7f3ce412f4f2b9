package dev.weir.spark;

import static dev.weir.spark.Application.SPARK;
import static dev.weir.spark.Application.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.ColumnBatch;
import dev.weir.Weir;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Weir is a good guest of Spark's: in its jobs, its memory, its class path and its ports. */
class JobsCheck {
  private static final String ENDLESS = "SELECT max(xxhash64(id)) FROM range(1000000000000)";

  private final Weir weir = Application.onCluster();

  @AfterEach
  void close() {
    weir.close();
  }

  @Test
  void cancellingAQueryEndsItsTasks() {
    // Each task would take hours.
    weir.conf().set("testing.task.rows", "268435456");
    try (Events events = new Events()) {
      CompletableFuture<ColumnBatch> query = weir.sql(ENDLESS).collectAsync();
      await("running tasks", () -> events.starts.size() >= 2);
      weir.cancelAll();
      assertThatThrownBy(query::join).hasMessageContaining("[CANCELLED]");
      await("killed tasks", () -> events.tasks.size() == events.starts.size());
      assertThat(events.tasks).allMatch(end -> end.taskInfo().killed());
      assertThat(events.jobs).hasSize(1);

      weir.conf().set("query.timeout", "1s");
      assertThatThrownBy(() -> weir.sql(ENDLESS).first()).hasMessageContaining("[TIMEOUT]");
      await("killed tasks", () -> events.soFar().tasks.size() == events.starts.size());
    }
  }

  @Test
  void cancellingItsJobCancelsTheQuery() {
    weir.conf().set("testing.task.rows", "268435456");
    try (Events events = new Events()) {
      CompletableFuture<ColumnBatch> query = weir.sql(ENDLESS).collectAsync();
      await("running tasks", () -> events.starts.size() >= 2);
      SPARK.sparkContext().cancelAllJobs();
      assertThatThrownBy(query::join).hasMessageContaining("[CANCELLED]");
    }
  }

  @Test
  void queriesRunAtOnceAndLeaveNoShuffle() {
    Set<Object> before = shuffles();
    List<CompletableFuture<ColumnBatch>> queries =
        IntStream.range(0, 4)
            .mapToObj(at ->
                weir.sql(
                        "SELECT /*+ BROADCAST(b) */ count(DISTINCT a.id) FROM range(900000) a JOIN"
                            + " range(0, 900000, %d) b USING (id)".formatted(at + 2))
                    .collectAsync())
            .toList();
    assertThat(queries.stream().map(query -> query.join().getLong(0, 0)))
        .containsExactly(450_000L, 300_000L, 225_000L, 180_000L);
    await("shuffles removed", () -> before.containsAll(shuffles()));
  }

  private static Set<Object> shuffles() {
    return new HashSet<>(
        scala.jdk.javaapi.CollectionConverters.asJava(
            ((org.apache.spark.MapOutputTrackerMaster) SparkEnv.get().mapOutputTracker())
                .shuffleStatuses()
                .keySet()));
  }

  @Test
  void executorsSpillWithinSparksOffHeapMemory() {
    String sql =
        "SELECT count(*) FROM (SELECT DISTINCT repeat(sha1(CAST(id AS STRING)), 10) FROM range(1200000)) t";
    weir.conf().set("shuffle.partitions", "2");
    weir.conf().set("testing.task.rows", "1000000");
    assertThat(weir.sql(sql).first().getLong(0)).isEqualTo(1_200_000);
    assertThat(weir.lastQuery().orElseThrow().bytesSpilled()).isPositive();
    assertThat(weir.lastQuery().orElseThrow().peakMemoryBytes()).isLessThanOrEqualTo(192L << 20);
    assertThat(
            JavaSparkContext.fromSparkContext(SPARK.sparkContext())
                .parallelize(List.of(1, 2, 3, 4), 4)
                .map(_ -> SparkEnv.get().memoryManager().offHeapStorageMemoryUsed())
                .collect())
        .contains(192L << 20);
  }

  @Test
  void codeThatCannotBeSentIsRefusedBeforeAnyJob() {
    weir.udf().register("twice", LongUnaryOperator.class, x -> 2 * x);
    try (Events events = new Events()) {
      assertThatThrownBy(() -> weir.sql("SELECT twice(max(id)) FROM range(9000000)").first())
          .hasMessageContaining("The function `twice` cannot run on a cluster");
      assertThat(events.soFar().starts).isEmpty();
    }
  }

  @Test
  void theJarHasNoClassOfSparks() throws IOException, URISyntaxException {
    Set<String> ours =
        classes(
            Path.of(WeirSpark.class.getProtectionDomain().getCodeSource().getLocation().toURI()));
    assertThat(ours).contains("dev/weir/Weir.class");
    try (Stream<Path> jars = Files.list(Path.of(System.getenv("SPARK_HOME"), "jars"))) {
      for (Path jar : jars.toList()) {
        assertThat(classes(jar).stream().filter(ours::contains)).as(jar.toString()).isEmpty();
      }
    }
  }

  private static Set<String> classes(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return new HashSet<>(
          zip.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class")).toList());
    }
  }

  @Test
  void everyProcessListensOnLoopbackOnly() throws IOException {
    Application.awaitBothExecutors();
    Ports.assertLoopbackOnly();
  }
}
