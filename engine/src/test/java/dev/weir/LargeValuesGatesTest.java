package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Sums, arrays and joins just past the sizes at which their quick ways stop. */
class LargeValuesGatesTest extends EngineFixture {
  @Test
  void narrowValuesFarFromZeroAreSummedExactly() {
    weir.sql("CACHE TABLE far AS SELECT 1125899906842624 + id % 100 AS v FROM range(3000)");
    assertThat(weir.sql("SELECT sum(v) FROM far").first().getLong(0))
        .isEqualTo(3000 * (1L << 50) + 30 * 4950);
  }

  /** A sort holds each array as one run of bytes. */
  @Test
  void longMembersAreExplodedOverSeveralBatches() {
    assertThat(
            rows(
                """
                SELECT count(*), sum(length(e)), sum(p) FROM (
                  SELECT posexplode(a) AS (p, e) FROM (
                    SELECT id, transform(sequence(1, 200), n -> repeat('x', 2000 + n * CAST(id AS INT))) AS a FROM range(3) ORDER BY -id LIMIT 3))
                """))
        .containsExactly("[600,1260300,59700]");
  }

  @Test
  void longFramesAreCollectedOverSeveralBatches() {
    assertThat(
            rows(
                """
                SELECT sum(size(a)), sum(length(array_join(a, ''))) FROM (
                  SELECT collect_list(repeat('x', 1000 + CAST(id % 1 AS INT))) OVER (ORDER BY id) AS a FROM range(100))
                """))
        .containsExactly("[5050,5050000]");
  }

  @Test
  void aTableTooLargeToShareIsShuffledThoughTheProbeSideIsInOrder() {
    try (Weir engine = Weir.builder().memory("384m").open()) {
      engine.sql("CACHE TABLE keys AS SELECT id AS k, id * 3 AS v FROM range(700000)");
      engine.sql("CACHE TABLE probes AS SELECT id DIV 3 AS k FROM range(2100000)");
      String sql = "SELECT sum(v) FROM probes JOIN keys USING (k)";
      assertThat(engine.sql(sql).first().getLong(0)).isEqualTo(9 * (700_000L * 699_999 / 2));
      assertThat(engine.sql("EXPLAIN ANALYZE " + sql).first().getString(0))
          .contains("ShuffledHashJoin");
    }
  }
}
