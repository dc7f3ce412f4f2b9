package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A table that was filled from a sorted query gives its rows in that order. */
class SortedTablesTest extends EngineFixture {
  private static final String SORTED = "SELECT id, id % 3 g FROM range(400000) ORDER BY -id";
  private static final String LISTS =
      "SELECT bool_and(ids = sort_array(ids, false)) FROM (SELECT collect_list(id) ids FROM %s GROUP BY g)";

  @TempDir Path root;

  private void assertKeepsOrder(String table) {
    assertThat(rows(LISTS.formatted(table))).containsExactly("[true]");
    String folder = root.resolve(table).toString();
    weir.table(table).write().parquet(folder);
    ColumnBatch written = weir.read().parquet(folder).collectBatch();
    assertThat(
            IntStream.range(0, written.size())
                .filter(row -> written.getLong(row, 0) != 399_999 - row)
                .count())
        .isZero();
  }

  @Test
  void whenItIsMadeAndRestored() {
    weir.sql("CREATE TABLE made AS " + SORTED);
    assertKeepsOrder("made");
    weir.memoryTable("made").snapshot(root.resolve("snapshot"));
    try (MemoryTable _ = weir.restoreTable("restored", root.resolve("snapshot"))) {
      assertKeepsOrder("restored");
    }
  }

  @Test
  void whenItIsFilledLater() {
    try (MemoryTable table = weir.createTable("appended", "id BIGINT, g BIGINT")) {
      table.append(weir.sql(SORTED));
      assertKeepsOrder("appended");
    }
    weir.sql("CREATE TABLE inserted AS SELECT id, id % 3 g FROM range(300000) DISTRIBUTE BY id");
    try (PreparedQuery lists = weir.prepare(LISTS.formatted("inserted"))) {
      assertThat(lists.newCall().run().size()).isOne();
      weir.sql("INSERT OVERWRITE inserted " + SORTED);
      assertThat(PreparedTest.rows(lists.newCall().run())).containsExactly("[true]");
    }
    assertKeepsOrder("inserted");
  }
}
