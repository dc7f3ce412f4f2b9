package dev.weir.bench.live;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/**
 * {@code bench/run live job=keys|stream|window|restore|small [rows=N,N] [subject=NAME,NAME]
 * [seconds=N]}
 */
public final class LiveTables {
  private LiveTables() {}

  public static void run(Map<String, String> parameters) throws SQLException, IOException {
    String job = parameters.getOrDefault("job", "keys");
    List<String> subjects =
        List.of(
            parameters
                .getOrDefault("subject", job.equals("keys") ? "weir,duckdb,h2" : "weir,duckdb")
                .split(",", -1));
    for (String size :
        parameters
            .getOrDefault("rows", job.equals("restore") ? "10000000" : "3000000")
            .split(",", -1)) {
      int rows = Integer.parseInt(size);
      switch (job) {
        case "keys" -> ByKey.run(rows, subjects);
        case "stream" ->
            ChangeStream.run(rows, Integer.parseInt(parameters.getOrDefault("seconds", "600")));
        case "window" -> LastMinute.run(rows, subjects);
        case "restore" -> Restoring.run(rows);
        case "small" -> FirstCalls.run(subjects);
        default -> throw new IllegalArgumentException("There is no job " + job + ".");
      }
    }
  }
}
