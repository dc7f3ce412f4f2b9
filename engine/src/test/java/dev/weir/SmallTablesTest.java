package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.errors.ErrorCode;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Many small tables, inserts and results take memory, disk and descriptors in proportion to their
 * data.
 */
class SmallTablesTest {
  /** This many rows of hashes, which do not compress, take 40 KB. */
  private static final int ROWS = 5000;

  @TempDir Path spill;

  private Weir open(String memory) {
    return Weir.builder().memory(memory).threads(2).config("spill.dir", spill.toString()).open();
  }

  private static String hashes(int table) {
    return "SELECT xxhash64(id, %d) AS h FROM range(%d)".formatted(table, ROWS);
  }

  private List<Path> spillFiles() throws IOException {
    try (Stream<Path> all = Files.walk(spill)) {
      return all.filter(path -> path.toFile().isFile() && path.toFile().length() > 100).toList();
    }
  }

  private static void create(Weir weir, int table) {
    weir.sql("CREATE OR REPLACE TABLE t" + table + " AS " + hashes(table));
  }

  /**
   * Asks for a row wider than 16 MiB can work on, which is refused only once all else has spilled.
   */
  private static void spillEverything(Weir weir) {
    String columns =
        IntStream.range(0, 12)
            .mapToObj(at -> "repeat(string(id + " + at + "), 999999)")
            .collect(Collectors.joining(", "));
    assertThatThrownBy(() -> weir.sql("SELECT " + columns + " FROM range(10, 11)").first())
        .hasMessageContaining("OUT_OF_MEMORY");
  }

  private static void assertIntact(Weir weir, int table) {
    assertThat(weir.sql("SELECT count(*), bit_xor(h) FROM t" + table).first())
        .isEqualTo(weir.sql("SELECT count(*), bit_xor(h) FROM (" + hashes(table) + ")").first());
  }

  @Test
  void smallTablesShareSpillFiles() throws IOException {
    assertTablesShare("16m", 400);
  }

  @Tag("sweep")
  @Test
  void thousandsOfSmallTablesShareSpillFiles() throws IOException {
    assertTablesShare("64m", 2000);
    assertTablesShare("16m", 2000);
  }

  private void assertTablesShare(String memory, int tables) throws IOException {
    try (Weir weir = open(memory)) {
      IntStream.range(0, tables).forEach(table -> create(weir, table));
      long most = 8L * ROWS * tables + (8 << 20);
      assertThat(weir.metrics().bytesOnDisk()).isPositive().isLessThan(most);
      assertThat(spillFiles()).hasSizeBetween(1, 2);
      // Replaced tables leave holes, which their successors fill.
      IntStream.range(0, tables)
          .filter(table -> table % 4 > 0)
          .forEach(table -> create(weir, table));
      assertThat(weir.metrics().bytesOnDisk()).isLessThan(most);
      IntStream.range(0, tables)
          .filter(table -> table % 7 == 0)
          .forEach(table -> assertIntact(weir, table));
      IntStream.range(0, tables).forEach(table -> weir.sql("DROP TABLE t" + table));
      assertThat(weir.metrics().bytesOnDisk()).isZero();
      assertThat(spillFiles()).isEmpty();
    }
  }

  @Test
  void tablesOfOneRowSharePagesAndStillSpill() {
    try (Weir weir = open("16m")) {
      long idle = weir.metrics().memoryUsed();
      IntStream.range(0, 100)
          .forEach(at ->
              weir.sql(
                  "CREATE TABLE t%d AS SELECT %<d AS id, 'the table numbered %<d' AS name"
                      .formatted(at)));
      assertThat(weir.metrics().memoryUsed() - idle).isLessThan(100 * 512);
      spillEverything(weir);
      assertThat(weir.metrics().memoryUsed()).isEqualTo(idle);
      for (int at = 0; at < 100; at++) {
        assertThat(weir.table("t" + at).first())
            .isEqualTo(RowFactory.create(at, "the table numbered " + at));
      }
      assertThat(weir.metrics().memoryUsed() - idle).isPositive().isLessThan(100 * 512);
      IntStream.range(0, 100).forEach(at -> weir.sql("DROP TABLE t" + at));
      assertThat(weir.metrics().memoryUsed()).isEqualTo(idle);
    }
  }

  @Test
  void unreadResultsShareSpillFiles() throws IOException {
    try (Weir weir = open("16m")) {
      List<RowIterator> results =
          IntStream.range(0, 40).mapToObj(at -> weir.sql(hashes(at)).toLocalIterator()).toList();
      spillEverything(weir);
      assertThat(spillFiles()).hasSize(1);
      for (int at = 0; at < results.size(); at++) {
        List<Row> rows = new ArrayList<>();
        results.get(at).forEachRemaining(rows::add);
        results.get(at).close();
        assertThat(rows).isEqualTo(weir.sql(hashes(at)).collectAsList());
      }
    }
  }

  @Test
  void aSharedFileThatIsCutShortHarmsOnlyTheTablesInIt() throws IOException {
    try (Weir weir = open("16m")) {
      IntStream.range(0, 260).forEach(table -> create(weir, table));
      try (RandomAccessFile file = new RandomAccessFile(spillFiles().getFirst().toFile(), "rw")) {
        file.setLength(40);
      }
      EngineFixture.assertFails(
          ErrorCode.SHUFFLE_CORRUPT,
          "cut short",
          () ->
              IntStream.range(0, 260)
                  .forEach(table -> weir.sql("SELECT bit_xor(h) FROM t" + table).first()));
      IntStream.range(260, 400).forEach(table -> create(weir, table));
      IntStream.range(260, 400)
          .filter(table -> table % 5 == 0)
          .forEach(table -> assertIntact(weir, table));
    }
  }

  @Test
  void singleRowsSharePages() throws SQLException {
    assertRowsShare(600);
  }

  @Tag("sweep")
  @Test
  void thousandsOfSingleRowsSharePages() throws SQLException {
    assertRowsShare(20_000);
  }

  private void assertRowsShare(int count) throws SQLException {
    try (Weir weir = open("256m");
        Connection connection = weir.dataSource().getConnection();
        PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?)")) {
      weir.sql("CREATE TABLE t (id BIGINT, name STRING)");
      long before = weir.metrics().memoryUsed();
      List<Row> expected = new ArrayList<>();
      for (long id = 0; id < count; id++) {
        String name = id % 50 == 49 ? null : "the row numbered " + id;
        expected.add(RowFactory.create(id, name));
        insert.setLong(1, id);
        insert.setString(2, name);
        if (id < count / 2) {
          insert.executeUpdate();
        } else {
          insert.addBatch();
        }
      }
      assertThat(insert.executeBatch()).hasSize(count / 2).containsOnly(1);
      assertThat(weir.metrics().memoryUsed() - before).isLessThan(64 * 1024 + 100L * count);
      assertThat(weir.table("t").collectAsList()).isEqualTo(expected);
    }
  }
}
