package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** What a query leaves unread of the files that Weir wrote. */
class FilePruningTest extends OutputFixture {
  private long scanned(String sql, String answer) {
    assertThat(rows(sql)).containsExactly(answer);
    Matcher scan =
        Pattern.compile("Scan parquet fact.*?([\\d,]+) rows")
            .matcher(weir.lastQuery().orElseThrow().plan());
    assertThat(scan.find()).as(weir.lastQuery().orElseThrow().plan()).isTrue();
    return Long.parseLong(scan.group(1).replace(",", ""));
  }

  @Test
  void filtersAndJoinsRuleOutGroupsAndPages() {
    weir.range(600_000)
        .selectExpr("id", "format_string('key %06d', id) AS s", "id DIV 1000 AS coded")
        .write()
        .sortBy("id")
        .parquet(path("fact"));
    weir.read().parquet(path("fact")).createOrReplaceTempView("fact");
    assertThat(scanned("SELECT count(*) FROM fact WHERE id = 300000", "[1]"))
        .isBetween(1L, 33_000L);
    assertThat(scanned("SELECT max(id) FROM fact WHERE s < 'key 000010'", "[9]"))
        .isBetween(1L, 33_000L);
    assertThat(scanned("SELECT count(*) FROM fact WHERE coded = 400", "[1000]"))
        .isBetween(1L, 66_000L);
    assertThat(
            scanned(
                "SELECT count(*) FROM fact JOIN (SELECT id * 599999 AS id FROM range(2)) USING (id)",
                "[2]"))
        .isBetween(1L, 66_000L);
    assertThat(
            scanned(
                "SELECT count(*) FROM fact JOIN range(400000, 401000) USING (id) WHERE coded > 0",
                "[1000]"))
        .isBetween(1L, 66_000L);
    assertThat(
            scanned(
                "SELECT max(id) FROM fact JOIN (VALUES ('key 500000'), (NULL), ('x')) v(s) USING (s)",
                "[500000]"))
        .isBetween(1L, 33_000L);
    assertThat(
            scanned("SELECT count(*) FROM fact LEFT JOIN range(5) r ON fact.id = r.id", "[600000]"))
        .isEqualTo(600_000);
  }

  /** Metadata is read a part at a time, and the bounds in the earlier parts must survive that. */
  @Test
  void aLongFooterKeepsTheBoundsOfEveryGroup() throws SQLException {
    duck(
        ("COPY (SELECT i AS id, printf('key %%07d', i) AS s, DATE '2000-01-01' + (i // 100)::INT AS d"
                + " FROM range(1000000) t(i)) TO '%s' (ROW_GROUP_SIZE 2048)")
            .formatted(path("long.parquet")));
    weir.read().parquet(path("long.parquet")).createOrReplaceTempView("fact");
    for (String filter :
        List.of("id >= 0", "s LIKE 'key%' AND s >= 'key'", "d < DATE '2100-01-01'")) {
      assertThat(rows("SELECT count(*) FROM fact WHERE " + filter))
          .as(filter)
          .containsExactly("[1000000]");
    }
    assertThat(rows("SELECT s FROM fact WHERE id = 5000")).containsExactly("[key 0005000]");
  }

  @Test
  void aJoinRulesOutFolders() {
    weir.range(10_000)
        .selectExpr("id", "concat('k', id % 10) AS k")
        .write()
        .partitionBy("k")
        .parquet(path("fact"));
    weir.read().parquet(path("fact")).createOrReplaceTempView("fact");
    assertThat(
            scanned(
                "SELECT count(*) FROM fact JOIN (VALUES ('k3'), ('k7')) v(k) USING (k)", "[2000]"))
        .isEqualTo(2000);
  }

  @Test
  void aSmallFileOfLongStringsIsNotPlannedAsABroadcast() throws IOException {
    weir.range(20_000).selectExpr("id", "repeat('x', 4000) AS s").write().parquet(path("dim"));
    assertThat(Files.size(files().getFirst())).isLessThan(200_000);
    weir.read().parquet(path("dim")).createOrReplaceTempView("dim");
    String join = "EXPLAIN SELECT %s FROM range(50000000) JOIN dim USING (id)";
    assertThat(rows(join.formatted("id")).toString()).contains("Broadcast");
    assertThat(rows(join.formatted("s")).toString()).doesNotContain("Broadcast");
  }

  @Test
  void lanesShareTheFileOfAFolder() throws IOException {
    weir.range(600_000)
        .selectExpr("id", "if(id % 10 = 0, id % 300, -1) AS k")
        .write()
        .partitionBy("k")
        .parquet(path("out"));
    assertThat(files()).hasSize(31);
    assertThat(
            rows(
                weir.read()
                    .parquet(path("out"))
                    .selectExpr(
                        "count(DISTINCT id)", "count_if(k = if(id % 10 = 0, id % 300, -1))")))
        .containsExactly("[600000,600000]");
  }
}
