package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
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
    weir.createDataFrame(LongStream.of(values).mapToObj(RowFactory::create).toList(), "v bigint")
        .createOrReplaceTempView("t");
    weir.sql("cache table t");
    for (int round = 0; round < 20; round++) {
      long from = values[random.nextInt(values.length)];
      long to = from + random.nextLong(3 * span);
      long step = 1 + random.nextLong(span / 20);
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

  private static List<String> expected(long[] values, LongPredicate test) {
    long[] kept = LongStream.of(values).filter(test).toArray();
    return List.of("[" + kept.length + "," + LongStream.of(kept).reduce(0, (a, b) -> a ^ b) + "]");
  }
}
