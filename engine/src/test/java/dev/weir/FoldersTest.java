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
import org.junit.jupiter.params.provider.CsvSource;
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
            "%5F_WEIR_EMPTY_STRING_",
            "a._COPYING_",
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
        .map(row -> row.replace("__WEIR_EMPTY_STRING__", ""))
        .isEqualTo(rows(rows));
    assertThat(folder.resolve("out/k=")).as("Spark would refuse the table").doesNotExist();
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
        .hasToString("[7,1,5000000000,2024-01-31,2024-01-31 01:02:03.5,1.5,true,007]");
    assertThat(
            weir.read()
                .schema("_i STRING, v BIGINT")
                .parquet(path("out"))
                .select("_i", "v")
                .first())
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
    weir.range(1).write().option("singleFile", true).csv(path("out/b=1/other.csv"));
    assertFails(ErrorCode.MALFORMED_FILE, () -> weir.read().csv(path("out")), "[a]", "[b]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "'Acme Inc.' | Acme Inc%2E | Acme%20Inc. | Acme Inc",
        "'C++' | C++ | C%2B%2B | C  x",
        "'New York' | New%20York | New York | New+York",
        "'1' | 1 | %31 | 01",
        "1 | 01 | 1.0 | 10",
        "1.5BD | 1.50 | 1.500 | 1.55",
        "1E10D | 10000000000.0 | 1e%2B10 | 1.0",
        "true | TRUE | True | false",
        "TIMESTAMP '2024-01-01 01:02:03.5' | 2024-01-01%2001%3A02%3A03.5%2B00 | 2024-01-01 01%3A02%3A03.500 | 2024-01-01 01%3A02%3A03"
      })
  void anOverwriteReplacesEverySpellingOfItsValues(
      String value, String one, String another, String different) throws IOException {
    for (String spelling : List.of(one, another, different)) {
      Path partition = Files.createDirectories(folder.resolve("out/k=" + spelling));
      Files.writeString(
          partition.resolve("data_0.csv"),
          "v\n" + (spelling.equals(different) ? "kept" : "old") + "\n");
    }
    weir.sql("SELECT 'new' AS v, " + value + " AS k")
        .write()
        .mode("overwrite")
        .partitionBy("k")
        .csv(path("out"));
    assertThat(rows(weir.read().csv(path("out")).select("v")))
        .containsExactlyInAnyOrder("[new]", "[kept]");
  }

  @Test
  void anAppendJoinsTheFolderThatItsValueHas() throws IOException {
    Files.writeString(
        Files.createDirectories(folder.resolve("out/m=01")).resolve("a.csv"), "id\n7\n");
    weir.sql("SELECT 8 AS id, 1 AS m").write().mode("append").partitionBy("m").csv(path("out"));
    assertThat(sorted(weir.read().csv(path("out")))).containsExactly("[7,01]", "[8,01]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CAST(9.5 AS DECIMAL(10, 2))",
        "'1'",
        "'true'",
        "'2024-01-31'",
        "1L",
        "1Y",
        "0.1F",
        "1D",
        "TIMESTAMP_NTZ '2024-01-31 00:00:00'",
        "CAST(NULL AS DATE)",
        "'__WEIR_EMPTY_STRING__'"
      })
  void keysKeepTheTypesThatTheyWereWrittenWith(String value) {
    DataFrame rows = weir.sql("SELECT 1 AS v, " + value + " AS k");
    rows.write().partitionBy("k").parquet(path("out"));
    rows.write().mode("append").partitionBy("k").parquet(path("out"));
    weir.compact(path("out"));
    rows.write().partitionBy("k").parquet(path("deep/day=1"));
    for (String path : List.of(path("out"), path("out") + "/*/*", path("deep/day=1"))) {
      assertThat(weir.read().parquet(path).schema().simpleString())
          .isEqualTo(rows.schema().simpleString());
      assertThat(weir.read().parquet(path).first()).isEqualTo(rows.first());
    }
  }

  @Test
  void keysOfSeveralTypesLoseNothing() {
    for (String value : List.of("1", "5000000000", "'007'")) {
      weir.sql("SELECT 1 AS v, " + value + " AS k")
          .write()
          .mode("append")
          .partitionBy("k")
          .csv(path("out"));
    }
    assertThat(sorted(weir.read().csv(path("out")).select("k")))
        .containsExactlyInAnyOrder("[1]", "[5000000000]", "[007]");
  }

  @Test
  void numbersWithNoRecordedTypeAreNumbers() {
    String rates = "src/test/resources/rates";
    assertThat(rows(weir.read().parquet(rates).selectExpr("max(rate)")))
        .containsExactly("[100.25]");
    weir.range(1).write().csv(path("out/v=1.1"));
    weir.range(1).write().csv(path("out/v=2"));
    assertThat(rows(weir.read().csv(path("out")).select("v"))).containsExactly("[1.1]", "[2.0]");
    assertThat(rows(weir.read().schema("v STRING, id INT").csv(path("out")).select("v")))
        .containsExactly("[1.1]", "[2]");
    weir.range(1).write().csv(path("out/v=1.10"));
    assertThat(rows(weir.read().csv(path("out")).select("v")))
        .containsExactly("[1.1]", "[1.1]", "[2.0]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv", "json"})
  void noRowsAreReadBackWithASchema(String format) {
    DataFrame none = weir.range(0).selectExpr("id", "id AS k");
    none.write().format(format).save(path("flat"));
    none.write().format(format).partitionBy("k").save(path("keyed"));
    none.write().format(format).option("singleFile", true).save(path("one." + format));
    for (String name : List.of("flat", "keyed", "one." + format, "flat/*." + format)) {
      assertThat(rows(weir.read().schema(none.schema()).format(format).load(path(name)))).isEmpty();
      assertThat(weir.read().schema(none.schema()).load(path(name)).columns())
          .containsExactly("id", "k");
    }
  }

  /** The first release wrote these folders, and every later one must read them so. */
  @Test
  void theFirstReleasesFoldersOpenAndAreOverwritten() throws IOException {
    copy("folders-v1", "out");
    DataFrame old = weir.read().csv(path("out"));
    assertThat(sorted(old))
        .containsExactly("[1,]", "[2,C++]", "[3,Acme Inc.]", "[4,a|b}]", "[5,null]", "[6,NULL]");
    old.selectExpr("id + 10 AS id", "k")
        .write()
        .mode("overwrite")
        .partitionBy("k")
        .csv(path("out"));
    assertThat(
            rows(
                weir.read()
                    .csv(path("out"))
                    .selectExpr("count(DISTINCT k)", "count(*)", "min(id)")))
        .containsExactly("[5,6,11]");
    assertThat(folder.resolve("out/k=")).doesNotExist();
  }

  @Test
  void aFolderThatTheFirstReleaseLeftHalfSwappedComesBack() throws IOException {
    Files.createDirectories(folder.resolve(".out.weir/old"));
    copy("folders-v1", ".out.weir/new");
    assertThat(weir.read().csv(path("out")).count()).isEqualTo(6);
  }

  @Test
  void aJournalOfVersionOneIsFollowedAndALaterOneRefused() throws IOException {
    copy("journal-v1", "out");
    DataFrame table = weir.read().csv(path("out"));
    assertThat(table.collectAsList()).containsExactly(RowFactory.create(1, (short) 1));
    table.write().mode("append").partitionBy("k").csv(path("out"));
    assertThat(files()).hasSize(2);
    assertThat(folder.resolve("out/k=2")).doesNotExist();

    Files.writeString(folder.resolve("out/.weir_journal"), "version=2");
    assertFails(ErrorCode.UNSUPPORTED, () -> weir.read().csv(path("out/k=1")), "version 2");
  }
}
