package dev.weir.bench;

import dev.weir.QueryCall;
import dev.weir.Weir;
import dev.weir.bench.peers.Service;
import dev.weir.bench.peers.Tables;
import dev.weir.bench.peers.WeirService;
import dev.weir.profile.Spread;
import dev.weir.testing.Tpch;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * What recording a profile costs. Each piece of work runs in turn with recording on and off, on one
 * engine, and the medians are compared.
 */
final class ProfilingCost {
  private static final int WARM_ROUNDS = 15;
  private static final int ROUNDS = 40;
  private static final int CALLS_PER_ROUND = 2000;

  private ProfilingCost() {}

  static void run() throws IOException, SQLException {
    Path folder = Tables.FOLDER.resolve("tpch-1.0");
    Tpch.write(folder, 1);
    try (Weir weir = Weir.open()) {
      for (String table : Tpch.TABLES) {
        weir.read()
            .parquet(Tpch.file(folder, table).toString())
            .cache()
            .createOrReplaceTempView(table);
      }
      List<Runnable> queries =
          IntStream.rangeClosed(1, Tpch.QUERIES)
              .mapToObj(Tpch::query)
              .<Runnable>map(sql -> () -> weir.sql(sql).collect())
              .toList();
      compare("TPC-H", weir, queries, queries, 1);
    }
    try (Weir weir = Weir.builder().config("adaptive.prepare", "false").open();
        WeirService service = new WeirService(weir)) {
      compare(
          "the small query, prepared",
          weir,
          prepared(weir, true),
          prepared(weir, false),
          CALLS_PER_ROUND);
      List<Runnable> planned = List.of(() -> service.revenueUnprepared(37));
      compare("the small query, planned each time", weir, planned, planned, CALLS_PER_ROUND / 10);
    }
  }

  private static List<Runnable> prepared(Weir weir, boolean recorded) {
    weir.conf().set("testing.profile", recorded);
    QueryCall call = weir.prepare(Service.REVENUE).newCall().set(1, 37L);
    return List.of(call::run);
  }

  private static void compare(
      String name, Weir weir, List<Runnable> recorded, List<Runnable> bare, int calls) {
    double[] total = new double[2];
    long[][][] nanos = new long[2][recorded.size()][ROUNDS];
    for (int round = -WARM_ROUNDS; round < ROUNDS; round++) {
      for (int job = 0; job < recorded.size(); job++) {
        for (int turn = 0; turn < 2; turn++) {
          // The second to run finds the caches warm, so they take turns at that.
          int side = (turn + round) & 1;
          weir.conf().set("testing.profile", side == 1);
          Runnable work = (side == 1 ? recorded : bare).get(job);
          long start = System.nanoTime();
          for (int call = 0; call < calls; call++) {
            work.run();
          }
          nanos[side][job][Math.max(0, round)] = System.nanoTime() - start;
        }
      }
    }
    Arrays.setAll(
        total,
        side ->
            Stream.of(nanos[side])
                    .mapToLong(times -> Spread.of(LongStream.of(times)).median())
                    .sum()
                / 1e3
                / calls);
    System.out.printf(
        "%s: %,.1f µs without, %,.1f µs with, %+.1f%%%n",
        name, total[0], total[1], 100 * (total[1] / total[0] - 1));
  }
}
