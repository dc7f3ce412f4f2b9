package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.ErrorCode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Spark's jobs say of the files that they write, and of those that they pick to read. */
class WritingOptionsTest extends EngineFixture {
  @TempDir Path folder;

  private String csv(Object... options) {
    DataFrameWriter writer =
        weir.sql("SELECT 1 AS n, ' é\\'\"\\\\ ' AS `a\"`, '' AS e, string(NULL) AS z, 1.5 AS d")
            .write()
            .format("csv");
    for (int at = 0; at < options.length; at += 2) {
      writer.option((String) options[at], options[at + 1].toString());
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    writer.option("encoding", "ISO-8859-1").save(out);
    return out.toString(java.nio.charset.StandardCharsets.ISO_8859_1);
  }

  @Test
  void csvIsQuotedAsAsked() {
    assertThat(csv()).isEqualTo("n,\"a\"\"\",e,z,d\n1,\" é'\"\"\\ \",\"\",,1.5\n");
    assertThat(csv("header", false, "quoteAll", true, "escape", "\\", "lineSep", "\r\n"))
        .isEqualTo("\"1\",\" é'\\\"\\\\ \",\"\",\"\",\"1.5\"\r\n");
    assertThat(
            csv("header", false, "quote", "'", "emptyValue", "-", "ignoreLeadingWhiteSpace", true))
        .isEqualTo("1,'é''\"\\ ',-,,1.5\n");
    assertThat(csv("quote", "")).isEqualTo("n,a\",e,z,d\n1, é'\"\\ ,,,1.5\n");
  }

  @Test
  void whatCouldNotBeReadBackIsRefused() {
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        "no `quote`",
        () -> weir.sql("SELECT 'a,b' AS t").write().option("quote", "").csv(folder + "/a"));
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        "US-ASCII lacks",
        () ->
            weir.sql("SELECT 'é' AS t").write().option("encoding", "US-ASCII").csv(folder + "/b"));
    assertThat(folder).isEmptyDirectory();
  }

  private List<Path> written(DataFrameWriter writer) throws IOException {
    writer.mode("overwrite").option("partitionOverwriteMode", "static").parquet(folder + "/t");
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.toString().endsWith(".parquet")).sorted().toList();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aNumberOfPartitionsBeforeAWriteIsThatOfTheFiles(boolean harsh) throws IOException {
    if (harsh) {
      beHarsh();
    }
    DataFrame rows = weir.range(harsh ? 300 : 400_000).selectExpr("id", "id % 2 AS k");
    assertThat(written(rows.write())).hasSize(1);
    assertThat(written(rows.repartition(5).write())).hasSize(5);
    assertThat(written(rows.repartition(70).withColumn("x", functions.lit(1)).write())).hasSize(70);
    assertThat(written(rows.repartition(9).coalesce(3).write())).hasSize(3);
    assertThat(written(rows.coalesce(1).write())).hasSize(1);
    assertThat(written(rows.repartition(3, "id").write().partitionBy("k"))).hasSize(6);
    assertThat(weir.read().parquet(folder + "/t").except(rows).count() + rows.count())
        .isEqualTo(weir.read().parquet(folder + "/t").count());
    List<Path> ranges =
        written(rows.repartitionByRange(4, "id").sortWithinPartitions("id").write());
    assertThat(ranges).hasSize(4);
    assertThat(
            ranges.stream()
                .flatMap(file ->
                    weir
                        .read()
                        .parquet(file.toString())
                        .select("id")
                        .as(Encoders.LONG())
                        .collectAsList()
                        .stream())
                .toList())
        .isSorted();
  }

  @Test
  void aBasePathKeepsTheKeysOfTheFoldersThatAreNamed() {
    weir.range(6).selectExpr("id", "id % 3 AS k").write().partitionBy("k").csv(folder + "/t");
    assertThat(sorted(weir.read().option("basePath", folder + "/t").csv(folder + "/t/k=1")))
        .containsExactly("[1,1]", "[4,1]");
    assertThat(
            weir.read()
                .option("recursiveFileLookup", true)
                .option("pathGlobFilter", "*.csv")
                .option("path", folder + "/t")
                .load()
                .columns())
        .containsExactly("id");
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        "not under",
        () -> weir.read().option("basePath", folder + "/other").csv(folder + "/t"));
  }
}
