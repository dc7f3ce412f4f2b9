package dev.weir.bench;

import dev.weir.BatchCursor;
import dev.weir.Weir;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A small group-by on 32 threads and 256 MiB, alone and beside four long queries and 100 idle
 * cursors.
 */
final class Fairness {
  private static final int RUNS = 200;
  private static final String SMALL =
      "SELECT max(s) FROM (SELECT sum(v) AS s FROM small GROUP BY k)";
  private static final String ENDLESS =
      "(SELECT id, xxhash64(id) AS k FROM range(1000000000000000))";
  private static final List<String> LONG =
      List.of(
          "SELECT max(n) FROM (SELECT count(*) AS n FROM %s GROUP BY k %% 10000)",
          "SELECT count(*) FROM %s a JOIN range(500000) b ON abs(a.k) %% 1000000 = b.id",
          "SELECT * FROM %s ORDER BY k LIMIT 1000",
          "SELECT count(*) FROM %s WHERE CAST(k AS STRING) LIKE '%%1234%%'");

  private Fairness() {}

  static void run() throws InterruptedException {
    try (Weir weir = Weir.builder().threads(32).memory("256m").open()) {
      weir.sql("CACHE TABLE small AS SELECT xxhash64(id % 20000) AS k, id AS v FROM range(200000)");
      for (int warmup = 0; warmup < 5; warmup++) {
        var _ = time(weir);
      }
      double[] alone = time(weir);
      List<BatchCursor> cursors = new ArrayList<>();
      while (cursors.size() < 100) {
        String sql =
            cursors.size() % 2 == 0
                ? "SELECT * FROM %s"
                : "SELECT * FROM %s a JOIN range(100000) b ON a.id %% 100000 = b.id";
        cursors.add(weir.sql(sql.formatted(ENDLESS)).cursor());
        cursors.getLast().next();
      }
      List<CompletableFuture<?>> running = new ArrayList<>();
      LONG.forEach(sql -> running.add(weir.sql(sql.formatted(ENDLESS)).collectAsync()));
      Thread.sleep(3000);
      double[] beside = time(weir);
      System.out.println(weir.metrics());
      if (running.stream().anyMatch(CompletableFuture::isDone)) {
        throw new IllegalStateException("A long query has ended: " + running);
      }
      for (int percent : new int[] {50, 90, 99}) {
        int at = RUNS * percent / 100 - 1;
        System.out.printf(
            "p%d: alone %.1f ms, beside the others %.1f ms, which is %.1fx the median alone%n",
            percent, alone[at], beside[at], beside[at] / alone[RUNS / 2]);
      }
      cursors.forEach(BatchCursor::close);
    }
  }

  /** Returns the milliseconds of each run, sorted. */
  private static double[] time(Weir weir) {
    double[] millis = new double[RUNS];
    for (int run = 0; run < RUNS; run++) {
      long start = System.nanoTime();
      var _ = weir.sql(SMALL).collectAsList();
      millis[run] = (System.nanoTime() - start) / 1e6;
    }
    Arrays.sort(millis);
    return millis;
  }
}
