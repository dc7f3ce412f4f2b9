package dev.weir.stress;

import static dev.weir.stress.Sql.open;
import static dev.weir.stress.Sql.report;
import static dev.weir.stress.Sql.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Internals;
import dev.weir.RowIterator;
import dev.weir.Weir;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Inputs that have broken other engines once they spilled, at the least memory that Weir takes. */
class SpillTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "CAST(k AS INT)",
        "k * 1000003",
        "CAST(k AS FLOAT)",
        "k / 4",
        "CAST(k AS DECIMAL(12,2))",
        "CAST(k AS DECIMAL(38,30))",
        "CAST(k AS STRING)",
        "repeat(concat(k, '-'), 40)",
        "CAST(concat(k, 'binary and not inline') AS BINARY)",
        "CAST(k AS TIMESTAMP)",
        "named_struct('a', array(k % 7, NULL), 'b', split(CAST(k AS STRING), '0'))",
        "CAST(CAST(k * 86400 AS TIMESTAMP) AS DATE)",
        "CAST(k % 250 AS SMALLINT), CAST(k div 250 - 100 AS TINYINT), k % 2 = 0"
      })
  void keysThatRecurFarApartMakeOneGroupEach(String key) {
    try (Weir weir = open("memory", "16m", "shuffle.mode", "files", "testing.table.rows", "1000")) {
      String groups =
          "SELECT count(*) AS n FROM (SELECT id % 50000 AS k FROM range(200000)) t GROUP BY " + key;
      assertThat(rows(weir, "SELECT count(*), min(n), max(n) FROM (" + groups + ") g"))
          .isEqualTo("[50000,4,4]");
      assertThat(report(weir).bytesSpilled()).isPositive();
    }
  }

  @Test
  void aDistinctCountBesideASumSurvivesSpills() {
    try (Weir weir = open("memory", "16m")) {
      String groups =
          "SELECT count(DISTINCT v) AS d, sum(v) AS s FROM (SELECT id % 40000 AS k, id div 40000 % 10 + 1 AS v FROM range(1200000)) t GROUP BY k";
      assertThat(rows(weir, "SELECT d, s, count(*) FROM (" + groups + ") g GROUP BY d, s"))
          .isEqualTo("[10,165,40000]");
      assertThat(report(weir).bytesSpilled()).isPositive();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"16m", "48m", "512m"})
  void aFilteredSemiJoinOfFewLargeKeysLosesNoRow(String memory) {
    try (Weir weir = open("memory", memory)) {
      String side = "(SELECT id % 40 AS k FROM range(2000000))";
      assertThat(
              rows(
                  weir,
                  "SELECT count(*) FROM %1$s a LEFT SEMI JOIN %1$s b USING (k)".formatted(side)))
          .isEqualTo("[2000000]");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "JOIN,0",
    "LEFT JOIN,1400",
    "RIGHT JOIN,1400",
    "FULL JOIN,2800",
    "LEFT SEMI JOIN,0",
    "LEFT ANTI JOIN,1400"
  })
  void oneKeyLargerThanMemoryOnBothSides(String join, long alone) {
    try (Weir weir = open("memory", "16m")) {
      // Each side is 20 MB of one key; the condition pairs the 100 ids that they share.
      String side =
          "(SELECT id, id * 0 AS k, repeat('x', 14000 + CAST(id %% 2 AS INT)) AS pad FROM range(%d, %d))";
      String sql =
          "SELECT count(*), max(length(a.pad)) FROM %s a %s %s b ON a.k = b.k AND a.id <= b.id AND a.id >= b.id AND (a.id <> b.id OR length(a.pad) = length(b.pad))"
              .formatted(side.formatted(0, 1500), join, side.formatted(1400, 2900));
      assertThat(rows(weir, sql))
          .isEqualTo("[" + (alone + (join.contains("ANTI") ? 0 : 100)) + ",14001]");
      assertThat(report(weir).bytesSpilled()).isPositive();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "LEFT JOIN,'[100001,1]'",
    "FULL JOIN,'[100001,1]'",
    "LEFT SEMI JOIN,'[1,0]'",
    "LEFT ANTI JOIN,'[1,1]'"
  })
  void aHotPartitionThatDriversShareGivesEachLeftRowItsDue(String join, String answer) {
    try (Weir weir = open("memory", "64m", "broadcast.threshold", "-1")) {
      String sql =
          "SELECT count(*), sum(IF(l.id = 2, 1, 0)) FROM range(1, 3) l "
              + join
              + " (SELECT id * 0 + 1 AS k FROM range(100000)) r ON l.id = r.k";
      assertThat(rows(weir, sql)).isEqualTo(answer);
      assertThat(report(weir).plan()).contains("1 hot and shared");
      weir.conf().set("adaptive.skew", "false");
      assertThat(rows(weir, sql)).isEqualTo(answer);
      assertThat(report(weir).plan()).doesNotContain("hot and shared");
    }
  }

  @Test
  void twoSortsShareATinyBudget() {
    try (Weir weir = open("memory", "16m", "query.memory", "6m")) {
      String sorted =
          "(SELECT id, xxhash64(id) AS h FROM range(600000) ORDER BY h %s LIMIT 400000)";
      String sql =
          "SELECT count(*) FROM "
              + sorted.formatted("ASC")
              + " a JOIN "
              + sorted.formatted("DESC")
              + " b USING (h)";
      assertThat(rows(weir, sql)).isEqualTo("[200000]");
      assertThat(report(weir).peakMemoryBytes()).isLessThanOrEqualTo(6 << 20);
    }
  }

  @Test
  void manyHoldingOperatorsShareTheBudget() {
    try (Weir weir = open("memory", "16m")) {
      String sql = "SELECT id AS k, id AS v FROM range(150000)";
      for (int level = 0; level < 12; level++) {
        sql =
            "SELECT /*+ BROADCAST(r) */ k, max(v) + 1 AS v FROM ("
                + sql
                + ") t JOIN range(150000) r ON k = r.id GROUP BY k";
      }
      assertThat(rows(weir, "SELECT count(*), min(v - k), max(v - k) FROM (" + sql + ") t"))
          .isEqualTo("[150000,12,12]");
    }
  }

  @Test
  void longsSortInNumericOrder() {
    try (Weir weir = open("memory", "16m", "testing.table.rows", "2", "testing.batch.rows", "2")) {
      String values =
          "(2147483647L), (0L), (9223372036854775807L), (4294967296L), (-9223372036854775807L - 1), (NULL)";
      assertThat(rows(weir, "SELECT * FROM VALUES " + values + " t(v) ORDER BY v"))
          .isEqualTo(
              "[null][-9223372036854775808][0][2147483647][4294967296][9223372036854775807]");
    }
  }

  @Test
  @Tag("sweep")
  void valuesOfAnEighthOfMemoryAreSortedGroupedAndJoined() {
    try (Weir weir = open("memory", "64m")) {
      weir.sql(
          "CREATE TEMPORARY VIEW big AS SELECT id, concat(repeat('x', IF(id % 100 = 7, 8000000, 5)), id % 300) AS s FROM range(1200)");
      assertThat(rows(weir, "SELECT count(*), max(length(s)) FROM (SELECT DISTINCT s FROM big) d"))
          .isEqualTo("[300,8000003]");
      assertThat(rows(weir, "SELECT id FROM (SELECT * FROM big ORDER BY s DESC, id LIMIT 2) t"))
          .isEqualTo("[7][307]");
      assertThat(rows(weir, "SELECT id FROM big ORDER BY s DESC, id OFFSET 1199"))
          .isEqualTo("[900]");
      assertThat(rows(weir, "SELECT count(*) FROM big a JOIN big b USING (s)")).isEqualTo("[4800]");
      assertThatThrownBy(
              () -> rows(weir, "SELECT repeat('x', 9000000 + CAST(id AS INT)) FROM range(2)"))
          .hasMessageContaining("[LIMIT_EXCEEDED]");
    }
  }

  @Test
  void anExpressionThatIsStoppedForItsSizeStartsAgainCleanly() {
    try (Weir weir = open("memory", "16m", "testing.expression.bytes", "1")) {
      assertThat(rows(weir, "SELECT concat(id, ' and a literal that is not inline') FROM range(2)"))
          .isEqualTo("[0 and a literal that is not inline][1 and a literal that is not inline]");
    }
  }

  @Test
  void cachedTablesAndUnreadResultsMakeRoomForOtherQueries() {
    try (Weir weir = open("memory", "16m")) {
      weir.sql("CACHE TABLE t AS SELECT id, xxhash64(id) AS h FROM range(900000)");
      try (RowIterator unread = weir.sql("SELECT id, h FROM t").toLocalIterator()) {
        Question.of(1, 200_000).ask(weir);
        assertThat(Internals.bytesOnDisk(weir)).isPositive();
        long next = 0;
        while (unread.hasNext() && unread.next().getLong(0) == next) {
          next++;
        }
        assertThat(next).isEqualTo(900_000);
      }
      assertThat(rows(weir, "SELECT count(*) FROM t WHERE h = xxhash64(id)")).isEqualTo("[900000]");
    }
  }

  @Test
  @Tag("sweep")
  void aHundredThousandPartitionsFitTheLeastMemory() {
    try (Weir weir = open("memory", "16m")) {
      long[] sizes = weir.range(300_000).repartition(100_000, "id").partitionSizes();
      assertThat(sizes).hasSize(100_000);
      assertThat(Arrays.stream(sizes).sum()).isEqualTo(300_000);
      assertThat(
              rows(
                  weir,
                  "SELECT count(*) FROM (SELECT /*+ REPARTITION(100000, id) */ id FROM range(300000)) t WHERE spark_partition_id() = pmod(hash(id), 100000)"))
          .isEqualTo("[300000]");
    }
  }

  @Test
  void aPlanThatCannotFitIsRefusedWithItsFigure() {
    try (Weir weir = open("memory", "16m", "query.memory", "1m")) {
      assertThatThrownBy(() -> Question.of(1, 10).ask(weir))
          .hasMessageContainingAll(
              "[OUT_OF_MEMORY] This query needs at least", "`query.memory` is 1.0 MiB");
    }
  }
}
