package dev.weir;

import static dev.weir.errors.ErrorCode.ACCESS_DENIED;
import static dev.weir.errors.ErrorCode.OUTPUT_EXISTS;
import static dev.weir.errors.ErrorCode.UNSUPPORTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Paths that are not what they may seem: URIs, and the tables of other systems. */
class DestinationsTest extends OutputFixture {
  @ParameterizedTest
  @CsvSource({
    "_delta_log/00000000000000000000.json, Delta",
    "metadata/v1.metadata.json, Iceberg",
    "metadata/00003-4f1c.metadata.json, Iceberg",
    ".hoodie/hoodie.properties, Hudi",
    "_spark_metadata/0, streaming sink"
  })
  void anotherSystemsTableIsNeverPlainFiles(String log, String name) throws IOException {
    DataFrame rows = weir.range(4).selectExpr("id", "1 AS k");
    rows.write().partitionBy("k").option("maxRecordsPerFile", 2).parquet(path("lake/t/data"));
    Files.createDirectories(folder.resolve("lake/t/" + log).getParent());
    Files.writeString(folder.resolve("lake/t/" + log), "{}");
    Files.createSymbolicLink(folder.resolve("link"), folder.resolve("lake/t/data"));
    List<Path> before = files();

    for (String path : List.of("lake", "lake/t", "lake/t/data", "lake/t/data/k=1", "link")) {
      assertFails(UNSUPPORTED, () -> weir.read().parquet(path(path)), name);
      assertFails(UNSUPPORTED, () -> weir.read().parquet(path(path) + "/**/*.parquet"), name);
      assertFails(UNSUPPORTED, () -> weir.compact(path(path)), name);
      for (String mode : List.of("append", "overwrite")) {
        assertThatThrownBy(() -> rows.write().mode(mode).parquet(path(path)))
            .hasMessageContaining(name);
      }
    }
    assertFails(UNSUPPORTED, () -> weir.read().parquet(path("lake/*/*/*/*.parquet")), name);
    assertFails(OUTPUT_EXISTS, () -> rows.write().parquet(path("lake/t/new/folder")), name);
    assertFails(
        OUTPUT_EXISTS,
        () ->
            rows.write()
                .mode("overwrite")
                .option("singleFile", true)
                .parquet(before.getLast().toString()),
        name);
    assertThat(files()).isEqualTo(before);

    rows.write().csv(path("lake/plain"));
    assertThat(weir.read().csv(path("lake") + "/**/*.csv").count()).isEqualTo(4);
  }

  @Test
  void aFolderThatIsMerelyCalledMetadataIsPlain() {
    weir.range(2).write().json(path("t/metadata"));
    assertThat(weir.read().json(path("t")).count()).isEqualTo(2);
  }

  @Test
  void aFileUriIsALocalPathEverywhere() {
    String root = folder.toUri().toString();
    weir.range(2).write().option("maxRecordsPerFile", 1).parquet(root + "a%20b+c");
    assertThat(folder.resolve("a b+c")).isDirectory();
    assertThat(weir.compact(root.replace("file://", "FILE:") + "a b+c")).isEqualTo(2);
    assertThat(weir.read().load(root.replace("//", "//localhost") + "a*/*.parquet").count())
        .isEqualTo(2);

    try (Weir confined =
        Weir.builder()
            .memory("32m")
            .config("files.roots", root + "x" + File.pathSeparator + root + "in")
            .open()) {
      confined.sql("INSERT OVERWRITE DIRECTORY '" + root + "in/out' USING csv SELECT 7 AS n");
      assertThat(
              rows(confined.sql("SELECT * FROM csv.`" + root + "in/out`").selectExpr("count(*)")))
          .containsExactly("[1]");
      assertFails(
          ACCESS_DENIED,
          () -> confined.sql("SELECT * FROM parquet.`" + root + "in/%2E%2E/a b+c`"),
          "files.roots");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "s3a://bucket/out",
        "hdfs:/out",
        "jdbc:x://y",
        "file://elsewhere/out",
        " gs://b/o"
      })
  void anyOtherSchemeIsRefused(String uri) {
    assertFails(UNSUPPORTED, () -> weir.range(1).write().parquet(uri), uri);
    assertFails(UNSUPPORTED, () -> weir.read().parquet(uri), uri);
    assertFails(UNSUPPORTED, () -> weir.compact(uri), uri);
    assertFails(
        UNSUPPORTED,
        () -> weir.sql("INSERT OVERWRITE DIRECTORY '" + uri + "' USING csv SELECT 1"),
        uri);
  }

  @Test
  void rootsAreLocalAndHoldTheWholeOfATableThatIsWritten() {
    assertThatThrownBy(() -> Weir.builder().config("files.roots", "hdfs://host/folder").open())
        .hasMessageContaining("local path");
    try (Weir confined =
        Weir.builder().memory("32m").config("files.roots", path("user=a")).open()) {
      String insert =
          "INSERT OVERWRITE DIRECTORY '" + folder.toUri() + "user=a/%s' USING csv SELECT 1";
      assertFails(ACCESS_DENIED, () -> confined.sql(insert.replace("%s", "day=1")), "files.roots");
      confined.sql(insert.replace("%s", "t/day=1"));
    }
    assertThat(folder.toFile().list()).containsExactly("user=a");
  }

  @ParameterizedTest
  @ValueSource(strings = {"append", "overwrite"})
  void aPartitionMustBeLikeTheRestOfItsTable(String mode) throws IOException {
    weir.sql("SELECT 1 AS id, 1 AS k").write().partitionBy("k").parquet(path("t"));
    List<Path> before = files();
    DataFrame row = weir.sql("SELECT 2 AS id, 3 AS j");
    assertFails(OUTPUT_EXISTS, () -> row.write().mode(mode).csv(path("t/k=2")), "another format");
    assertFails(
        OUTPUT_EXISTS,
        () -> row.write().mode(mode).partitionBy("j").parquet(path("t/k=2")),
        "partitioning");
    for (String path : List.of("t/k=2/j=3", "t/k=1/j=3", "t/j=3")) {
      assertFails(OUTPUT_EXISTS, () -> row.write().mode(mode).parquet(path(path)), "partitioning");
    }
    assertThat(files()).isEqualTo(before);
    row.write().mode(mode).parquet(path("t/k=2"));
    assertThat(weir.read().parquet(path("t")).count()).isEqualTo(2);
  }

  @Test
  void siblingsKeepTheTypesOfTheirOwnKeys() {
    weir.sql("SELECT 1 AS id, 1 AS k").write().partitionBy("k").parquet(path("x/run=1"));
    weir.sql("SELECT 2 AS id, '7' AS k").write().partitionBy("k").parquet(path("x/run=2"));
    assertThat(List.of("x/run=1", "x/run=2", "x"))
        .map(name -> weir.read().parquet(path(name)).selectExpr("typeof(k)").first().getString(0))
        .containsExactly("int", "string", "string");
  }

  @ParameterizedTest
  @CsvSource({"9.5 10.0 1e-05, 10.0", "9 10 10.0, 10.0", "9 10 -inf, 10.0", "9 10 007, 9"})
  void numbersInAnySpellingAreNumericKeys(String keys, String greatest) {
    Stream.of(keys.split(" ")).forEach(key -> weir.range(1).write().parquet(path("t/k=" + key)));
    assertThat(rows(weir.read().parquet(path("t")).selectExpr("max(k)")))
        .containsExactly("[" + greatest + "]");
  }

  @Test
  void rewritesOfASingleFileThatFinishTogetherLoseNoUpdate() {
    weir.range(1).write().option("singleFile", true).csv(path("n.csv"));
    int landed = 0;
    for (int round = 0; round < 40; round++) {
      Phaser together = new Phaser(2);
      List<CompletableFuture<Integer>> writes =
          Stream.generate(() ->
                  CompletableFuture.supplyAsync(
                      () -> increment(together), task -> new Thread(task).start()))
              .limit(2)
              .toList();
      landed += writes.stream().mapToInt(CompletableFuture::join).sum();
    }
    assertThat(rows(weir.read().csv(path("n.csv")))).containsExactly("[" + landed + "]");
  }

  private int increment(Phaser together) {
    DataFrame next = weir.read().csv(path("n.csv")).selectExpr("id + 1 AS id");
    together.arriveAndAwaitAdvance();
    try {
      next.write().mode("overwrite").option("singleFile", true).csv(path("n.csv"));
      return 1;
    } catch (WeirException e) {
      assertThat(e.code()).isIn(ErrorCode.WRITE_CONFLICT, ErrorCode.IO_FAILED);
      return 0;
    }
  }
}
