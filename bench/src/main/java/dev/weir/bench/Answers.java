package dev.weir.bench;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Fails a run in which two engines, or two runs of one, answer the same question differently. */
final class Answers {
  private static final Map<String, String> FIRST = new ConcurrentHashMap<>();

  private static final AtomicInteger DIFFERENCES = new AtomicInteger();

  private Answers() {}

  static int differences() {
    return DIFFERENCES.get();
  }

  static String check(String question, String answer) {
    String first = FIRST.computeIfAbsent(question, _ -> answer);
    if (answer.isEmpty() || !first.equals(answer)) {
      DIFFERENCES.incrementAndGet();
      throw new IllegalStateException(question + " gave " + first + "and then " + answer);
    }
    return answer;
  }
}
