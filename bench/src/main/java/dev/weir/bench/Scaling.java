package dev.weir.bench;

import dev.weir.Weir;
import dev.weir.bench.peers.Tables;
import dev.weir.testing.Tpch;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * TPC-H on engines with different numbers of threads, which take turns so that noise falls on all.
 */
final class Scaling {
  private static final List<String> TEXTS =
      IntStream.rangeClosed(1, Tpch.QUERIES).mapToObj(Tpch::query).toList();

  private Scaling() {}

  static void run(Map<String, String> given) throws IOException, SQLException {
    int[] threads =
        Stream.of(given.getOrDefault("threads", "1,2,64").split(","))
            .mapToInt(Integer::parseInt)
            .toArray();
    int runs = Integer.parseInt(given.getOrDefault("runs", "5"));
    rehearse(given);
    List<Weir> engines = new ArrayList<>();
    for (int count : threads) {
      engines.add(open(count, given));
    }
    double[][][] millis = new double[Tpch.QUERIES][threads.length][runs];
    for (int run = -Integer.parseInt(given.getOrDefault("warmups", "5")); run < runs; run++) {
      for (int query = 0; query < Tpch.QUERIES; query++) {
        for (int engine = 0; engine < threads.length; engine++) {
          millis[query][engine][Math.max(0, run)] = time(engines.get(engine), query + 1);
        }
      }
    }
    engines.forEach(Weir::close);
    print(threads, millis);
  }

  /**
   * Runs the queries many times on small tables. The planner runs once for each query, so a few
   * rounds would leave the JIT still at work on it, on one of the cores that are being measured.
   */
  static void rehearse(Map<String, String> given) throws IOException, SQLException {
    try (Weir weir =
        open(2, Map.of("scale", "0.1", "source", given.getOrDefault("source", "memory")))) {
      for (int query = 0;
          query < Tpch.QUERIES * Integer.parseInt(given.getOrDefault("rehearsals", "150"));
          query++) {
        var _ = time(weir, 1 + query % Tpch.QUERIES);
      }
    }
  }

  /**
   * Opens an engine with the tables of the {@code scale}, {@code source} and {@code memory} that
   * are given. Given {@code cores}, its workers run as if the machine had that many.
   */
  static Weir open(int threads, Map<String, String> given) throws IOException, SQLException {
    double scale = Double.parseDouble(given.getOrDefault("scale", "1"));
    Path folder = Tables.FOLDER.resolve("tpch-" + scale);
    Tpch.write(folder, scale);
    Weir.Builder builder =
        Weir.builder()
            .threads(threads)
            .config("adaptive.prepare", "false")
            .memory(given.getOrDefault("memory", "16g"));
    Weir weir =
        (given.containsKey("cores") ? builder.config("testing.cores", given.get("cores")) : builder)
            .open();
    for (String table : Tpch.TABLES) {
      weir.read().parquet(Tpch.file(folder, table).toString()).createOrReplaceTempView(table);
      if (given.getOrDefault("source", "memory").equals("memory")) {
        weir.sql("CACHE TABLE " + table);
      }
    }
    return weir;
  }

  static double time(Weir weir, int query) {
    long start = System.nanoTime();
    var _ = weir.sql(TEXTS.get(query - 1)).collectAsList();
    return (System.nanoTime() - start) / 1e6;
  }

  static double median(double[] values) {
    return DoubleStream.of(values).sorted().toArray()[values.length / 2];
  }

  private static void print(int[] threads, double[][][] millis) {
    double[] totals = new double[threads.length];
    double[] logs = new double[threads.length];
    for (int query = 0; query < millis.length; query++) {
      System.out.printf("Q%-2d", query + 1);
      for (int engine = 0; engine < threads.length; engine++) {
        double time = median(millis[query][engine]);
        double gain = median(millis[query][0]) / time;
        totals[engine] += time;
        logs[engine] += Math.log(gain);
        System.out.printf(" | %2d threads %8.1f ms %5.2fx", threads[engine], time, gain);
      }
      System.out.println();
    }
    for (int engine = 0; engine < threads.length; engine++) {
      System.out.printf(
          "%2d threads: the suite takes %.0f ms, %.2fx as fast as with %d; geometric mean %.2fx%n",
          threads[engine],
          totals[engine],
          totals[0] / totals[engine],
          threads[0],
          Math.exp(logs[engine] / millis.length));
    }
  }
}
