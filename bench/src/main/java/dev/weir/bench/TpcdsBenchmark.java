package dev.weir.bench;

import dev.weir.bench.peers.Peer;
import dev.weir.bench.peers.Tables;
import dev.weir.bench.reports.Answers;
import dev.weir.testing.Tpcds;
import dev.weir.testing.Tpch;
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
 * The queries of TPC-DS beside DuckDB, in rounds of the whole suite. One engine has all its rounds
 * before the next starts, so that the JIT's work on Weir takes no time from another.
 */
final class TpcdsBenchmark {
  private final Map<String, String> given;
  private final List<String> subjects;

  /** Each query's milliseconds, by subject and then by round. */
  private final Map<String, double[][]> millis = new LinkedHashMap<>();

  private final Set<String> differing = new LinkedHashSet<>();
  private final Set<String> reordered = new LinkedHashSet<>();

  private TpcdsBenchmark(Map<String, String> given) {
    this.given = given;
    subjects = List.of(given.getOrDefault("subject", "weir,duckdb").split(",", -1));
  }

  static void run(Map<String, String> given) throws IOException, SQLException {
    // A suite runs in its module's target folder.
    Map<String, String> queries =
        Tpcds.queries(Path.of(given.getOrDefault("queries", "../../../shared/data/tpcds")));
    if (queries.isEmpty()) {
      throw new IllegalArgumentException(
          "Name the folder of q1.sql to q99.sql with queries=FOLDER.");
    }
    if (given.containsKey("job")) {
      queries.keySet().retainAll(List.of(given.get("job").split(",", -1)));
    }
    TpcdsBenchmark benchmark = new TpcdsBenchmark(given);
    for (int at = benchmark.subjects.size() - 1; at >= 0; at--) {
      benchmark.time(at, queries);
    }
    benchmark.print();
    System.exit(benchmark.differing.isEmpty() ? 0 : 1);
  }

  private int number(String name, int usual) {
    return given.containsKey(name) ? Integer.parseInt(given.get(name)) : usual;
  }

  private Peer load(String subject) throws IOException, SQLException {
    double scale = Double.parseDouble(given.getOrDefault("scale", "1"));
    Path folder = Tables.FOLDER.resolve("tpcds-" + scale);
    Tpcds.write(folder, scale);
    Peer peer = Peer.open(subject, number(subject.equals("duckdb") ? "peerMemory" : "memory", 0));
    if (subject.equals("duckdb")) {
      peer.answer("SET default_null_order = 'nulls_first_on_asc_last_on_desc'");
    }
    for (String table : Tpcds.TABLES) {
      peer.table(
          table, Tpch.file(folder, table), given.getOrDefault("source", "memory").equals("memory"));
    }
    return peer;
  }

  private void time(int subject, Map<String, String> queries) throws IOException, SQLException {
    int rounds = number("warmups", 5) + number("runs", 3);
    try (Peer peer = load(subjects.get(subject))) {
      for (int round = 0; round < rounds; round++) {
        for (Map.Entry<String, String> query : queries.entrySet()) {
          String sql =
              subjects.get(subject).equals("duckdb")
                  ? Tpcds.forDuckDb(query.getValue())
                  : query.getValue();
          long start = System.nanoTime();
          String answer = peer.answer(sql);
          millis
                  .computeIfAbsent(query.getKey(), _ -> new double[subjects.size()][rounds])[
                  subject][round] =
              (System.nanoTime() - start) / 1e6;
          check(query.getKey(), answer);
        }
      }
    }
  }

  /** Some queries sort by keys that tie, so another order is only reported. */
  private void check(String name, String answer) {
    if (Answers.difference("TPC-DS " + name, answer).isPresent()) {
      Optional<String> difference = Answers.differenceInAnyOrder("TPC-DS " + name, answer);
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
      System.out.printf("%-4s", name);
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
        "%d threads; %d queries ran; answers differed in %s, and only in their order in %s.%n",
        Peer.THREADS, millis.size(), differing, reordered);
  }

  private void summarise(String title, int peer, ToDoubleFunction<double[]> figure) {
    double own = 0;
    double other = 0;
    double logs = 0;
    double least = Double.POSITIVE_INFINITY;
    for (double[][] times : millis.values()) {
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
        Math.exp(logs / millis.size()),
        least,
        other / own,
        other,
        own);
  }
}
