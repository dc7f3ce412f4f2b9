package dev.weir.spark;

import static dev.weir.spark.Application.SPARK;

import dev.weir.Weir;
import dev.weir.testing.Tpch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Times TPC-H from Parquet for one engine, after a round at a fifth of the scale to warm it up.
 * After Weir's own, it checks that the others' answers agree and prints the ratios.
 */
public final class TpchTiming {
  private TpchTiming() {}

  /**
   * Takes {@code weir}, {@code spark} or {@code embedded}, the scale, and a folder for the times.
   */
  public static void main(String[] arguments) throws IOException, SQLException {
    double scale = Double.parseDouble(arguments[1]);
    Function<String, Path> times = engine -> Path.of(arguments[2], "tpch-" + scale + "-" + engine);
    Path warmUp = Application.tpch(scale / 5);
    Path timed = Application.tpch(scale);
    Application.awaitBothExecutors();
    round(arguments[0], warmUp);
    Files.write(times.apply(arguments[0]), round(arguments[0], timed));
    SPARK.stop();
    for (String other : List.of("spark", "embedded")) {
      if (arguments[0].equals("weir") && Files.exists(times.apply(other))) {
        compare(
            Files.readAllLines(times.apply("weir")), Files.readAllLines(times.apply(other)), other);
      }
    }
  }

  /** Returns a line for each query: its seconds, and a hash of its rows. */
  private static List<String> round(String engine, Path folder) {
    if (engine.equals("spark")) {
      for (String table : Tpch.TABLES) {
        SPARK.read().parquet(Tpch.file(folder, table).toString()).createOrReplaceTempView(table);
      }
      return round(TpchTiming::bySpark);
    }
    try (Weir weir = Application.timed(engine)) {
      Application.addTpch(weir, folder);
      return round(sql -> weir.sql(sql).collectAsList());
    }
  }

  private static List<String> round(Function<String, List<?>> engine) {
    List<String> lines = new ArrayList<>();
    for (int query = 1; query <= Tpch.QUERIES; query++) {
      long start = System.nanoTime();
      List<?> rows = engine.apply(Tpch.query(query));
      double seconds = (System.nanoTime() - start) / 1e9;
      lines.add(seconds + " " + rows.stream().map(Object::toString).sorted().toList().hashCode());
    }
    return lines;
  }

  private static List<?> bySpark(String script) {
    List<?> rows = List.of();
    for (String statement : Tpch.forSpark(script)) {
      rows = SPARK.sql(statement).collectAsList();
    }
    return rows;
  }

  private static void compare(List<String> weir, List<String> others, String name) {
    double ours = 0;
    double theirs = 0;
    double logs = 0;
    System.out.printf("query %8s %8s  ratio%n", "weir", name);
    for (int at = 0; at < weir.size(); at++) {
      String[] own = weir.get(at).split(" ", -1);
      String[] other = others.get(at).split(" ", -1);
      if (!own[1].equals(other[1])) {
        throw new IllegalStateException("The answers to query " + (at + 1) + " differ.");
      }
      double first = Double.parseDouble(own[0]);
      double second = Double.parseDouble(other[0]);
      System.out.printf("%5d %8.2f %8.2f %5.1fx%n", at + 1, first, second, second / first);
      ours += first;
      theirs += second;
      logs += Math.log(second / first);
    }
    System.out.printf(
        "total %8.2f %8.2f %5.1fx; geometric mean %.1fx%n",
        ours, theirs, theirs / ours, Math.exp(logs / weir.size()));
  }
}
