package dev.weir;

import static dev.weir.functions.col;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writing and reading {@code key=value} folders, and globs. */
class FoldersTest extends OutputFixture {
  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv", "json"})
  void everyValueComesBackAsWrittenAndAFilterFindsIt(String format) throws Exception {
    List<String> values =
        Arrays.asList(
            "NULL",
            null,
            "",
            "a/b",
            "x=y",
            "50%",
            "%2F",
            "..",
            "../../up",
            "__HIVE_DEFAULT_PARTITION__",
            "a+b c",
            "\\$1",
            "*",
            "tab\t");
    DataFrame rows =
        weir.createDataFrame(
            IntStream.range(0, values.size())
                .mapToObj(id -> RowFactory.create(id, values.get(id)))
                .toList(),
            "id INT, k STRING");
    rows.write().partitionBy("k").format(format).save(path("out"));
    assertThat(files())
        .hasSameSizeAs(values)
        .allMatch(file -> file.getParent().getParent().equals(folder.resolve("out")));
    DataFrame back = weir.read().load(path("out"));
    assertThat(rows(back.orderBy("id"))).isEqualTo(rows(rows));
    for (String value : values) {
      assertThat(rows(back.filter(col("k").eqNullSafe(value)).select("id")))
          .containsExactly("[" + values.indexOf(value) + "]");
    }
    assertThat(duck("SELECT id, k FROM '" + path("out") + "/*/*." + format + "' ORDER BY id"))
        .isEqualTo(rows(rows));
  }

  @Test
  void keysGetTypesThatLoseNothing() {
    DataFrame rows =
        weir.sql(
            "SELECT 1 AS v, 7 AS _i, 5000000000 AS l, DATE '2024-01-31' AS d, TIMESTAMP '2024-01-31 01:02:03.5' AS t, 1.5D AS f, true AS b, '007' AS `s/`");
    rows.write().partitionBy("_i", "l", "d", "t", "f", "b", "s/").parquet(path("out"));
    DataFrame back = weir.read().parquet(path("out"));
    assertThat(back.schema().simpleString()).isEqualTo(rows.schema().simpleString());
    assertThat(back.first()).isEqualTo(rows.first());
    assertThat(weir.read().schema("_i STRING, v BIGINT").parquet(path("out")).first())
        .isEqualTo(RowFactory.create("7", 1L));
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv"})
  void filesThatAFilterRulesOutAreNotOpened(String format) throws Exception {
    duck(
        "COPY (SELECT range AS id, range %% 3 AS a, 'x' || range %% 2 AS b FROM range(60)) TO '%s' (FORMAT %s, PARTITION_BY (a, b), WRITE_PARTITION_COLUMNS)"
            .formatted(path("out"), format));
    DataFrame all = weir.read().load(path("out"));
    assertThat(all.columns()).containsExactly("id", "a", "b");
    assertThat(all.filter("id % 3 = a AND (a = 1 OR id < 3)").count()).isEqualTo(22);
    assertThat(all.filter("id % 3 > 0 AND 2 / a = 1").count()).isEqualTo(20);
    assertThat(rows(weir.read().load(path("out") + "/a=[12]/*1/*").select("a", "b").distinct()))
        .containsExactlyInAnyOrder("[1,x1]", "[2,x1]");
    assertThat(weir.read().load(path("out") + "/**/*." + format).count()).isEqualTo(60);
    assertThat(weir.read().load(path("out") + "/**").count()).isEqualTo(60);
    assertFails(
        ErrorCode.FILE_NOT_FOUND, () -> weir.read().load(path("out") + "/*.nothing"), "*.nothing");
    for (Path file : files()) {
      if (!file.toString().contains("a=1")) {
        Files.delete(file);
      }
    }
    assertThat(rows(all.filter("a IN (1, 5) AND b LIKE '%0' AND id > 50").select("b", "id")))
        .containsExactlyInAnyOrder("[x0,52]", "[x0,58]");
  }

  @Test
  void anOverwriteReplacesOnlyItsPartitionsUnlessToldOtherwise() {
    weir.sql("VALUES (1, 1), (2, 2)").write().partitionBy("col2").csv(path("out"));
    DataFrameWriter writer =
        weir.sql("VALUES (20, 2), (30, 3)").write().mode("overwrite").partitionBy("col2");
    writer.csv(path("out"));
    assertThat(rows(weir.read().csv(path("out")))).containsExactly("[1,1]", "[20,2]", "[30,3]");
    writer.option("partitionOverwriteMode", "static").csv(path("out"));
    assertThat(rows(weir.read().schema("col2 STRING, n INT").csv(path("out"))))
        .containsExactly("[2,20]", "[3,30]");
    assertFails(
        ErrorCode.OUTPUT_EXISTS,
        () -> weir.range(1).write().mode("append").csv(path("out")),
        "partitioning");
  }

  @Test
  void manyValuesNeedLittleMemoryAndTooManyPublishNothing() throws SQLException, IOException {
    try (Weir small = Weir.builder().memory("16m").threads(2).open()) {
      DataFrameWriter writer =
          small
              .range(600_000)
              .selectExpr("-id AS n", "id % 300 AS k")
              .write()
              .partitionBy("k")
              .sortBy("n");
      assertFails(
          ErrorCode.LIMIT_EXCEEDED,
          () -> writer.option("maxFolders", 10).parquet(path("out")),
          "`maxFolders`");
      assertThat(folder).isEmptyDirectory();
      writer.option("maxFolders", 300).parquet(path("out"));
    }
    assertThat(files()).hasSize(300);
    assertThat(
            duck(
                "SELECT count(*) FROM read_parquet('"
                    + path("out")
                    + "/*/*', file_row_number = true) WHERE -n = 599700 + k - 300 * file_row_number"))
        .containsExactly("[600000]");
  }

  @Test
  void filesUnderDifferentKeysAreRefused() {
    weir.range(1).write().csv(path("out/a=1"));
    weir.range(1).write().csv(path("out/b=1"));
    assertFails(ErrorCode.MALFORMED_FILE, () -> weir.read().csv(path("out")), "[a]", "[b]");
  }
}
