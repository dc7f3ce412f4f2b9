package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.ErrorCode;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Wide rows and growing groups in 64 MiB. */
class WideValuesTest {
  /** Queries of {@code t(id, g, s)}, in which only the first eight bytes of a string matter. */
  private static final List<String> EVERY_OPERATOR =
      List.of(
          "SELECT left(s, 8), row_number() OVER (ORDER BY s DESC) FROM t",
          "SELECT left(s, 8) FROM (SELECT s FROM t ORDER BY s LIMIT 70)",
          "SELECT left(s, 8) FROM (SELECT DISTINCT s FROM t)",
          "SELECT left(s, 8), count(*) FROM (SELECT s FROM t UNION ALL SELECT s FROM t WHERE g = 1) GROUP BY s",
          "SELECT left(min(s), 8), left(max(s), 8), left(min_by(s, id), 8) FROM t GROUP BY id % 60",
          "SELECT left(first(s), 8) FROM t GROUP BY id",
          "SELECT id % 60, size(collect_set(s)) FROM t GROUP BY 1",
          "SELECT id, left(max(s) OVER (ORDER BY id ROWS 90 PRECEDING), 8) FROM t",
          "SELECT id, left(min(s) OVER (PARTITION BY g ORDER BY id), 8), left(lag(s, 3) OVER (PARTITION BY g ORDER BY id), 8) FROM t",
          "SELECT left(s, 8) FROM (SELECT s, rank() OVER (PARTITION BY s ORDER BY id) AS r FROM t) WHERE r < 2",
          "SELECT a.id, b.id FROM t a FULL JOIN (SELECT * FROM t WHERE id > 3) b ON a.s = b.s",
          "SELECT a.id, b.id FROM t a LEFT JOIN (SELECT s, id, id % 2 AS g FROM t) b ON a.g = b.g AND a.s < b.s",
          "SELECT /*+ MERGE(a) */ a.id, b.id FROM t a JOIN t b ON a.g = b.g AND a.s < b.s",
          "SELECT a.id, b.id FROM t a JOIN t b ON a.s < b.s",
          "SELECT a.id, b.id FROM t a JOIN t b ON substr(concat(left(a.s, 7), b.s, a.s), 7, 9) < '5' WHERE a.id < 12 AND b.id < 12",
          "SELECT left(s, 8) FROM (SELECT /*+ REPARTITION(100, id) */ * FROM t)",
          "SELECT left(s, 8) FROM (SELECT /*+ REPARTITION_BY_RANGE(50, s) */ * FROM t)",
          "SELECT left(s, 8), e FROM (SELECT DISTINCT s, e FROM (SELECT s, explode(sequence(1, 90)) AS e FROM t WHERE id < 2))",
          "SELECT r.id, left(max(s), 8) FROM (SELECT s FROM t WHERE id < 2) CROSS JOIN range(90) r GROUP BY r.id");

  private static Weir open(int threads) {
    return Weir.builder().memory("64m").threads(threads).open();
  }

  private static List<String> rows(Weir weir, String query) {
    return EngineFixture.sorted(weir.sql(query));
  }

  /**
   * Defines {@code t}, with each row from another morsel, so that all drivers make wide values at
   * once.
   */
  private static void define(Weir weir, int rows, int padding) {
    weir.sql(
        """
        CREATE OR REPLACE TEMP VIEW t AS
        SELECT id, id %% 7 AS g, concat(string(10000000 + id * 7919 %% 10007), repeat('x', %d)) AS s
        FROM (SELECT id DIV 4000 AS id FROM range(%d) WHERE id %% 4000 = 0)\
        """
            .formatted(padding, 4000L * rows));
  }

  @Test
  void groupsThatOutgrowTheirTableSpill() {
    assertCollects(16, 100_000, 1000, 1000);
  }

  @Tag("sweep")
  @ParameterizedTest
  @CsvSource({
    "4, 2000000, 100, 2000",
    "16, 2000000, 100, 2000",
    "2, 400000, 1000, 4000",
    "16, 7000, 1000, 1"
  })
  void largerListsAreCollected(int threads, int rows, int length, int groups) {
    assertCollects(threads, rows, length, groups);
  }

  private static void assertCollects(int threads, int rows, int length, int groups) {
    long each = rows / groups;
    long spread = groups * (each - 1);
    try (Weir weir = open(threads)) {
      assertThat(
              rows(
                  weir,
                  """
                  SELECT count(*), min(size(l)), max(size(l)), sum(bigint(trim(array_max(l))) - bigint(trim(array_min(l))))
                  FROM (SELECT collect_list(lpad(string(id), %d, ' ')) AS l FROM range(%d) GROUP BY id %% %d)\
                  """
                      .formatted(length, rows, groups)))
          .containsExactly("[%d,%d,%d,%d]".formatted(groups, each, each, groups * spread));
    }
  }

  @Test
  void rowsThatWaitForAFinerPartitionAreNotOneLongList() {
    try (Weir weir = Weir.builder().memory("16m").threads(1).open()) {
      // With one hash, every row is in one partition, and few groups are in its table.
      weir.conf().set("testing.hash.constant", true);
      weir.conf().set("testing.batch.rows", 16);
      weir.conf().set("testing.table.rows", 16);
      assertThat(
              rows(
                  weir,
                  "SELECT count(*), min(size(l)), max(size(l)) FROM (SELECT collect_list(lpad(string(id), 1000, 'x')) AS l FROM range(6400) GROUP BY id % 64)"))
          .containsExactly("[64,100,100]");
    }
  }

  @Test
  void oneListOfAllRowsIsGatheredOrRefusedByItsSize() {
    try (Weir weir = open(16)) {
      String query = "SELECT size(collect_list(lpad(string(id), 100, 'x'))) FROM range(%d)";
      assertThat(rows(weir, query.formatted(70_000))).containsExactly("[70000]");
      EngineFixture.assertFails(
          ErrorCode.LIMIT_EXCEEDED, "past the limit", () -> rows(weir, query.formatted(200_000)));
    }
  }

  @Test
  void wideRowsAreJoined() {
    try (Weir weir = open(2)) {
      define(weir, 2000, 150_000);
      long ascents =
          LongStream.range(1, 2000)
              .filter(id -> (id - 1) * 7919 % 10007 < id * 7919 % 10007)
              .count();
      assertThat(
              rows(
                  weir,
                  "SELECT count(*), count_if(a.s < b.s) FROM t a JOIN t b ON a.id + 1 = b.id"))
          .containsExactly("[1999," + ascents + "]");
    }
  }

  @Test
  void aFrameOfWideStringsHasAMaximum() {
    try (Weir weir = open(2)) {
      define(weir, 120, 1_000_000);
      List<String> expected =
          IntStream.range(0, 120)
              .mapToObj(id ->
                  "[%d,%d]"
                      .formatted(
                          id,
                          10_000_000
                              + IntStream.rangeClosed(Math.max(0, id - 90), id)
                                  .map(at -> at * 7919 % 10007)
                                  .max()
                                  .orElseThrow()))
              .sorted()
              .toList();
      assertThat(
              rows(
                  weir,
                  "SELECT id, substr(max(s) OVER (ORDER BY id ROWS 90 PRECEDING), 1, 8) FROM t"))
          .isEqualTo(expected);
    }
  }

  @Test
  void aFewWideValuesAreNotCopiedForEveryNarrowRow() {
    try (Weir weir = open(2)) {
      String rows =
          "(SELECT id, if(id < 80, concat(string(999 - id), repeat('x', 1000000)), '0') AS s FROM range(1500))";
      assertThat(
              rows(
                  weir,
                  "SELECT count_if(s > '1') FROM (SELECT lag(s, 1000) OVER (ORDER BY id) AS s FROM "
                      + rows
                      + ")"))
          .containsExactly("[80]");
    }
  }

  @Test
  void valuesNearTheLimitLeaveRoomForFewDrivers() {
    try (Weir weir = open(16)) {
      define(weir, 24, 7_900_000);
      assertThat(rows(weir, "SELECT count(DISTINCT s) FROM t")).containsExactly("[24]");
    }
  }

  /**
   * The answers are those for strings without their padding, which the differential tests hold to
   * DuckDB's.
   */
  @Tag("sweep")
  @ParameterizedTest
  @ValueSource(ints = {2, 16})
  void everyOperatorTakesWideValues(int threads) {
    try (Weir weir = open(threads)) {
      define(weir, 120, 5);
      List<List<String>> expected =
          EVERY_OPERATOR.stream().map(query -> rows(weir, query)).toList();
      define(weir, 120, 1_000_000);
      for (int at = 0; at < expected.size(); at++) {
        assertThat(rows(weir, EVERY_OPERATOR.get(at)))
            .as(EVERY_OPERATOR.get(at))
            .isEqualTo(expected.get(at));
      }
      weir.sql("CACHE TABLE t");
      assertThat(rows(weir, EVERY_OPERATOR.getFirst())).isEqualTo(expected.getFirst());
    }
  }
}
