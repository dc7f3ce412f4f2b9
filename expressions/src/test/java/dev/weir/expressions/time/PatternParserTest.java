package dev.weir.expressions.time;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Faults;
import dev.weir.memory.Budget;
import dev.weir.memory.MemoryPool;
import dev.weir.memory.Raw;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PatternParserTest {
  @Test
  void plainTextReadsAsItDoesTheLongWay() {
    Random random = new Random(1);
    try (MemoryPool pool = new MemoryPool(1 << 24, Faults.NONE);
        Budget budget = pool.budget("test")) {
      long data = budget.reservation("text").allocate(64).address();
      for (String pattern :
          List.of("yyyy-MM-dd", "dd.MM.yyyy HH:mm", "yyyyMMddHHmmss", "HH'h'mm", "MM/dd", "yyyy")) {
        PatternParser parser = new PatternParser(pattern);
        int plain = 0;
        for (int round = 0; round < 5000; round++) {
          StringBuilder text = new StringBuilder();
          new TimePattern(pattern).format(random.nextLong(1L << 56), Zone.UTC, text);
          if (random.nextBoolean()) {
            text.setCharAt(
                random.nextInt(text.length()), "0123456789-+:/ Hé".charAt(random.nextInt(17)));
          }
          byte[] bytes = text.toString().getBytes(StandardCharsets.UTF_8);
          Raw.copyFromArray(bytes, 0, data, bytes.length);
          long quick = parser.parsePlain(data, bytes.length, Zone.UTC);
          if (quick != PatternParser.NONE) {
            plain++;
            assertThat(quick).as(pattern + " " + text).isEqualTo(parser.parse(text, Zone.UTC));
          }
        }
        assertThat(plain).as(pattern).isGreaterThan(2000);
      }
    }
  }
}
