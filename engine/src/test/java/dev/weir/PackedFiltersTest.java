package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.LongPredicate;
import java.util.function.ToIntFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ranges and join keys are tested on cached integers as they are packed, in each width. */
class PackedFiltersTest extends EngineFixture {
  @ParameterizedTest
  @CsvSource({"200, 0", "60000, -30000", "3000000, 9000000000", "250, -9223372036854775000"})
  void rowsAreThoseOfPlainJava(long span, long least) {
    Random random = new Random(span);
    // Each run of values lies close together, so batches fall before, inside and past a join's
    // keys.
    long[] values =
        LongStream.range(0, 20_037)
            .map(row -> least + row / 2048 * span / 2 + random.nextLong(span))
            .toArray();
    weir.createDataFrame(
            LongStream.of(values).mapToObj(v -> RowFactory.create(isNull(v) ? null : v)).toList(),
            "v bigint")
        .createOrReplaceTempView("t");
    weir.sql("cache table t");
    for (int round = 0; round < 20; round++) {
      long from = values[random.nextInt(values.length)];

      long step = round % 2 == 0 ? 1 + random.nextLong(span / 20) : 1;
      long to = from + random.nextLong(Math.min(3 * span, 3000 * step));
      String sum = "select count(*), coalesce(bit_xor(v), 0) from t ";
      assertThat(rows(sum + "where v >= %d and v <= %d".formatted(from, to)))
          .isEqualTo(expected(values, v -> v >= from && v <= to));
      assertThat(rows(sum + "where v %% 3 <> 1 and v > %d".formatted(from)))
          .isEqualTo(expected(values, v -> v % 3 != 1 && v > from));
      assertThat(
              rows(
                  sum
                      + "join range(%d, %d, %d) on v = id where v | 1 <> v"
                          .formatted(from, to, step)))
          .isEqualTo(
              expected(values, v -> v >= from && v < to && (v - from) % step == 0 && v % 2 == 0));
    }
  }

  /** Few enough that some batches have none. */
  private static boolean isNull(long value) {
    return value % 997 == 5;
  }

  @Test
  void aNullIsNoValueAtEitherEndOfAType() {
    for (String least : List.of("-32768S", "-2147483648", "-9223372036854775808L", "1")) {
      weir.sql(
          "CACHE TABLE ends AS SELECT id, CASE id %% 3 WHEN 0 THEN %1$s WHEN 1 THEN %1$s + 1Y END AS v FROM range(9000)"
              .formatted(least));
      assertThat(
              rows(
                  "SELECT count(v), count(DISTINCT v), count_if(v = %s) FROM ends WHERE id %% 2 = 0"
                      .formatted(least)))
          .containsExactly("[3000,2,1500]");
      assertThat(rows("SELECT count(*) FROM ends WHERE v <= %s + 1Y".formatted(least)))
          .containsExactly("[6000]");
      assertThat(rows("SELECT id FROM ends ORDER BY v NULLS FIRST, id DESC LIMIT 1"))
          .containsExactly("[8999]");
      assertThat(rows("SELECT id FROM ends WHERE id > 2 ORDER BY v NULLS LAST, id DESC LIMIT 1"))
          .containsExactly("[8997]");
      weir.sql("DROP VIEW ends");
    }
  }

  private static List<String> expected(long[] values, LongPredicate test) {
    long[] kept = LongStream.of(values).filter(v -> !isNull(v)).filter(test).toArray();
    return List.of("[" + kept.length + "," + LongStream.of(kept).reduce(0, (a, b) -> a ^ b) + "]");
  }

  /** Each run of rows has one kind of value, so that whole pages are ruled out. */
  @ParameterizedTest
  @CsvSource({"CACHE, double", "CREATE, float"})
  void pagesAreSkippedByFractionsAndByFields(String verb, String type) {
    weir.close();
    weir = Weir.builder().memory("64m").threads(2).open();
    List<String> values = List.of("-Infinity", "-1.5", "-0.0", "0.0", "2.5", "NaN");
    weir.sql(
        """
        %s TABLE t AS SELECT v, array(id) AS list, if(id %% 10 = 0, null, struct(struct(v, id) AS inner)) AS s
        FROM (SELECT id, CAST(if(id %% 10 = 0, null, get(split('%s', ','), int(id DIV 20000))) AS %s) AS v FROM range(140000))\
        """
            .formatted(verb, String.join(",", values), type));
    for (String column : List.of("v", "s.inner.v")) {
      for (String value : values) {
        // Adding zero makes one of the two zeros.
        ToIntFunction<String> order =
            other ->
                Double.compare(Double.parseDouble(other) + 0.0, Double.parseDouble(value) + 0.0);
        long below = 18_000 * values.stream().filter(other -> order.applyAsInt(other) < 0).count();
        long above = 18_000 * values.stream().filter(other -> order.applyAsInt(other) > 0).count();
        String test = "%s %%s %s('%s')".formatted(column, type, value);
        assertSkipsToFind(test.formatted("<"), below);
        assertSkipsToFind(test.formatted(">"), above);
        assertSkipsToFind(test.formatted("<="), 108_000 - above);
        assertSkipsToFind(test.formatted(">="), 108_000 - below);
        assertSkipsToFind(test.formatted("="), 108_000 - below - above);
      }
    }
    assertSkipsToFind("s.inner.id BETWEEN 100 AND 199", 90);
  }

  @ParameterizedTest
  @CsvSource({"CACHE", "CREATE"})
  void pagesAreSkippedHoweverAComparisonIsWritten(String verb) {
    weir.close();
    weir = Weir.builder().memory("64m").threads(2).open();
    weir.sql(
        """
        %s TABLE t AS SELECT id, int(id) AS i, float(id / 4) AS f, CAST(id / 4 AS DECIMAL(9, 2)) AS m,
          date_add(DATE '2000-01-01', int(id DIV 10000)) AS day FROM range(-150000, 150000)\
        """
            .formatted(verb));
    assertSkipsToFind("-149990 > id", 10);
    assertSkipsToFind("149990 <= id", 10);
    assertSkipsToFind("id <=> 5", 1);
    assertSkipsToFind("id IN (149999, 7, -150000, 150000)", 3);
    assertSkipsToFind("id < -149990 OR (f > 37499 AND i % 2 = 0)", 11);
    assertSkipsToFind("day IN ('2000-01-03', '2001-01-01')", 10_000);
    assertSkipsToFind("f IN (-0.0D, 0.25, 0.3)", 2);
    assertSkipsToFind("f < -37499.9", 1);
    assertSkipsToFind("i < -149999.5", 1);
    assertSkipsToFind("id > 149998.5", 1);
    assertSkipsToFind("m >= 37499.7499", 1);
    assertSkipsToFind("m <= -37499.9999", 1);
    assertSkipsToFind("m IN (0.251, 0.5)", 1);
    // A cast that rounds, or a part that has no bounds, rules nothing out.
    assertThat(rows("SELECT count(*) FROM t WHERE CAST(m AS DECIMAL(12, 0)) >= 37500"))
        .containsExactly("[2]");
    assertThat(rows("SELECT count(*) FROM t WHERE float(id + 0D) = 1 OR id = 149999"))
        .containsExactly("[2]");
    assertThat(rows("SELECT count(*) FROM t WHERE id IN (5, -id)")).containsExactly("[2]");
    try (PreparedQuery query = weir.prepare("SELECT count(*) FROM t WHERE id IN (?, ?, -150000)")) {
      assertThat(query.run(149_999L, 3L).getLong(0, 0)).isEqualTo(3);
      assertThat(query.run(null, 70_000L).getLong(0, 0)).isEqualTo(2);
    }
  }

  private void assertSkipsToFind(String test, long count) {
    try (RowIterator rows = weir.sql("SELECT count(*) FROM t WHERE " + test).toLocalIterator()) {
      assertThat(rows.next().getLong(0)).as(test).isEqualTo(count);
      assertThat(rows.hasNext()).isFalse();
      assertThat(rows.report().profile().operators())
          .as(test)
          .allMatch(step -> step.measured().rows() < count + 80_000);
    }
  }

  @ParameterizedTest
  @CsvSource({"double, 1", "double, -1", "float, 1", "float, -1"})
  void extremesOfFractionsAndOfFieldsAreThoseOfPlainJava(String type, int sign) {
    weir.sql(
        """
        CACHE TABLE t AS SELECT id, v, if(id %% 13 = 0, null, struct(id %% 80 AS age, struct(v) AS inner)) AS who
        FROM (SELECT id, CAST(CASE WHEN id = 15001 THEN double('NaN') WHEN id %% 7 > 0
          THEN %d * (1 + id * 7919 %% 20011) / 4 END AS %s) AS v FROM range(20000))\
        """
            .formatted(sign, type));
    for (int age : new int[] {-1, 20, 60, 78}) {
      List<Double> kept =
          LongStream.range(0, 20_000)
              .filter(id -> id % 13 != 0 && id % 80 > age && (id % 7 > 0 || id == 15_001))
              .mapToObj(id -> id == 15_001 ? Double.NaN : sign * (1 + id * 7919 % 20_011) / 4.0)
              .toList();
      for (String value : List.of("v", "who.inner.v")) {
        assertThat(
                rows(
                    "SELECT count(%1$s), min(%1$s), max(%1$s) FROM t WHERE who.age > %2$d"
                        .formatted(value, age)))
            .containsExactly(
                "["
                    + kept.size()
                    + ","
                    + Collections.min(kept)
                    + ","
                    + Collections.max(kept)
                    + "]");
      }
    }
  }
}
