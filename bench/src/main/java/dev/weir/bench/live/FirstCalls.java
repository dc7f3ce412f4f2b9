package dev.weir.bench.live;

import dev.weir.bench.peers.Service;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;

/** A new process's first calls of a small filter, join and grouping, prepared and then not. */
final class FirstCalls {
  private static final String REVENUE =
      "SELECT region, sum(amount), count(*) FROM sales JOIN shops USING (shop) WHERE amount > ? GROUP BY region";
  private static final int CALLS = 15_000;

  /**
   * DuckDB is as quick at its first calls as at its last, and would take half a minute for them
   * all.
   */
  private static final int PEER_CALLS = 1500;

  private FirstCalls() {}

  static void run(List<String> subjects) throws SQLException {
    Map<String, Map<String, Double>> times = new LinkedHashMap<>();
    long[] sums = new long[1000];
    for (String subject : subjects) {
      try (Database database = Database.open(subject);
          Statement plain = database.connection().createStatement()) {
        database.execute(
            "CREATE TABLE sales AS SELECT n, n * 7919 % 700 AS shop, n * 104729 % 1000 AS amount FROM "
                + database.numbers(10_000));
        database.execute(
            "CREATE TABLE shops AS SELECT n AS shop, concat('region ', n % 25) AS region FROM "
                + database.numbers(700));
        int calls = subject.equals("weir") ? CALLS : PEER_CALLS;
        Map<String, Double> own = new LinkedHashMap<>();
        try (PreparedStatement query = database.prepare(REVENUE)) {
          double[] micros =
              each(
                  calls,
                  call -> {
                    query.setLong(1, call * 37L % 1000);
                    check(sums, call, query.executeQuery());
                  });
          own.put("prepared, median", Database.median(micros));
          own.put(
              "prepared, last third",
              DoubleStream.of(micros).skip(calls / 3 * 2L).average().orElseThrow());
          own.put("prepared, mean of all", DoubleStream.of(micros).average().orElseThrow());
        }
        double[] micros =
            each(
                calls,
                call ->
                    check(
                        sums,
                        call,
                        plain.executeQuery(
                            REVENUE.replace("?", Long.toString(call * 37L % 1000)))));
        own.put(
            "unprepared, last third",
            DoubleStream.of(micros).skip(calls / 3 * 2L).average().orElseThrow());
        times.put(subject, own);
      }
    }
    Database.print("first calls", times);
  }

  /** Every call with the same parameter must give the same, in any engine. */
  private static void check(long[] sums, int call, ResultSet result) throws SQLException {
    long sum = Service.checksum(result);
    Database.require(sums[call % sums.length] == 0 || sums[call % sums.length] == sum);
    sums[call % sums.length] = sum;
  }

  private static double[] each(int calls, Database.Job job) throws SQLException {
    double[] micros = new double[calls];
    for (int call = 0; call < calls; call++) {
      long start = System.nanoTime();
      job.run(call);
      micros[call] = (double) (System.nanoTime() - start) / 1e3;
    }
    return micros;
  }
}
