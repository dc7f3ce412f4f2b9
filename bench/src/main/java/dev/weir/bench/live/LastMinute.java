package dev.weir.bench.live;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A prepared aggregate of the last minute of a log that has a thousand events a second. */
final class LastMinute {
  private LastMinute() {}

  static void run(int rows, List<String> subjects) throws SQLException {
    Map<String, Map<String, Double>> times = new LinkedHashMap<>();
    for (String subject : subjects) {
      try (Database database = Database.open(subject)) {
        boolean isDuck = subject.equals("duckdb");
        // The log runs a little past the present, so that the minute up to now stays full.
        long first = System.currentTimeMillis() + 10_000 - rows;
        database.execute(
            "CREATE TABLE events AS SELECT %s AS logged, concat('kind ', n %% 8) AS kind, n * 7919 %% 1000 AS millis FROM %s"
                .formatted(
                    (isDuck ? "to_timestamp((n + %d) / 1000)" : "timestamp_millis(n + %d)")
                        .formatted(first),
                    database.numbers(rows)));
        Map<String, Double> own = new LinkedHashMap<>();
        String recent = " FROM events WHERE logged > now() - INTERVAL 1 MINUTE AND logged <= now()";
        own.put("total", time(database, "SELECT count(*), sum(millis)" + recent));
        own.put(
            "by kind",
            time(database, "SELECT count(*), avg(millis), kind" + recent + " GROUP BY kind"));
        times.put(subject, own);
      }
    }
    Database.print("last minute", times);
  }

  private static double time(Database database, String sql) throws SQLException {
    try (PreparedStatement query = database.prepare(sql)) {
      return Database.micros(
          1.5,
          _ -> {
            long count = 0;
            try (ResultSet found = query.executeQuery()) {
              while (found.next()) {
                count += found.getLong(1);
              }
            }
            Database.require(Math.abs(count - 60_000) <= 1);
          });
    }
  }
}
