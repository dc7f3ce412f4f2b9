package dev.weir;

import static dev.weir.errors.ErrorCode.ACCESS_DENIED;
import static dev.weir.errors.ErrorCode.AMBIGUOUS_COLUMN;
import static dev.weir.errors.ErrorCode.DIVIDE_BY_ZERO;
import static dev.weir.errors.ErrorCode.INVALID_ARGUMENT;
import static dev.weir.errors.ErrorCode.OUTPUT_EXISTS;
import static dev.weir.errors.ErrorCode.UNKNOWN_COLUMN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Faults;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class WriteModesTest extends OutputFixture {
  private List<String> written() {
    return rows(weir.read().load(path("out")).orderBy("id"));
  }

  @Test
  void modesAreSparks() {
    weir.range(1).write().parquet(path("out"));
    assertFails(
        OUTPUT_EXISTS, () -> weir.range(1).write().parquet(path("out")), "out", "`overwrite`");
    weir.range(5).write().mode(SaveMode.Ignore).parquet(path("out"));
    weir.range(1, 2).write().mode("append").parquet(path("out"));
    weir.range(2, 4).write().mode("append").option("maxRecordsPerFile", 1).parquet(path("out"));
    assertThat(written()).containsExactly("[0]", "[1]", "[2]", "[3]");
    weir.read().parquet(path("out")).filter("id > 2").write().mode("Overwrite").csv(path("out"));
    assertThat(written()).containsExactly("[3]");
    weir.range(0).write().mode("overwrite").parquet(path("out"));
    assertThat(written()).isEmpty();
    assertThat(folder.toFile().list()).containsExactly("out");
  }

  @Test
  void nothingButDataIsEverReplaced() throws IOException {
    weir.range(1).write().parquet(path("out"));
    assertFails(
        OUTPUT_EXISTS,
        () -> weir.range(1).write().mode("append").csv(path("out")),
        "another format");
    assertFails(
        OUTPUT_EXISTS,
        () -> weir.range(1).write().mode("overwrite").option("singleFile", true).csv(path("out")),
        "not a plain file");
    Path notes = Files.writeString(folder.resolve("out/notes.txt"), "mine");
    assertFails(
        OUTPUT_EXISTS,
        () -> weir.range(1).write().mode("overwrite").parquet(path("out")),
        "notes.txt");
    assertFails(
        OUTPUT_EXISTS,
        () -> weir.range(1).write().mode("overwrite").parquet(notes.toString()),
        "not a folder");
    assertThat(files()).hasSize(2);
  }

  @Test
  void mistakesAreRefusedBeforeAnythingIsWritten() {
    DataFrame rows = weir.range(1);
    assertFails(INVALID_ARGUMENT, () -> rows.write().mode("overwite"), "`overwrite`");
    assertFails(INVALID_ARGUMENT, () -> rows.write().format("parqet"), "`parquet`");
    assertFails(
        INVALID_ARGUMENT, () -> rows.write().option("heder", true).csv(path("out")), "`header`");
    assertFails(UNKNOWN_COLUMN, () -> rows.write().partitionBy("di"), "`di`");
    assertFails(
        AMBIGUOUS_COLUMN, () -> rows.select("id", "id").write().parquet(path("out")), "`id`");
    assertFails(
        DIVIDE_BY_ZERO,
        () -> weir.range(400_000).selectExpr("1 / (399999 - id)").write().csv(path("out")),
        "zero");
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv"})
  void filesComeNearTheirTargetWhateverThePartitions(String format) throws IOException {
    weir.range(400_000)
        .selectExpr("xxhash64(id) AS id")
        .repartition(500)
        .write()
        .format(format)
        .option("targetFileSize", "512k")
        .save(path("out"));
    assertThat(files().subList(0, files().size() - 1))
        .hasSizeGreaterThan(3)
        .allSatisfy(file -> assertThat(Files.size(file)).isBetween(512L << 10, 700L << 10));
    assertThat(weir.read().load(path("out")).distinct().count()).isEqualTo(400_000);
  }

  @Test
  void sortedRowsStaySortedThroughFilesOfAGivenLength() throws IOException {
    DataFrame sorted =
        weir.range(300_001).selectExpr("xxhash64(id) AS id").orderBy(functions.desc("id"));
    sorted.write().option("targetFileSize", "256k").parquet(path("sorted"));
    assertThat(weir.read().parquet(path("sorted")).collectAsList().equals(sorted.collectAsList()))
        .isTrue();
    sorted.write().sortBy("id").option("maxRecordsPerFile", 100_000).parquet(path("out"));
    assertThat(files().subList(0, 4))
        .map(file -> weir.read().parquet(file.toString()).count())
        .containsExactly(100_000L, 100_000L, 100_000L, 1L);
    assertThat(rows(weir.read().parquet(path("out"))).equals(written())).isTrue();
  }

  @ParameterizedTest
  @EnumSource(names = {"ALLOCATE", "WRITE", "CANCELLATION_CHECK"})
  void aFailureAtAnyStepLeavesTheOldOrTheNewRows(Faults.Point point) throws IOException {
    AtomicInteger left = new AtomicInteger();
    Faults faults =
        reached -> {
          if (reached == point && left.decrementAndGet() == 0) {
            throw new WeirException(ErrorCode.IO_FAILED, "Injected.");
          }
        };
    try (Weir failing = Weir.builder().memory("64m").threads(1).faults(faults).open()) {
      DataFrame fresh = failing.range(2, 4).selectExpr("id", "id AS k");
      for (int step = 1; left.get() <= 0; step++) {
        weir.range(3)
            .selectExpr("-id AS id", "id AS k")
            .write()
            .mode("overwrite")
            .option("partitionOverwriteMode", "static")
            .partitionBy("k")
            .parquet(path("out"));
        left.set(step);
        try {
          fresh.write().mode("overwrite").partitionBy("k").parquet(path("out"));
        } catch (WeirException e) {
          assertThat(e).hasMessageContaining("Injected");
        }
        assertThat(written().toString())
            .isIn("[[-2,2], [-1,1], [0,0]]", "[[-1,1], [0,0], [2,2], [3,3]]");
        assertThat(folder.toFile().list()).containsExactly("out");
      }
    }
  }

  @Test
  void sqlWritesAndReadsWithOptionsWithinItsRoots() {
    try (Weir confined = Weir.builder().memory("64m").config("files.roots", path("root")).open()) {
      String out = path("root/out").replace("\\", "/");
      confined.sql(
          "INSERT OVERWRITE DIRECTORY '"
              + out
              + "' USING csv OPTIONS (header false, sep = ':') SELECT 1, '007'");
      confined.sql(
          "CREATE TEMP VIEW t (a BIGINT, b STRING) USING csv OPTIONS (path '"
              + out
              + "', header false, 'sep' ':')");
      assertThat(rows(confined.table("t"))).containsExactly("[1,007]");
      assertFails(
          ACCESS_DENIED,
          () -> confined.sql("INSERT OVERWRITE DIRECTORY '" + out + "/../../x' USING csv SELECT 1"),
          "files.roots");
      assertFails(
          ACCESS_DENIED,
          () -> confined.sql("CREATE TEMP VIEW u USING csv OPTIONS (path '" + out + "/../../*')"),
          "files.roots");
    }
  }
}
