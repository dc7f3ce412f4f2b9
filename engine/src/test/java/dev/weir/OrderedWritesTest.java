package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A write that keeps its order gives the same rows in the same files when workers share the
 * encoding.
 */
class OrderedWritesTest {
  /** A filter makes batches of many sizes, and a few values are too long to be copied. */
  private static final String ROWS =
      """
      SELECT id, if(id % 7 = 0, NULL, id * 0.5) AS half, string(id % 5) AS few,
        repeat(string(id), if(id % 20000 = 9999, 600000, int(id % 6))) AS text,
        if(id BETWEEN 30000 AND 30010, NULL, date_add(DATE '2020-01-01', int(id % 999))) AS day, @ AS more
      FROM range(60000) WHERE id % 3000 < 1000 OR id % 11 = 0 OR id % 20000 = 9999
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"parquet, snappy", "csv, none"})
  void filesHoldWhatOneThreadWouldWrite(String format, String compression) throws IOException {
    assertThat(filesWrittenBy(4, format, compression))
        .hasSize(3)
        .isEqualTo(filesWrittenBy(1, format, compression));
  }

  @ParameterizedTest
  @Tag("sweep")
  @CsvSource({"csv, gzip", "json, none", "parquet, zstd"})
  void soDoThoseOfOtherCodecs(String format, String compression) throws IOException {
    filesHoldWhatOneThreadWouldWrite(format, compression);
  }

  /** Returns each file's rows, with a hash for the long column. */
  private List<List<Row>> filesWrittenBy(int threads, String format, String compression)
      throws IOException {
    Path out = folder.resolve("out" + threads);
    try (Weir weir = Weir.builder().memory("1g").threads(threads).open()) {
      DataFrame rows =
          weir.sql(
              ROWS.replace("@", format.equals("csv") ? "id > 9" : "array(struct(id, 'x'), NULL)"));
      rows.write()
          .format(format)
          .option("compression", compression)
          .option("maxRecordsPerFile", 10_000)
          .save(out.toString());
      try (Stream<Path> files = Files.list(out)) {
        return files
            .filter(file -> file.getFileName().toString().startsWith("part-"))
            .sorted()
            .map(file ->
                weir.read()
                    .format(format)
                    .schema(rows.schema())
                    .load(file.toString())
                    .selectExpr("id", "half", "few", "md5(text)", "day", "string(more)")
                    .collectAsList())
            .toList();
      }
    }
  }

  @ParameterizedTest
  @Tag("sweep")
  @CsvSource({"parquet", "json"})
  void aSortedWriteOfMoreThanMemoryStaysSorted(String format) {
    try (Weir weir =
        Weir.builder().memory("128m").config("query.memory", "112m").threads(2).open()) {
      String out = folder.resolve("out").toString();
      weir.sql("SELECT 599999 - id AS k, repeat(string(id), 40) AS s FROM range(600000) ORDER BY k")
          .write()
          .format(format)
          .save(out);
      long next = 0;
      try (RowIterator rows = weir.read().format(format).load(out).select("k").toLocalIterator()) {
        while (rows.hasNext() && rows.next().getLong(0) == next) {
          next++;
        }
      }
      assertThat(next).isEqualTo(600_000);
    }
  }
}
