package dev.weir.bench;

import dev.weir.Weir;
import dev.weir.bench.peers.Peer;
import dev.weir.bench.peers.Suite;
import dev.weir.bench.peers.Tables;
import dev.weir.bench.peers.WeirPeer;
import dev.weir.bench.reports.Answers;
import dev.weir.testing.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * TPC-H from S3Proxy in this process, with and without a delay before each request, beside the same
 * files read locally. Each query names its files anew, so it lists them and reads their footers.
 */
final class S3Benchmark {
  private S3Benchmark() {}

  /** Takes {@code scale}, {@code delay} in milliseconds, and {@code job}, a list of queries. */
  static void run(Map<String, String> given) throws Exception {
    double scale = Double.parseDouble(given.getOrDefault("scale", "10"));
    Suite suite = Suite.tpch(scale);
    if (given.containsKey("job")) {
      suite.queries().keySet().retainAll(List.of(given.get("job").split(",", -1)));
    }
    try (S3Server server = S3Server.of(Tables.FOLDER)) {
      Weir.Builder builder = Weir.builder().threads(Peer.THREADS);
      server.settings().forEach(builder::config);
      try (Weir weir = builder.open()) {
        UnaryOperator<String> inBucket = file -> "s3://" + Tables.FOLDER.relativize(Path.of(file));
        System.out.println(
            "query: milliseconds from files, with no delay and with the delay; MB read from files and fetched; requests");
        long[] totals = new long[6];
        for (Map.Entry<String, String> query : suite.queries().entrySet()) {
          long[] figures = new long[totals.length];
          // The first run warms the JIT and the page cache.
          run(weir, suite, query, UnaryOperator.identity());
          figures[3] = -bytesRead();
          figures[0] = run(weir, suite, query, UnaryOperator.identity());
          figures[3] += bytesRead();
          if (totals[0] == 0) {
            run(weir, suite, query, inBucket);
          }
          server.proxy.delay = Duration.ofMillis(Long.parseLong(given.getOrDefault("delay", "30")));
          server.proxy.bytes.set(0);
          server.proxy.requests.set(0);
          figures[2] = run(weir, suite, query, inBucket);
          figures[4] = server.proxy.bytes.get();
          figures[5] = server.proxy.requests.get();
          server.proxy.delay = Duration.ZERO;
          figures[1] = run(weir, suite, query, inBucket);
          print(query.getKey(), figures);
          Arrays.setAll(totals, at -> totals[at] + figures[at]);
        }
        print("all", totals);
      }
    }
    System.out.printf("%d threads; %d answers differed.%n", Peer.THREADS, Answers.differences());
    System.exit(Answers.differences() == 0 ? 0 : 1);
  }

  private static long run(
      Weir weir, Suite suite, Map.Entry<String, String> query, UnaryOperator<String> place) {
    long start = System.nanoTime();
    suite
        .tables()
        .forEach((table, file) -> {
          if (Pattern.compile("\\b" + table + "\\b").matcher(query.getValue()).find()) {
            weir.read().parquet(place.apply(file.toString())).createOrReplaceTempView(table);
          }
        });
    String answer = WeirPeer.answer(weir.sql(query.getValue()));
    long millis = (System.nanoTime() - start) / 1_000_000;
    Answers.differenceInAnyOrder("Query " + query.getKey(), answer).ifPresent(System.out::println);
    return millis;
  }

  /** Returns what this process has read so far, as Linux counts it. */
  private static long bytesRead() throws IOException {
    return Long.parseLong(
        Files.readAllLines(Path.of("/proc/self/io")).getFirst().split(" ", -1)[1]);
  }

  private static void print(String name, long[] figures) {
    System.out.printf(
        "%-4s %7d %7d %7d %5.2fx | %7.1f %7.1f %5.2fx | %6d%n",
        name,
        figures[0],
        figures[1],
        figures[2],
        (double) figures[2] / (double) figures[1],
        (double) figures[3] / 1e6,
        (double) figures[4] / 1e6,
        (double) figures[4] / (double) figures[3],
        figures[5]);
  }
}
