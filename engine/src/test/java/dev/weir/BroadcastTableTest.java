package dev.weir;

import static dev.weir.functions.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.ErrorCode;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A dimension's hash table, shared among queries and replaced under them. */
class BroadcastTableTest extends EngineFixture {
  private DataFrame shops(int version) {
    return weir.range(500)
        .selectExpr(
            "id AS shop",
            "id % 2 AS kind",
            "concat('a name of version ', " + version + ") AS name",
            version + "L AS version");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | sales s JOIN %s d USING (shop)
          true  | sales s LEFT JOIN (SELECT * FROM %s WHERE kind = 1) d ON s.shop = d.shop AND s.id %% 2 = d.kind
          true  | %s d RIGHT JOIN sales s ON s.shop = d.shop AND d.name > s.item
          true  | sales s ANTI JOIN %s d ON s.shop = d.shop AND d.kind = 0
          true  | sales s WHERE id < 9 OR EXISTS (SELECT 1 FROM %s d WHERE d.shop = s.shop)
          false | sales s FULL JOIN %s d USING (shop)
          false | sales s JOIN %s d ON s.id = d.kind
          """)
  void joinsOnItsKeysBuildNothing(boolean shares, String from) {
    weir.range(3000)
        .selectExpr("id", "nullif(id % 700, 5) AS shop", "string(id) AS item")
        .createOrReplaceTempView("sales");
    shops(1).createOrReplaceTempView("plain");
    try (BroadcastTable _ = weir.createBroadcastTable("shared", shops(1), "shop")) {
      DataFrame joined = weir.sql("SELECT * FROM " + from.formatted("shared"));
      assertThat(sorted(joined))
          .isEqualTo(sorted(weir.sql("SELECT * FROM " + from.formatted("plain"))));
      assertThat(ran(joined).contains(", broadcast ")).isEqualTo(!shares);
    }
  }

  @Test
  void eachQuerySeesOneVersionWhileItIsReplaced() throws Exception {
    String sql =
        "SELECT count(*), count(DISTINCT a.version), sum(a.version - b.version) FROM range(2000) JOIN shops a ON a.shop = id % 500 JOIN shops b ON b.shop = id % 7";
    try (BroadcastTable table = weir.createBroadcastTable("shops", shops(0), "shop");
        PreparedQuery query = weir.prepare(sql);
        ExecutorService threads = Executors.newFixedThreadPool(2)) {
      long one = weir.metrics().sharedTableBytes();
      Future<?> replacing =
          threads.submit(
              () -> IntStream.range(1, 40).forEach(version -> table.replace(shops(version % 10))));
      do {
        assertThat(PreparedTest.rows(query.run())).containsExactly("[2000,1,0]");
        assertThat(rows(sql)).containsExactly("[2000,1,0]");
      } while (!replacing.isDone());
      replacing.get();
      assertThat(rows("SELECT DISTINCT version FROM shops")).containsExactly("[9]");
      assertThat(weir.metrics().sharedTableBytes()).isEqualTo(one);
    }
    assertThat(weir.metrics().sharedTableBytes()).isZero();
  }

  @Test
  void upsertsAndDeletesMakeOneVersion() {
    try (BroadcastTable table =
        weir.createBroadcastTable(
            "d",
            weir.sql("VALUES ('a', 1, 1), ('b', 2, 1), ('c', 3, 1)").toDF("v", "k", "j"),
            "j",
            "k")) {
      ColumnBatch upserts = ColumnBatch.of(table.schema());
      upserts.addRow("B", 2, 1).addRow(null, 4, 1);
      ColumnBatch deletes = ColumnBatch.of("j INT, k INT");
      deletes.addRow(1, 1).addRow(1, 4).addRow(1, 9);
      table.update(upserts, deletes);
      assertThat(
              rows(
                  "SELECT id, v FROM range(6) JOIN d ON k = int(id) AND j = int(id * 0 + 1) ORDER BY id"))
          .containsExactly("[2,B]", "[3,c]", "[4,null]");
      table.upsert((ColumnBatch) upserts.addRow("again", 2, 1));
      assertThat(rows("SELECT v FROM d WHERE k = 2")).containsExactly("[again]");
      assertFails(
          ErrorCode.DUPLICATE_KEY,
          "2 rows with the key [1, 2]",
          () -> table.replace(weir.createDataFrame(upserts)));
      assertFails(
          ErrorCode.DUPLICATE_KEY,
          "is null",
          () -> table.upsert((ColumnBatch) upserts.clear().addRow("x", null, 1)));
      assertThat(table.size()).isEqualTo(3);
    }
  }

  @Test
  void itCountsAgainstTheLimits() {
    weir.conf().set("broadcast.limit", "1m");
    long before = weir.metrics().memoryUsed();
    assertFails(
        ErrorCode.BROADCAST_LIMIT,
        "`broadcast.limit` of 1",
        () -> weir.createBroadcastTable("big", weir.range(200_000), "id"));
    assertThat(weir.metrics().memoryUsed()).isEqualTo(before);
    try (BroadcastTable table = weir.createBroadcastTable("big", weir.range(10), "id")) {
      assertFails(ErrorCode.BROADCAST_LIMIT, "big", () -> table.replace(weir.range(200_000)));
      assertFails(
          ErrorCode.INVALID_ARGUMENT,
          "already a table",
          () -> weir.createBroadcastTable("BIG", weir.range(10), "id"));
      assertThat(table.toDF().count()).isEqualTo(10);
      weir.sql("INSERT INTO big VALUES (11)");
      assertThat(table.toDF().count()).isEqualTo(11);
    }
  }

  @Test
  void aSmallChangeBuildsNoHashTableAndALargeJoinBringsItBack() {
    try (BroadcastTable table = weir.createBroadcastTable("shops", shops(1), "shop")) {
      ColumnBatch changed = ColumnBatch.of(table.schema());
      changed.addRow(7L, 0L, "new", 2L);
      table.upsert(changed);
      assertThat(
              rows(
                  "SELECT shop, version FROM VALUES (7L), (8L), (900L) v(shop) LEFT JOIN shops USING (shop) ORDER BY shop"))
          .containsExactly("[7,2]", "[8,1]", "[900,null]");
      assertThat(weir.metrics().sharedTableBytes()).isZero();
      assertThat(rows("SELECT sum(version) FROM range(5000) JOIN shops ON shop = id % 500"))
          .containsExactly("[5010]");
      assertThat(weir.metrics().sharedTableBytes()).isPositive();
    }
  }
}
