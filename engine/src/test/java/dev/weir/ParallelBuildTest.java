package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Joins whose tables, filters or hot keys all workers share, against nested loops and maps in Java.
 */
class ParallelBuildTest extends EngineFixture {
  private static final int BUILD_ROWS = 6000;
  private static final int PROBE_ROWS = 30_000;

  /**
   * The size of a join's result and the sum of each side's ids, in which a missing side counts as
   * 0.
   */
  private static final class Totals {
    long rows;
    long left;
    long right;

    void add(long leftId, long rightId) {
      rows++;
      left += leftId;
      right += rightId;
    }

    @Override
    public String toString() {
      return "[%d,%d,%d]".formatted(rows, left, right);
    }
  }

  @BeforeEach
  void openWithManyThreads() {
    weir.close();
    weir = Weir.builder().memory("256m").threads(8).open();
    // Morsels are counted in batches, so small batches make small tables worth sharing.
    weir.conf().set("testing.batch.rows", 32);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
              an array of close keys    | 6000 | 1       | %s
              ranks of sparse keys      | 6000 | 100     | %s
              a hash of far keys        | 6000 | 1000003 | %s
              repeated close keys       | 2000 | 1       | %s
              repeated sparse keys      | 2000 | 100     | %s
              few close keys            | 50   | 1       | %s
          few far keys                  | 50   | 1000003 | %s
              long strings that repeat  | 2000 | 7       | concat('a key that is not inline ', %s)
          """)
  void everyKindOfIndexIsBuiltByAllWorkers(String kind, int keys, long step, String form) {
    Totals inner = new Totals();
    Totals outer = new Totals();
    Map<Long, List<Long>> built =
        LongStream.range(0, BUILD_ROWS).boxed().collect(Collectors.groupingBy(id -> id * 7 % keys));
    Set<Long> matched = new HashSet<>();
    for (long id = 0; id < PROBE_ROWS; id++) {
      for (long other : built.getOrDefault(id * 3 % 9000, List.of())) {
        inner.add(id, other);
        outer.add(id, other);
        matched.add(other);
      }
    }
    LongStream.range(0, BUILD_ROWS)
        .filter(id -> !matched.contains(id))
        .forEach(id -> outer.add(0, id));
    weir.range(BUILD_ROWS)
        .selectExpr("id", form.formatted("id * 7 % " + keys + " * " + step) + " AS k")
        .createOrReplaceTempView("r");
    weir.range(PROBE_ROWS)
        .selectExpr("id", form.formatted("id * 3 % 9000 * " + step) + " AS k")
        .createOrReplaceTempView("l");
    String query =
        "SELECT /*+ BROADCAST(r) */ count(*), sum(l.id), sum(r.id) FROM l %s JOIN r ON l.k = r.k";
    assertThat(rows(query.formatted("INNER"))).as(kind).containsExactly(inner.toString());
    assertThat(rows(query.formatted("RIGHT"))).as(kind).containsExactly(outer.toString());
  }

  @Test
  void twoWorkersShareAHashIndexOnlyIfItIsLarge() {
    try (Weir two = Weir.builder().memory("256m").threads(2).open()) {
      for (int rows : new int[] {40_000, 280_000}) {
        assertThat(
                rows(
                    two.sql(
                        "SELECT /*+ BROADCAST(r) */ count(*) FROM range(0, 900000, 3) l JOIN range(%d) r ON l.id * 1000003 = r.id DIV 2 * 1000003"
                            .formatted(rows))))
            .containsExactly("[" + 2 * Math.ceilDiv(rows / 2, 3) + "]");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"INNER", "LEFT", "RIGHT", "FULL", "LEFT SEMI", "LEFT ANTI"})
  void aKeyTooLargeOnBothSidesIsShared(String type) {
    weir.conf().set("broadcast.threshold", -1);
    weir.conf().set("testing.table.rows", 40);
    weir.range(700).selectExpr("id", "if(id < 500, 0, id) AS k").createOrReplaceTempView("l");
    weir.range(600).selectExpr("id", "if(id < 400, 0, id + 50) AS k").createOrReplaceTempView("r");
    LongUnaryOperator left = id -> id < 500 ? 0 : id;
    LongUnaryOperator right = id -> id < 400 ? 0 : id + 50;
    BiPredicate<Long, Long> equal = (l, r) -> left.applyAsLong(l) == right.applyAsLong(r);
    BiPredicate<Long, Long> residual = (l, r) -> l * 2 < r - 90;
    assertShared(type, "l.k = r.k", equal);
    assertShared(type, "l.k = r.k AND l.id * 2 < r.id - 90", equal.and(residual));
    assertShared(type, "l.id * 2 < r.id - 90", residual);
  }

  private void assertShared(String type, String condition, BiPredicate<Long, Long> matches) {
    boolean pairs = !type.startsWith("LEFT ");
    Totals expected = new Totals();
    BitSet matchedRight = new BitSet();
    for (long l = 0; l < 700; l++) {
      boolean matched = false;
      for (long r = 0; r < 600; r++) {
        if (matches.test(l, r)) {
          matched = true;
          matchedRight.set((int) r);
          if (pairs) {
            expected.add(l, r);
          }
        }
      }
      if (matched ? type.equals("LEFT SEMI") : Set.of("LEFT", "FULL", "LEFT ANTI").contains(type)) {
        expected.add(l, 0);
      }
    }
    if (type.equals("RIGHT") || type.equals("FULL")) {
      IntStream.range(0, 600).filter(r -> !matchedRight.get(r)).forEach(r -> expected.add(0, r));
    }
    assertThat(
            rows(
                "SELECT count(*), sum(l.id), %s FROM l %s JOIN r ON %s"
                    .formatted(pairs ? "sum(r.id)" : "0", type, condition)))
        .as(condition)
        .containsExactly(expected.toString());
    assertThat(weir.lastQuery().orElseThrow().plan()).as(condition).contains("hot and shared");
  }
}
