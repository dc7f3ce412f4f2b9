package dev.weir.formats.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Settings;
import dev.weir.formats.Scans;
import dev.weir.memory.Raw;
import dev.weir.memory.Reservation;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Values;
import dev.weir.vectors.VectorBatch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.stream.BatchReader;
import dev.weir.vectors.stream.BatchSource;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whichever batches and rows a query asks for, it gets those of a plain read. */
class LateDecodingTest extends ParquetFixture {
  private void assertAnyPartIsRight(Path file) {
    ParquetTable table = open(file);
    List<List<Object>> all = scans.rows(table);
    Random random = new Random(7);
    try (Reservation memory = scans.budget.reservation("test");
        BatchReader reader =
            table
                .scan(Scans.allColumns(table), List.of())
                .open(Workspace.of(memory, scans.settings))) {
      Workspace workspace = Workspace.of(memory, scans.settings);
      Selection rows = new Selection(workspace);
      VectorBatch gathered = new VectorBatch(table.schema(), workspace);
      for (int first = 0; reader.next(); first += reader.batch().size()) {
        Batch batch = reader.batch();
        for (int ask = 0; batch.size() > 0 && ask < batch.columnCount() / 2 + 1; ask++) {
          int column = random.nextInt(batch.columnCount());
          int count = 1 + random.nextInt(random.nextBoolean() ? 3 : batch.size());
          long address = rows.start(count);
          int[] picks = random.ints(count, 0, batch.size()).toArray();
          if (random.nextBoolean()) {
            Arrays.sort(picks);
          }
          IntStream.range(0, count).forEach(at -> Raw.putInt(address + 4L * at, picks[at]));
          batch.gather(column, rows.finish(count), gathered.column(column));
          for (int at = 0; at < count; at++) {
            Object expected = all.get(first + rows.get(at)).get(column);
            if (!Objects.equals(Scans.value(gathered.column(column), at), expected)) {
              throw new AssertionError("column " + column + " of row " + (first + rows.get(at)));
            }
          }
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "PARQUET_VERSION v2", "PARQUET_VERSION v2, DICTIONARY_SIZE_LIMIT 0"})
  void everyTypeCanBePassedOverAndGathered(String options) throws SQLException {
    use("memory", "64m", Settings.BATCH_ROWS.key(), "100");
    assertAnyPartIsRight(write("t.parquet", everyType(5000), options));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"alltypes_tiny_pages", "delta_byte_array", "byte_stream_split_extended.gzip"})
  void soCanOtherWritersPages(String name) {
    use("memory", "64m", Settings.BATCH_ROWS.key(), "7");
    assertAnyPartIsRight(Scans.data("parquet").resolve(name + ".parquet"));
  }

  @Test
  void oneLargeRowGroupKeepsSeveralReadersBusy() throws SQLException {
    ParquetTable table =
        open(
            write(
                "t.parquet",
                "SELECT range AS n, if(n % 3 = 0, NULL, 'k' || n % 7) AS s FROM range(800000)",
                "ROW_GROUP_SIZE 1000000"));
    BatchSource scan = table.scan(List.of(0, 1), List.of());
    assertThat(scan.maxReaders()).isEqualTo(3);
    Map<Long, Long> next = new TreeMap<>();
    scans.drain(
        scan,
        reader -> {
          Batch batch = reader.batch();
          if (batch.size() > 0) {
            long n = next.getOrDefault(reader.morsel(), reader.morsel() * 266_667);
            assertThat(Values.get(batch.column(0), 0)).isEqualTo(n);
            assertThat(Values.get(batch.column(1), 0)).isEqualTo(n % 3 == 0 ? null : "k" + n % 7);
            next.put(reader.morsel(), n + batch.size());
          }
        });
    assertThat(next.values()).containsExactly(266_667L, 533_334L, 800_000L);
  }

  @Test
  void estimatesUseTheLengthsOfDecodedStrings() throws SQLException {
    Path file =
        write(
            "t.parquet",
            "SELECT repeat('x', 5000) || range % 3 AS coded, md5(range::VARCHAR) AS plain FROM range(20000)",
            "");
    assertThat(open(file).statistics(0).averageBytes().orElseThrow()).isBetween(4900.0, 5100.0);
    assertThat(open(file).statistics(1).averageBytes().orElseThrow()).isBetween(30.0, 34.0);
  }

  @Test
  void codesArePickedFromPackedAndRepeatedRuns() throws SQLException {
    assertAnyPartIsRight(
        write(
            "t.parquet",
            """
            SELECT if(range % 700 < 300, 5, hash(range) % 90)::INT AS mixed, 'name ' || range // 40 % 9 AS runs,
              (hash(range) % 600)::DOUBLE AS packed, if(range % 3000 = 0, NULL, range % 11) AS holed, 7 AS same
            FROM range(30000)\
            """,
            ""));
  }
}
