package dev.weir.bench.reports;

import java.io.PrintStream;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.RunResult;

/** Prints a JMH run as a table: each subject's median time, and how many times Weir's that is. */
public final class Ratios {
  private static final String SUBJECT = "subject";
  private static final String WEIR = "weir";

  private static final Set<String> UNFINISHED = ConcurrentHashMap.newKeySet();

  private Ratios() {}

  /** Notes that a case's subject ran out of memory, so that its time means nothing. */
  public static void didNotFinish(BenchmarkParams params) {
    UNFINISHED.add(params.id());
  }

  /** Returns each case's median times, by subject. */
  private static Map<String, Map<String, Double>> cases(Collection<RunResult> results) {
    Map<String, Map<String, Double>> cases = new LinkedHashMap<>();
    for (RunResult result : results) {
      BenchmarkParams params = result.getParams();
      String name =
          params.getParamsKeys().stream()
              .filter(key -> !key.equals(SUBJECT) && varies(results, key))
              .map(params::getParam)
              .collect(Collectors.joining(" "));
      double median =
          UNFINISHED.contains(params.id())
              ? Double.NaN
              : result.getPrimaryResult().getStatistics().getPercentile(50);
      cases.computeIfAbsent(name, _ -> new HashMap<>()).put(params.getParam(SUBJECT), median);
    }
    return cases;
  }

  /** Returns Weir's speed over a peer's, in each case that both finished. */
  private static Map<String, Double> against(String peer, Collection<RunResult> results) {
    Map<String, Double> ratios = new LinkedHashMap<>();
    cases(results).forEach((name, times) -> ratios.put(name, ratio(times, peer)));
    ratios.values().removeIf(ratio -> !Double.isFinite(ratio));
    return ratios;
  }

  public static void print(Collection<RunResult> results, PrintStream out) {
    Map<String, Map<String, Double>> cases = cases(results);
    Set<String> others = new LinkedHashSet<>();
    results.forEach(result -> others.add(result.getParams().getParam(SUBJECT)));
    others.remove(WEIR);
    out.printf(
        "%n%-18s %9s",
        "median " + results.iterator().next().getPrimaryResult().getScoreUnit().replace("/op", ""),
        WEIR);
    others.forEach(other -> out.printf(" %22s %7s", other, "ratio"));
    cases.forEach((name, times) -> {
      out.printf("%n%-18s %9.1f", name, time(times, WEIR));
      others.forEach(
          other -> out.printf(" %22.1f %6.2fx", time(times, other), ratio(times, other)));
    });
    out.println();
    for (String other : others) {
      double[] ratios =
          against(other, results).values().stream()
              .mapToDouble(Double::doubleValue)
              .sorted()
              .toArray();
      if (ratios.length > 0) {
        double mean = Math.exp(Arrays.stream(ratios).map(Math::log).average().orElseThrow());
        out.printf(
            "%s against Weir: geometric mean %.2fx, least %.2fx, in total %.2fx, over %d of %d cases%n",
            other,
            mean,
            ratios[0],
            total(cases, other) / total(cases, WEIR),
            ratios.length,
            cases.size());
      }
    }
  }

  private static boolean varies(Collection<RunResult> results, String key) {
    return key.equals("job")
        || results.stream().map(result -> result.getParams().getParam(key)).distinct().count() > 1;
  }

  private static double total(Map<String, Map<String, Double>> cases, String subject) {
    return cases.values().stream().mapToDouble(times -> time(times, subject)).sum();
  }

  /** A subject that failed has no time. */
  private static double time(Map<String, Double> times, String subject) {
    return times.getOrDefault(subject, Double.NaN);
  }

  private static double ratio(Map<String, Double> times, String subject) {
    return time(times, subject) / time(times, WEIR);
  }
}
