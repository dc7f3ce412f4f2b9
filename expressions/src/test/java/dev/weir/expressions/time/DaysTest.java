package dev.weir.expressions.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class DaysTest {
  @Test
  void everyFieldIsTheJdks() {
    LongStream.concat(
            LongStream.range(-150_000, 150_000), new Random(1).ints(50_000).asLongStream())
        .forEach(days -> {
          LocalDate date = LocalDate.ofEpochDay(days);
          long[] fields = {
            Days.year(days),
            Days.month(days),
            Days.dayOfMonth(days),
            Days.dayOfYear(days),
            Days.plusMonths(days, 13)
          };
          long[] expected = {
            date.getYear(),
            date.getMonthValue(),
            date.getDayOfMonth(),
            date.getDayOfYear(),
            date.plusMonths(13).toEpochDay()
          };
          if (!Arrays.equals(fields, expected)) {
            assertThat(fields).as("%s", date).isEqualTo(expected);
          }
        });
  }
}
