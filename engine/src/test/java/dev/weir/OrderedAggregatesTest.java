package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Holds the aggregates that keep or weigh all of a group's values to a plain model, in memory and
 * spilled.
 */
class OrderedAggregatesTest extends EngineFixture {
  record Reading(long id, int shop, Long amount, String word) {}

  @ParameterizedTest
  @CsvSource({"1, 300, 7, false", "2, 300, 90, true", "3, 5000, 1, false", "4, 60000, 15000, true"})
  void eachAgreesWithTheModel(int seed, int count, int shops, boolean spills) {
    Random random = new Random(seed);
    List<Reading> readings =
        LongStream.range(0, count)
            .mapToObj(id ->
                new Reading(
                    id,
                    random.nextInt(shops),
                    random.nextInt(6) == 0
                        ? null
                        : (long) random.nextInt(40) * random.nextInt(4) - 9,
                    random.nextInt(6) == 0
                        ? null
                        : "é".repeat(random.nextInt(3) * 20) + random.nextInt(9)))
            .toList();
    if (spills) {
      weir.close();
      weir = Weir.builder().memory("16m").threads(2).open();
      if (count < 1000) {
        beHarsh();
      }
    }
    weir.createDataFrame(readings, Reading.class).createOrReplaceTempView("readings");
    List<Row> rows =
        weir.sql(
                """
                SELECT shop,
                  listagg(word, '|') WITHIN GROUP (ORDER BY amount DESC NULLS FIRST, id),
                  listagg(DISTINCT word) WITHIN GROUP (ORDER BY word),
                  mode(amount, true), mode() WITHIN GROUP (ORDER BY word),
                  try_sum(amount), try_sum(if(id % 7 = 0, 9223372036854775807, abs(amount))), try_avg(amount),
                  percentile(amount, 0.3), percentile(amount, 0.5, id % 3), skewness(amount), kurtosis(amount)
                FROM readings GROUP BY shop\
                """)
            .collectAsList();
    Map<Integer, List<Reading>> groups =
        readings.stream().collect(Collectors.groupingBy(Reading::shop));
    assertThat(rows).hasSameSizeAs(groups.keySet());
    for (Row row : rows) {
      List<Object> expected = model(groups.get(row.getInt(0)));
      for (int at = 0; at < expected.size(); at++) {
        Object want = expected.get(at);
        Object got = row.get(at + 1);
        if (!Objects.equals(got, want)
            && !(want instanceof Double number
                && got instanceof Double other
                && Math.abs(number - other) < 1e-8)) {
          assertThat(got).as("column %d of %s", at + 1, groups.get(row.getInt(0))).isEqualTo(want);
        }
      }
    }
    if (spills && count > 1000) {
      assertThat(weir.lastQuery().orElseThrow().bytesWritten()).isPositive();
    }
  }

  private static List<Object> model(List<Reading> group) {
    List<Long> amounts =
        group.stream().map(Reading::amount).filter(Objects::nonNull).sorted().toList();
    List<String> words =
        group.stream().map(Reading::word).filter(Objects::nonNull).sorted().toList();
    Comparator<Reading> order =
        Comparator.comparing(
                Reading::amount, Comparator.nullsFirst(Comparator.<Long>reverseOrder()))
            .thenComparingLong(Reading::id);
    double mean = amounts.stream().mapToLong(each -> each).average().orElse(0);
    IntToDoubleFunction moment =
        power ->
            amounts.stream().mapToDouble(each -> Math.pow(each - mean, power)).average().orElse(0);
    double variance = moment.applyAsDouble(2);
    return Arrays.asList(
        words.isEmpty()
            ? null
            : group.stream()
                .sorted(order)
                .map(Reading::word)
                .filter(Objects::nonNull)
                .collect(Collectors.joining("|")),
        words.isEmpty() ? null : words.stream().distinct().collect(Collectors.joining()),
        commonest(amounts),
        commonest(words),
        sum(amounts.stream()),
        sum(
            group.stream()
                .filter(each -> each.id % 7 == 0 || each.amount != null)
                .map(each -> each.id % 7 == 0 ? Long.MAX_VALUE : Math.abs(each.amount))),
        amounts.isEmpty() ? null : mean,
        percentile(amounts, 0.3),
        percentile(
            group.stream()
                .filter(each -> each.amount != null)
                .flatMap(each -> Collections.nCopies((int) (each.id % 3), each.amount).stream())
                .sorted()
                .toList(),
            0.5),
        variance == 0 ? null : moment.applyAsDouble(3) / Math.pow(variance, 1.5),
        variance == 0 ? null : moment.applyAsDouble(4) / (variance * variance) - 3);
  }

  private static Long sum(Stream<Long> values) {
    return values
        .map(BigInteger::valueOf)
        .reduce(BigInteger::add)
        .filter(total -> total.bitLength() < Long.SIZE)
        .map(BigInteger::longValue)
        .orElse(null);
  }

  private static <T> T commonest(List<T> sorted) {
    return sorted.stream()
        .distinct()
        .max(Comparator.comparingInt(each -> Collections.frequency(sorted, each)))
        .orElse(null);
  }

  private static Double percentile(List<Long> sorted, double fraction) {
    if (sorted.isEmpty()) {
      return null;
    }
    double place = fraction * (sorted.size() - 1);
    long below = sorted.get((int) place);
    return below + (place - Math.floor(place)) * (sorted.get((int) Math.ceil(place)) - below);
  }
}
