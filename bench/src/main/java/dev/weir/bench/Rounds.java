package dev.weir.bench;

import dev.weir.bench.peers.Peer;
import dev.weir.bench.peers.Suite;
import dev.weir.bench.peers.WeirPeer;
import dev.weir.bench.reports.Answers;
import dev.weir.bench.reports.Chart;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/**
 * A suite's queries beside DuckDB, in rounds of the whole suite. Each is parsed and planned every
 * time. One engine has all its rounds before the next starts, so that the JIT's work on Weir takes
 * no time from another.
 */
final class Rounds {
  private final Suite suite;
  private final Map<String, String> given;
  private final List<String> subjects;

  /** Each query's milliseconds, by subject and then by round; NaN if DuckDB ran out of memory. */
  private final Map<String, double[][]> millis = new LinkedHashMap<>();

  private final Set<String> differing = new LinkedHashSet<>();
  private final Set<String> reordered = new LinkedHashSet<>();

  private Rounds(Suite suite, Map<String, String> given) {
    this.suite = suite;
    this.given = given;
    subjects = List.of(given.getOrDefault("subject", "weir,duckdb").split(",", -1));
  }

  /**
   * Takes {@code scale}; {@code source}, which is {@code memory} or {@code parquet}; {@code job}, a
   * list of queries; {@code memory} and {@code peerMemory} in MiB; {@code warmUp=true} to wait for
   * Weir's warm-up first; and {@code explain=true} to time only parsing, planning and printing the
   * plan.
   */
  static void run(String name, Map<String, String> given) throws IOException, SQLException {
    double scale = Double.parseDouble(given.getOrDefault("scale", "1"));
    Suite suite =
        switch (name) {
          case "tpch" -> Suite.tpch(scale);
          case "hits" -> Suite.hits(scale);
          // A suite runs in its module's target folder.
          default ->
              Suite.tpcds(
                  scale, Path.of(given.getOrDefault("queries", "../../../shared/data/tpcds")));
        };
    if (given.containsKey("job")) {
      suite.queries().keySet().retainAll(List.of(given.get("job").split(",", -1)));
    }
    Rounds rounds = new Rounds(suite, given);
    for (int at = rounds.subjects.size() - 1; at >= 0; at--) {
      rounds.time(at);
    }
    rounds.print();
    if (given.containsKey("chart")) {
      rounds.draw(Path.of(given.get("chart")));
    }
    System.exit(rounds.differing.isEmpty() ? 0 : 1);
  }

  private int number(String name, int usual) {
    return given.containsKey(name) ? Integer.parseInt(given.get(name)) : usual;
  }

  private Peer load(String subject) {
    Peer peer = Peer.open(subject, number(subject.equals("duckdb") ? "peerMemory" : "memory", 0));
    if (subject.equals("duckdb")) {
      peer.answer("SET default_null_order = 'nulls_first_on_asc_last_on_desc'");
    }
    boolean inMemory = given.getOrDefault("source", "memory").equals("memory");
    suite.tables().forEach((table, file) -> peer.table(table, file, inMemory));
    if (given.containsKey("warmUp") && peer instanceof WeirPeer own) {
      own.weir.warmUp().join();
    }
    return peer;
  }

  private void time(int subject) {
    int rounds = number("warmups", 5) + number("runs", 3);
    boolean explain = given.containsKey("explain");
    try (Peer peer = load(subjects.get(subject))) {
      for (int round = 0; round < rounds; round++) {
        for (Map.Entry<String, String> query : suite.queries().entrySet()) {
          String text =
              subjects.get(subject).equals("duckdb")
                  ? suite.forDuckDb().apply(query.getValue())
                  : query.getValue();
          // A query may be a script that makes a view first.
          String sql = explain ? text.replaceFirst("(?m)^(SELECT|WITH)", "EXPLAIN $1") : text;
          long start = System.nanoTime();
          Optional<String> answer = Answers.ifItFits(() -> peer.answer(sql));
          millis
                  .computeIfAbsent(query.getKey(), _ -> new double[subjects.size()][rounds])[
                  subject][round] =
              answer.isEmpty() ? Double.NaN : (System.nanoTime() - start) / 1e6;
          answer.filter(_ -> !explain).ifPresent(rows -> check(query.getKey(), rows));
        }
      }
    }
  }

  /** Some queries sort by keys that tie, so another order is only reported. */
  private void check(String name, String answer) {
    if (Answers.difference("Query " + name, answer).isPresent()) {
      Optional<String> difference = Answers.differenceInAnyOrder("Query " + name, answer);
      if ((difference.isPresent() ? differing : reordered).add(name)) {
        difference.ifPresent(System.out::println);
      }
    }
  }

  private double steady(double[] rounds) {
    return Scaling.median(Arrays.copyOfRange(rounds, number("warmups", 5), rounds.length));
  }

  private void print() {
    System.out.println("Milliseconds in the first round and in steady state, for " + subjects);
    millis.forEach((name, times) -> {
      System.out.printf("%-20s", name);
      for (double[] rounds : times) {
        System.out.printf(
            " | %8.1f %8.1f %5.2fx", rounds[0], steady(rounds), steady(rounds) / steady(times[0]));
      }
      System.out.println();
    });
    for (int at = 1; at < subjects.size(); at++) {
      summarise("first round", at, rounds -> rounds[0]);
      summarise("steady state", at, this::steady);
    }
    System.out.printf(
        "%s takes %.2fx its steady time in the first round, as a geometric mean.%n",
        subjects.getFirst(),
        Math.exp(
            millis.values().stream()
                .mapToDouble(times -> Math.log(times[0][0] / steady(times[0])))
                .average()
                .orElseThrow()));
    System.out.printf(
        "%d threads; %d queries ran; answers differed in %s, and only in their order in %s.%n",
        Peer.THREADS, millis.size(), differing, reordered);
  }

  private void summarise(String title, int peer, ToDoubleFunction<double[]> figure) {
    double own = 0;
    double other = 0;
    double logs = 0;
    double least = Double.POSITIVE_INFINITY;
    List<double[][]> finished =
        millis.values().stream()
            .filter(times -> !Double.isNaN(figure.applyAsDouble(times[peer])))
            .toList();
    for (double[][] times : finished) {
      double ratio = figure.applyAsDouble(times[peer]) / figure.applyAsDouble(times[0]);
      own += figure.applyAsDouble(times[0]);
      other += figure.applyAsDouble(times[peer]);
      logs += Math.log(ratio);
      least = Math.min(least, ratio);
    }
    System.out.printf(
        "%s against %s, %s: geometric mean %.2fx, least %.2fx, in total %.2fx (%.0f ms and %.0f ms)%n",
        subjects.get(peer),
        subjects.getFirst(),
        title,
        Math.exp(logs / finished.size()),
        least,
        other / own,
        other,
        own);
  }

  private void draw(Path file) throws IOException {
    Map<String, Double> ratios = new LinkedHashMap<>();
    millis.forEach((name, times) -> ratios.put(name, steady(times[1]) / steady(times[0])));
    Chart.write(file, "How many times as fast as DuckDB (the dashed line) Weir is", ratios);
  }
}
