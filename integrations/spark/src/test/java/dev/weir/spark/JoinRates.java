package dev.weir.spark;

import dev.weir.QueryReport;
import dev.weir.Weir;
import dev.weir.testing.Tpch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Measures what one core joins in a second, carrying every column of TPC-H's {@code lineitem}. */
public final class JoinRates {
  private static final int CORES = 2;
  private static final int RUNS = 3;

  private JoinRates() {}

  /** Takes the scale. */
  public static void main(String[] arguments) throws IOException, SQLException {
    Path folder = Application.tpch(Double.parseDouble(arguments[0]));
    long bytes = Files.size(Tpch.file(folder, "lineitem"));
    Application.awaitBothExecutors();
    for (String engine : List.of("weir", "embedded")) {
      try (Weir weir = Application.timed(engine)) {
        Application.addTpch(weir, folder);
        String all = everyColumn(weir, "a");
        time(
            engine + ", broadcast",
            weir,
            "SELECT /*+ BROADCAST(part) */ %s, max(p_name), max(p_type) FROM lineitem a JOIN part ON l_partkey = p_partkey"
                .formatted(all),
            bytes);
        if (engine.equals("weir")) {
          time(
              engine + ", shuffled",
              weir,
              "SELECT %s, %s FROM lineitem a JOIN lineitem b ON a.l_orderkey = b.l_orderkey AND a.l_linenumber = b.l_linenumber"
                  .formatted(all, everyColumn(weir, "b")),
              2 * bytes);
        }
      }
    }
    Application.SPARK.stop();
  }

  private static String everyColumn(Weir weir, String alias) {
    return Stream.of(weir.table("lineitem").columns())
        .map(column -> "max(" + alias + "." + column + ")")
        .collect(Collectors.joining(", "));
  }

  /** Prints the last of a few runs. */
  private static void time(String name, Weir weir, String sql, long bytes) {
    for (int run = 0; run < RUNS; run++) {
      weir.sql(sql).collectAsList();
    }
    QueryReport report = weir.lastQuery().orElseThrow();
    double seconds = report.elapsed().toNanos() / 1e9;
    System.out.printf(
        "%s: %.1f s for %.0f MB of Parquet, %.0f MB a second for each core; %.0f MB broadcast, %.0f MB written%n",
        name,
        seconds,
        bytes / 1e6,
        bytes / 1e6 / seconds / CORES,
        report.profile().operators().stream()
                .mapToLong(each -> each.measured().broadcastBytes())
                .sum()
            / 1e6,
        report.bytesWritten() / 1e6);
  }
}
