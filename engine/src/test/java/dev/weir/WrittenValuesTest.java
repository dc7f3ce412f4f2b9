package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** DuckDB makes the values, Weir writes them, and DuckDB compares what it reads back. */
class WrittenValuesTest extends OutputFixture {
  private static final List<String> COLUMNS =
      List.of(
          "h % 3 = 0",
          "(h % 256 - 128)::TINYINT",
          "(h % 65536 - 32768)::SMALLINT",
          "(h % 4294967296 - 2147483648)::INT",
          "(h - 9223372036854775808)::BIGINT",
          "i // 700",
          "(h / 7e9)::FLOAT",
          "h / -7e3",
          "['NaN', '-0.0', 'Infinity', '1e-300'][(1 + h % 4)::INT]::DOUBLE",
          "(h % 19999 - 9999)::DECIMAL(5,0) * 0.01",
          "(h % 999999999999 - 500000000000)::DECIMAL(15,0) * 0.001",
          "((h - 9223372036854775808) * 1234567890123)::DECIMAL(38,0)",
          "(h % 9 - 4)::DECIMAL(30,4)",
          "DATE '1970-01-01' + (h % 100000 - 50000)::INT",
          "make_timestamp((h % 9000000000000000 - 4500000000000000)::BIGINT)",
          "to_timestamp((h % 2000000000)::BIGINT)",
          "['', ' ', 'a,\"b\"', chr(10), chr(13) || '\\', '#é😀', 'NULL', chr(1)][(1 + h % 8)::INT]",
          "repeat('é', (h % 20)::INT) || h % 1000000",
          "if(i < 9000, 'few', md5(h::VARCHAR))",
          "repeat('long', (h % 3 * 90)::INT)",
          "unhex(substr(md5(h::VARCHAR), 1, (h % 16 * 2)::INT))");

  private DataFrame source(int rows) throws SQLException {
    List<String> columns = new ArrayList<>(List.of("i"));
    for (String column : COLUMNS) {
      columns.add(column + " AS c" + columns.size());
      columns.add("if(h % 7 > 1 AND i % 3000 < 1900, " + column + ", NULL) AS c" + columns.size());
    }
    duck(
        "COPY (SELECT %s, NULL::INT AS nothing FROM (SELECT range AS i, hash(range)::HUGEINT AS h FROM range(%d))) TO '%s' (ROW_GROUP_SIZE 6144)"
            .formatted(String.join(", ", columns), rows, path("source.parquet")));
    return weir.read().parquet(path("source.parquet"));
  }

  private void assertSameAsSource(String relation) throws SQLException {
    assertThat(
            duck(
                "WITH a AS (FROM '%s'), b AS (FROM %s) (FROM a EXCEPT ALL FROM b) UNION ALL (FROM b EXCEPT ALL FROM a) LIMIT 2"
                    .formatted(path("source.parquet"), relation)))
        .isEmpty();
  }

  private String written() {
    return "'" + path("out") + "/*'";
  }

  @ParameterizedTest
  @CsvSource({
    "snappy, 40000, 1024",
    "zstd, 5000, 1024",
    "none, 300, 3",
    "gzip, 300, 1024",
    "lz4_raw, 300, 1024"
  })
  void parquetKeepsEveryTypeAndValue(String compression, int rows, int batchRows)
      throws SQLException {
    weir.conf().set("testing.batch.rows", batchRows);
    DataFrame source = source(rows);
    source.write().option("compression", compression).parquet(path("out"));
    String relation = "read_parquet(" + written() + ")";
    assertSameAsSource(relation);
    assertThat(duck("DESCRIBE FROM " + relation))
        .isEqualTo(duck("DESCRIBE FROM '" + path("source.parquet") + "'"));
    DataFrame back = weir.read().parquet(path("out"));
    assertThat(back.schema()).isEqualTo(source.schema());
    assertThat(back.orderBy("i").collectAsList().equals(source.collectAsList())).isTrue();
  }

  @Test
  void statisticsAreTheTrueBounds() throws SQLException {
    DataFrame source = source(1500);
    source.write().option("singleFile", true).save(path("out.parquet"));
    String statistics =
        "SELECT path_in_schema, replace(stats_min_value, '-0.0', '0.0'), replace(stats_max_value, '-0.0', '0.0'), stats_null_count FROM parquet_metadata('%s') WHERE column_id NOT IN (17, 18, 39, 40) ORDER BY column_id";
    assertThat(duck(statistics.formatted(path("out.parquet"))))
        .isEqualTo(duck(statistics.formatted(path("source.parquet"))));
    // The others have NaNs or long strings, and so no bounds.
    assertThat(
            duck(
                "SELECT count(stats_max_value) FROM parquet_metadata('"
                    + path("out.parquet")
                    + "') WHERE column_id IN (17, 18, 39, 40)"))
        .containsExactly("[0]");
  }

  @ParameterizedTest
  @CsvSource({"csv, none", "csv, gzip", "json, none", "json, gzip"})
  void textKeepsEveryValue(String format, String compression) throws SQLException {
    DataFrame source = source(4000);
    source.write().format(format).option("compression", compression).save(path("out"));
    String types =
        String.join(
                "",
                duck(
                    "SELECT string_agg(column_name || ': ''' || replace(column_type, 'BLOB', 'VARCHAR') || '''', ', ') FROM (DESCRIBE FROM '"
                        + path("source.parquet")
                        + "')"))
            .replaceAll("[\\[\\]]", "");
    assertSameAsSource(
        "(SELECT * REPLACE (from_base64(c41) AS c41, from_base64(c42) AS c42) FROM read_%s(%s, columns = {%s}%s))"
            .formatted(
                format,
                written(),
                types,
                format.equals("csv")
                    ? ", allow_quoted_nulls = false, header = true, auto_detect = false"
                    : ""));
    DataFrame back = weir.read().schema(source.schema()).load(path("out")).orderBy("i");
    assertThat(back.collectAsList().equals(source.collectAsList())).isTrue();
  }

  private static String text(DataFrameWriter writer) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    writer.save(out);
    return out.toString(StandardCharsets.UTF_8);
  }

  @Test
  void streamsGetTheRowsInOrder() throws IOException {
    DataFrame rows =
        weir.sql("VALUES (-1, '=1+1'), (NULL, NULL), (2, ''), (3, 'a\"b')").toDF("n", "s");
    assertThat(text(rows.write().format("csv")))
        .isEqualTo("n,s\n-1,=1+1\n,\n2,\"\"\n3,\"a\"\"b\"\n");
    assertThat(text(rows.limit(2).write().format("csv").option("spreadsheet", true)))
        .isEqualTo("\uFEFFn,s\n-1,\"'=1+1\"\n,\n");
    assertThat(
            text(
                rows.limit(2)
                    .write()
                    .format("csv")
                    .option("sep", "-")
                    .option("header", false)
                    .option("nullValue", "\\N")))
        .isEqualTo("\"-1\"-=1+1\n\\N-\\N\n");
    assertThat(text(rows.limit(2).write().format("json")))
        .isEqualTo("{\"n\":-1,\"s\":\"=1+1\"}\n{\"n\":null,\"s\":null}\n");
    try (var out = Files.newOutputStream(folder.resolve("streamed"))) {
      rows.write().format("parquet").save(out);
    }
    assertThat(rows(weir.read().load(path("streamed")))).isEqualTo(rows(rows));
  }

  @ParameterizedTest
  @CsvSource({"csv, n", "csv, s", "csv, *", "json, *", "parquet, *"})
  void rowsOfNullsComeBack(String format, String columns) {
    DataFrame rows =
        weir.sql("VALUES (NULL, NULL), (1, 'a;b'), (NULL, NULL)").toDF("n", "s").select(columns);
    rows.write().format(format).save(path("out"));
    assertThat(rows(weir.read().load(path("out")))).isEqualTo(rows(rows));
  }

  @Test
  void wideAndLongRowsAreWrittenInTheLeastMemory() throws SQLException {
    try (Weir small = Weir.builder().memory("16m").threads(2).open()) {
      small
          .range(60_000)
          .selectExpr(
              "id", "repeat(cast(xxhash64(id) AS string), if(id % 20000 = 0, 40000, 20)) AS s")
          .write()
          .parquet(path("long"));
      String[] wide =
          IntStream.range(0, 100)
              .mapToObj(column -> "xxhash64(id, " + column + ") AS c" + column)
              .toArray(String[]::new);
      small.range(30_000).selectExpr(wide).write().parquet(path("wide"));
    }
    assertThat(duck("SELECT count(DISTINCT s) FROM '" + path("long") + "/*.parquet'"))
        .containsExactly("[60000]");
    assertThat(duck("SELECT count(DISTINCT c99) FROM '" + path("wide") + "/*.parquet'"))
        .containsExactly("[30000]");
  }
}
