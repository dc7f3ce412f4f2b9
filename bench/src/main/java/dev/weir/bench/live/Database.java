package dev.weir.bench.live;

import dev.weir.bench.peers.Peer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.stream.DoubleStream;

/** An engine in memory, through JDBC, with its defaults. */
record Database(String name, Connection connection) implements AutoCloseable {
  /** Some work that is timed, which is given the number of its call. */
  interface Job {
    void run(int call) throws SQLException;
  }

  static Database open(String name) throws SQLException {
    Database database =
        new Database(
            name,
            DriverManager.getConnection(
                switch (name) {
                  case "duckdb" -> "jdbc:duckdb:";
                  case "h2" -> "jdbc:h2:mem:";
                  default -> "jdbc:weir:";
                }));
    if (name.equals("duckdb")) {
      database.execute("SET autoinstall_known_extensions = false; SET threads = " + Peer.THREADS);
    }
    return database;
  }

  /** Returns a table of the numbers below some, in a column {@code n}. */
  String numbers(long count) {
    return name.equals("h2")
        ? "(SELECT x AS n FROM system_range(0, " + (count - 1) + ")) r"
        : "range(" + count + ") r(n)";
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  PreparedStatement prepare(String sql) throws SQLException {
    return connection.prepareStatement(sql);
  }

  /**
   * Returns the mean microseconds of a call: the median of five rounds, after some seconds of
   * warming up.
   */
  static double micros(double warmUp, Job job) throws SQLException {
    int call = 0;
    double[] rounds = new double[6];
    for (int round = 0; round < rounds.length; round++) {
      long start = System.nanoTime();
      long end = start + (long) ((round == 0 ? warmUp : 0.06) * 1e9);
      int first = call;
      do {
        for (int left = 8; left > 0; left--) {
          job.run(call++);
        }
      } while (System.nanoTime() < end);
      rounds[round] = (double) (System.nanoTime() - start) / 1e3 / (call - first);
    }
    return median(Arrays.copyOfRange(rounds, 1, rounds.length));
  }

  static double median(double[] values) {
    return DoubleStream.of(values).sorted().skip(values.length / 2).findFirst().orElseThrow();
  }

  static void require(boolean isRight) {
    if (!isRight) {
      throw new IllegalStateException("An answer is wrong.");
    }
  }

  /** Prints each job's microseconds by subject, and the other subjects' times over the first's. */
  static void print(String title, Map<String, Map<String, Double>> bySubject) {
    Map<String, Double> own = bySubject.values().iterator().next();
    System.out.printf("%n%-28s", title + ", in µs");
    bySubject.keySet().forEach(subject -> System.out.printf("%22s", subject));
    own.forEach((job, time) -> {
      System.out.printf("%n%-28s", job);
      bySubject
          .values()
          .forEach(times ->
              System.out.printf(
                  Locale.ROOT,
                  "%13.2f %7.2fx",
                  times.get(job),
                  times.getOrDefault(job, 0.0) / time));
    });
    System.out.printf("%n%-28s", "geometric mean");
    for (Map<String, Double> times : bySubject.values()) {
      double mean =
          own.entrySet().stream()
              .mapToDouble(job -> Math.log(times.getOrDefault(job.getKey(), 0.0) / job.getValue()))
              .average()
              .orElseThrow();
      System.out.printf(Locale.ROOT, "%21.2fx", Math.exp(mean));
    }
    System.out.println();
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
