package dev.weir.bench.reports;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openjdk.jmh.infra.BenchmarkParams;

/** Fails a run in which two engines, or two runs of one, answer the same question differently. */
public final class Answers {
  private static final Map<String, String> FIRST = new ConcurrentHashMap<>();

  private static final AtomicInteger DIFFERENCES = new AtomicInteger();

  private static final Pattern FRACTION = Pattern.compile("-?\\d+(\\.\\d+([Ee][-+]?\\d+)?|E-\\d+)");

  private Answers() {}

  public static int differences() {
    return DIFFERENCES.get();
  }

  /** Checks an answer, or notes that DuckDB could not give one within its memory. */
  public static String unlessOutOfMemory(
      String question, BenchmarkParams params, Supplier<String> query) {
    Optional<String> answer = ifItFits(query);
    if (answer.isEmpty()) {
      Ratios.didNotFinish(params);
    }
    return answer.map(text -> check(question, text)).orElse("");
  }

  /** Returns an answer, or nothing if DuckDB ran out of memory. */
  public static Optional<String> ifItFits(Supplier<String> query) {
    try {
      return Optional.of(query.get());
    } catch (IllegalStateException e) {
      if (!String.valueOf(e.getMessage()).contains("Out of Memory")) {
        throw e;
      }
      return Optional.empty();
    }
  }

  public static String check(String question, String answer) {
    Optional<String> difference =
        answer.isEmpty() ? Optional.of(question + " gave nothing") : difference(question, answer);
    if (difference.isPresent()) {
      DIFFERENCES.incrementAndGet();
      throw new IllegalStateException(difference.get());
    }
    return answer;
  }

  /** Returns where an answer first differs from the first one to the same question, if it does. */
  public static Optional<String> difference(String question, String answer) {
    return difference(question, answer, text -> text.split(" ", -1));
  }

  /** Like {@link #difference(String, String)}, for values that may come in any order. */
  public static Optional<String> differenceInAnyOrder(String question, String answer) {
    Comparator<String> byValue =
        Comparator.comparingDouble(
            word -> FRACTION.matcher(word).matches() ? Double.parseDouble(word) : Double.NaN);
    return difference(
        question,
        answer,
        text ->
            Stream.of(text.split(" ", -1))
                .sorted(byValue.thenComparing(Comparator.naturalOrder()))
                .toArray(String[]::new));
  }

  private static Optional<String> difference(
      String question, String answer, Function<String, String[]> split) {
    String[] first = split.apply(FIRST.computeIfAbsent(question, _ -> answer));
    String[] words = split.apply(answer);
    int at = 0;
    while (at < Math.min(first.length, words.length) && agree(first[at], words[at])) {
      at++;
    }
    return at == Math.max(first.length, words.length)
        ? Optional.empty()
        : Optional.of(
            "%s gave %s and then %s, from word %d"
                .formatted(question, excerpt(first, at), excerpt(words, at), at + 1));
  }

  private static List<String> excerpt(String[] words, int from) {
    return Arrays.stream(words).skip(from).limit(8).toList();
  }

  /**
   * DuckDB divides decimals as doubles, where Spark's rules keep six places. A sum of doubles
   * depends on their order.
   */
  private static boolean agree(String left, String right) {
    return left.equals(right) || differByRounding(left, right);
  }

  private static boolean differByRounding(String left, String right) {
    if (!FRACTION.matcher(left).matches() || !FRACTION.matcher(right).matches()) {
      return false;
    }
    double value = Double.parseDouble(left);
    return Math.abs(value - Double.parseDouble(right)) <= Math.max(1e-6, 1e-9 * Math.abs(value));
  }
}
