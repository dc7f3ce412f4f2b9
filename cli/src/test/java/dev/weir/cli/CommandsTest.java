package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weir.testing.Jvm;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandsTest {
  @TempDir Path folder;
  private String input = "";
  private boolean watched;

  private Outcome run(String... arguments) {
    return Outcome.of(input, watched, arguments);
  }

  private String printed(String... arguments) {
    Outcome outcome = run(arguments);
    assertThat(outcome.errors()).isEmpty();
    assertThat(outcome.exit()).isZero();
    return outcome.out();
  }

  @ParameterizedTest
  @CsvSource({"auto, 10m", "files, -1"})
  void revenueByGenre(String mode, String threshold) {
    assumeTrue(System.getProperty("weir.data") != null, "Needs -Dweir.data");
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "sql",
                "--format=csv",
                "--set=shuffle.mode=" + mode,
                "--set=broadcast.threshold=" + threshold));
    for (String table : List.of("InvoiceLine", "Track", "Genre")) {
      arguments.add(
          "--table="
              + table
              + "="
              + Path.of(System.getProperty("weir.data"), "chinook", table + ".csv"));
    }
    arguments.add(
        """
        SELECT g.Name, count(*) AS lines, round(sum(l.UnitPrice * l.Quantity), 2) AS revenue
        FROM InvoiceLine l JOIN Track t USING (TrackId) JOIN Genre g USING (GenreId)
        GROUP BY g.Name ORDER BY revenue DESC\
        """);
    assertThat(printed(arguments.toArray(String[]::new)))
        .startsWith("Name,lines,revenue\nRock,835,826.65\nLatin,386,382.14\n");
  }

  @Test
  void aTableTakesOptions() {
    input = "1,NA\n2,5\n";
    String sql = "SELECT count(*) n, sum(_c1) s FROM t";
    assertThat(
            printed(
                "sql",
                "--format=csv",
                "--table=t=-",
                "--table-option=T.header=false",
                "--table-option=t.nullValue=NA",
                sql))
        .isEqualTo("n,s\n2,5\n");
    assertThat(run("sql", "--table=t=-", "--table-option=header=false", sql).errors())
        .contains("the name of a --table");
  }

  @Test
  void eachFormatKeepsValuesApart() {
    String sql =
        "SELECT 1.50 n, NULL z, '' e, 'é,\"\\n\\u001B' s, CAST('NaN' AS DOUBLE) d, X'00FF' b";
    assertThat(printed("sql", "--format", "csv", sql))
        .isEqualTo("n,z,e,s,d,b\n1.50,,\"\",\"é,\"\"\n\u001B\",NaN,AP8=\n");
    assertThat(printed("sql", "--format", "JSON", sql))
        .isEqualTo(
            "{\"n\":1.50,\"z\":null,\"e\":\"\",\"s\":\"é,\\\"\\n\\u001B\",\"d\":\"NaN\",\"b\":\"AP8=\"}\n");
    assertThat(printed("sql", sql))
        .contains("|1.50|NULL|   |é,\"\\n\\u001B|NaN|[00 FF]|")
        .doesNotContain("\u001B");
    assertThat(printed("sql", "EXPLAIN SELECT * FROM range(9) ORDER BY -id"))
        .contains("Sort")
        .doesNotContain("\\n");
  }

  @Test
  void sqlComesFromAnArgumentAFileOrStandardInput() throws IOException {
    String script =
        "-- Two results.\nCREATE TEMP VIEW v AS SELECT 1 a; SELECT a FROM v; SELECT a + 1 b FROM v;";
    String expected = "a\n1\nb\n2\n";
    assertThat(printed("sql", "--format=csv", script)).isEqualTo(expected);
    assertThat(
            printed(
                "sql",
                "--format=csv",
                "-f",
                Files.writeString(folder.resolve("s.sql"), script).toString()))
        .isEqualTo(expected);
    input = script;
    assertThat(printed("sql", "--format=csv")).isEqualTo(expected);
  }

  @Test
  void aFolderOfParquetIsKnownByItsBytes() throws Exception {
    Files.writeString(folder.resolve("_SUCCESS"), "done");
    try (var duck = DriverManager.getConnection("jdbc:duckdb:");
        var statement = duck.createStatement()) {
      statement.execute(
          "COPY (SELECT 7 AS n, [1] AS list) TO '" + folder.resolve("000") + "' (FORMAT parquet)");
    }
    assertThat(printed("sql", "--format=csv", "--table=t=" + folder, "SELECT * FROM t"))
        .isEqualTo("n,list\n7,[1]\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2|Missing required subcommand|",
        "2|Did you mean|sqll",
        "2|--format|sql,--formt,csv,SELECT 1",
        "2|`memory`|sql,--memory,lots,SELECT 1",
        "2|`threads`|sql,--threads,0,SELECT 1",
        "2|`shuffle.mode`|sql,--set,shufle.mode=files,SELECT 1",
        "2|NAME=PATH|sql,--table,orders.csv,SELECT 1",
        "2|twice|sql,--table,a=x,--table,A=y,SELECT 1",
        "2|no SQL|sql",
        "2|no script|sql,-f,absent.sql",
        "2|not both|sql,-f,a.sql,SELECT 1",
        "2|--output|sql,--output,x.xlsx,SELECT 1",
        "1|[FILE_NOT_FOUND]|sql,--table,a=absent.csv,SELECT 1",
        "1|[SYNTAX_ERROR]|sql,SELEC 1",
        "1|Did you mean `id`|sql,SELECT idd FROM range(1)",
        "1|\\u001B|sql,SELECT `\u001B[2J`",
        "1|[DIVIDE_BY_ZERO]|sql,--format,csv,SELECT 1 / id FROM range(1)"
      })
  void aMistakeGetsAMessageAndNoStackTrace(int exit, String words, String arguments) {
    Outcome outcome = run(arguments == null ? new String[0] : arguments.split(",", -1));
    assertThat(outcome.errors())
        .startsWith("weir: ")
        .contains(words)
        .doesNotContain("\tat ", "Exception", "\u001B");
    assertThat(outcome.out()).isEmpty();
    assertThat(outcome.exit()).isEqualTo(exit);
  }

  @Test
  void outputIsReplacedWholeOrNotAtAll() throws IOException {
    Path file = Files.writeString(folder.resolve("out.csv"), "a\n1\n");
    assertThat(run("sql", "--output=" + file, "SELECT 1 / (99999 - id) FROM range(100000)").exit())
        .isOne();
    assertThat(run("sql", "--output=" + folder, "--format=csv", "SELECT 1").exit()).isOne();
    assertThat(file).hasContent("a\n1\n");
    assertThat(
            printed(
                "sql",
                "--table=t=" + file,
                "--output=" + file,
                "SET adaptive=false; SELECT a + 1 b FROM t"))
        .isEmpty();
    assertThat(file).hasContent("b\n2\n");
    assertThat(folder.toFile().list()).containsExactly("out.csv");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.parquet", "a.csv.gz", "a.tsv", "a.jsonl", "a/", "a.csv/"})
  void whatIsWrittenByNameIsReadBack(String name) {
    String path = folder + "/" + name;
    printed("sql", "--output=" + path, "SELECT id, 'a,b' AS s FROM range(2)");
    assertThat(Files.isDirectory(Path.of(path))).isEqualTo(name.endsWith("/"));
    assertThat(printed("sql", "--format=csv", "--table=t=" + path, "SELECT * FROM t"))
        .isEqualTo("id,s\n0,\"a,b\"\n1,\"a,b\"\n");
  }

  @Test
  void aTableMayComeOnStandardInput() {
    input = "{\"n\": 1}\n{\"n\": 2}\n";
    assertThat(printed("sql", "--format=csv", "--table=t=-", "SELECT sum(n) s FROM t"))
        .isEqualTo("s\n3\n");
    assertThat(run("sql", "--table=t=-").exit()).isEqualTo(2);
  }

  @Test
  void compactMergesSmallFiles() {
    String path = folder + "/out/";
    printed("sql", "--output=" + path, "--option=maxRecordsPerFile=2", "SELECT * FROM range(10)");
    assertThat(printed("compact", path)).isEqualTo("Merged 5 small files.\n");
    assertThat(new File(path).list((_, name) -> name.endsWith(".parquet"))).hasSize(1);
    String uri = folder.toUri() + "out/";
    printed(
        "sql",
        "--output=" + uri + "all.txt",
        "--format=table",
        "--table=t=" + uri,
        "SELECT * FROM t");
    assertThat(folder.resolve("out/all.txt")).exists();
    assertThat(run("sql", "--output=s3a://bucket/a.txt", "--format=table", "SELECT 1").exit())
        .isOne();
  }

  @Test
  void longWorkShowsProgressOnlyOnATerminal() {
    String[] slow = {
      "sql", "--set=query.timeout=1s", "SELECT max(xxhash64(id)) FROM range(100000000000)"
    };
    assertThat(run(slow).errors()).startsWith("weir: [TIMEOUT]");
    watched = true;
    assertThat(run(slow).errors())
        .containsPattern("(?s)\rStage 1: [\\d,]+ rows.*\r +\rweir: \\[TIMEOUT]");
  }

  @Test
  void onlyATerminalIsToldTheTime() {
    watched = true;
    assertThat(run("sql", "SELECT 1").errors()).contains(" ms, shuffled ");
  }

  @Test
  @Tag("sweep")
  void theDemoSpills() throws Exception {
    // Unchecked, in a JVM of its own, as users run it.
    assertThat(
            Jvm.output(
                Jvm.of(
                    Main.class.getName(),
                    "demo",
                    "--profile",
                    folder.resolve("demo.html").toString())))
        .containsPattern("\\|0 +\\|\\w+ *\\|1000\\d{3}\\|")
        .contains("ShuffledHashJoin", "BroadcastHashJoin", "Sort")
        .containsPattern("spilled +[1-9]")
        .doesNotContain("WARNING");
  }

  @Test
  void compactTakesSettings() {
    String path = folder + "/out/";
    printed("sql", "--output=" + path, "--option=maxRecordsPerFile=2", "SELECT * FROM range(4)");
    assertThat(run("compact", path, "--set", "memory=lots").exit()).isEqualTo(2);
    assertThat(printed("compact", path, "--set", "memory=64m"))
        .isEqualTo("Merged 2 small files.\n");
  }

  @Test
  void wrongUsageRepeatsNoSecret() {
    assertThat(
            run(
                    "demo",
                    "--set",
                    "s3.secret.key=hunter2",
                    "--set=s3.access.key=hunter3",
                    "s3.session.token=hunter4")
                .toString())
        .contains("s3.secret.key")
        .doesNotContain("hunter");
  }
}
