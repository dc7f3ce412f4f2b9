package dev.weir.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weir.DataFrameWriter;
import dev.weir.Weir;
import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.files.TableLock;
import dev.weir.formats.objects.ObjectStore;
import dev.weir.testing.FaultyProxy.Fault;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Plain folders. */
class S3WriteTest {
  private static final String TOTAL = "SELECT count(*), sum(id) FROM parquet.`@t`";

  @RegisterExtension final Bucket bucket = new Bucket();

  private void write(String mode, long from, long to) {
    bucket
        .weir
        .range(from, to)
        .selectExpr("id", "id % 2 AS k")
        .write()
        .mode(mode)
        .partitionBy("k")
        .parquet(bucket.uri("t"));
  }

  @Test
  void theModesAreThoseOfLocalFolders() {
    write("error", 0, 10);
    assertThatThrownBy(() -> write("error", 0, 5))
        .isInstanceOf(WeirException.class)
        .hasMessageContaining("exists");
    write("ignore", 0, 5);
    write("append", 10, 20);
    assertThat(bucket.sql(TOTAL)).isEqualTo("[20,190]");
    bucket
        .weir
        .sql("SELECT 100L AS id, 0L AS k")
        .write()
        .mode("overwrite")
        .option("partitionOverwriteMode", "dynamic")
        .partitionBy("k")
        .parquet(bucket.uri("t"));
    assertThat(bucket.sql(TOTAL)).isEqualTo("[11,200]");
    bucket
        .weir
        .read()
        .parquet(bucket.uri("t"))
        .where("id > 18")
        .write()
        .mode("overwrite")
        .parquet(bucket.uri("t"));
    assertThat(bucket.sql(TOTAL)).isEqualTo("[2,119]");
    assertThat(bucket.keys("")).allMatch(key -> key.matches("t/(part-.*parquet|.weir_journal)"));
  }

  @Tag("sweep")
  @Test
  void aLargeFileGoesUpInPartsBeforeAnythingIsSeen() {
    List<String> steps = Collections.synchronizedList(new ArrayList<>());
    bucket.server.proxy.faults =
        request -> {
          if (request.key().endsWith(".csv") && request.has("uploadId")) {
            steps.add(request.method());
          }
          return Fault.NONE;
        };
    bucket
        .weir
        .sql("SELECT id, repeat('x', 200) AS text FROM range(200000)")
        .coalesce(1)
        .write()
        .csv(bucket.uri("t"));
    assertThat(steps).containsExactly("PUT", "PUT", "PUT", "POST");
    assertThat(bucket.sql("SELECT count(*), sum(id), sum(length(text)) FROM csv.`@t`"))
        .isEqualTo("[200000,19999900000,40000000]");
  }

  @Test
  void aQueryThatFailsLeavesNothing() {
    assertThatThrownBy(() ->
            bucket
                .weir
                .sql("SELECT 1 / (id - 99999) AS n FROM range(100000)")
                .write()
                .parquet(bucket.uri("t")))
        .isInstanceOf(WeirException.class);
    assertThat(bucket.keys("")).isEmpty();
  }

  /**
   * Spoils each request of a write in turn. A lock that may not be deleted is for its owner to
   * remove.
   */
  @Tag("sweep")
  @ParameterizedTest
  @CsvSource({"append,REPLY_LOST", "overwrite,REPLY_LOST", "append,DENIED", "overwrite,DENIED"})
  void aFaultAtAnyStepNeitherLosesNorDoublesRows(String mode, Fault fault) {
    String after = mode.equals("append") ? "[8,28]" : "[4,22]";
    write("overwrite", 0, 4);
    for (int step = 1; ; step++) {
      AtomicInteger count = new AtomicInteger();
      int spoiled = step;
      bucket.server.proxy.faults =
          request ->
              !request.method().matches("GET|HEAD")
                      && !(fault == Fault.DENIED
                          && request.method().equals("DELETE")
                          && request.key().endsWith(TableLock.FILE_NAME))
                      && count.incrementAndGet() == spoiled
                  ? fault
                  : Fault.NONE;
      Throwable failure = catchThrowable(() -> write(mode, 4, 8));
      bucket.heal();
      assertThat(failure)
          .as("step %d", step)
          .matches(thrown ->
              thrown == null || (thrown instanceof WeirException && fault == Fault.DENIED));
      assertThat(bucket.sql(TOTAL))
          .as("step %d, after %s", step, failure)
          .isEqualTo(failure == null ? after : "[4,6]");
      if (count.get() < step) {
        assertThat(step).isGreaterThan(6);
        return;
      }
      write("overwrite", 0, 4);
    }
  }

  @Test
  @Tag("sweep")
  void appendsOfSeveralEnginesAllArrive() {
    write("error", 0, 1);
    IntStream.range(1, 5)
        .parallel()
        .forEach(at -> {
          try (Weir other = bucket.builder().open()) {
            other
                .sql("SELECT " + at + "L AS id, 0L AS k")
                .write()
                .mode("append")
                .partitionBy("k")
                .parquet(bucket.uri("t"));
          }
        });
    assertThat(bucket.sql(TOTAL)).isEqualTo("[5,10]");
  }

  @Test
  void aStoreWithNoConditionsTakesPlainFolders() {
    bucket.server.conditional = false;
    write("error", 0, 4);
    write("append", 4, 8);
    assertThat(bucket.sql(TOTAL)).isEqualTo("[8,28]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "delta", "single"})
  void cancellingStopsAnUpload(String kind) {
    DataFrameWriter writer = bucket.weir.range(10).write();
    if (kind.equals("single")) {
      writer.option("singleFile", true);
    } else {
      writer.format(kind);
    }
    bucket.server.proxy.faults =
        request -> {
          if (request.has("partNumber")) {
            bucket.weir.cancelAll();
          }
          return Fault.NONE;
        };
    assertThat(Bucket.codeOf(() -> writer.save(bucket.uri("t")))).isEqualTo(ErrorCode.CANCELLED);
    assertThat(bucket.keys("")).isEmpty();
  }

  /** Interrupts the writer at each request that changes something. */
  @Tag("sweep")
  @ParameterizedTest
  @ValueSource(strings = {"parquet", "delta"})
  void anInterruptedInsertIsMadeOnlyIfItReturns(String format) {
    bucket.sql("CREATE TABLE t USING " + format + " LOCATION '@t' AS SELECT 1 AS n");
    Thread writer = Thread.currentThread();
    int rows = 1;
    for (int step = 1; step <= 9; step++) {
      AtomicInteger left = new AtomicInteger(step);
      bucket.server.proxy.faults =
          request -> {
            if (!request.method().matches("GET|HEAD") && left.decrementAndGet() == 0) {
              writer.interrupt();
            }
            return Fault.NONE;
          };
      Throwable failure = catchThrowable(() -> bucket.weir.sql("INSERT INTO t VALUES (1)"));
      Thread.interrupted();
      bucket.heal();
      rows += failure == null ? 1 : 0;
      assertThat(bucket.sql("SELECT count(*) FROM t"))
          .as("step %d, after %s", step, failure)
          .isEqualTo("[" + rows + "]");
    }
  }

  @Test
  void aLostReplyLeavesAnotherWritersUploadAlone() throws IOException {
    Settings settings = Settings.DEFAULTS;
    for (Map.Entry<String, String> each : bucket.server.settings().entrySet()) {
      settings = settings.with(each.getKey(), each.getValue());
    }
    try (ObjectStore store = new S3Provider().open(bucket.name, settings)) {
      ObjectStore.Upload other = store.upload("one.csv", false);
      bucket.spoil(
          1, Fault.DROPPED, request -> request.method().equals("POST") && request.has("uploads"));
      bucket.weir.range(3).write().option("singleFile", true).csv(bucket.uri("one.csv"));
      assertThat(bucket.server.openUploads(bucket.name)).isOne();
      other.abort();
    }
  }

  @Test
  @Tag("sweep")
  void httpsToAnHttpStoreIsExplained() {
    String endpoint = "https://127.0.0.1:" + bucket.server.port();
    try (Weir other = bucket.builder().config("s3.endpoint", endpoint).open()) {
      assertThatThrownBy(() -> bucket.sql(other, TOTAL)).hasMessageContaining("http://");
    }
  }
}
