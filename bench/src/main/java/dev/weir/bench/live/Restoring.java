package dev.weir.bench.live;

import dev.weir.Weir;
import dev.weir.bench.peers.Tables;
import dev.weir.formats.output.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Restoring a keyed table, beside loading the same Parquet file into a table with no key. */
final class Restoring {
  private static final int ROUNDS = 5;

  private Restoring() {}

  static void run(int rows) throws IOException {
    Path folder = Files.createTempDirectory(Files.createDirectories(Tables.FOLDER), "snapshot");
    try (Weir weir = Weir.open()) {
      for (String order : List.of("id", "id * 1000003 % " + rows)) {
        weir.sql(
            "CREATE TABLE t (PRIMARY KEY (id)) AS "
                + ByKey.accounts("(SELECT " + order + " AS n FROM range(" + rows + "))", rows));
        double saving = millis(() -> weir.memoryTable("t").snapshot(folder));
        weir.sql("DROP TABLE t");
        double[] loads = new double[ROUNDS];
        double[] restores = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
          loads[round] =
              millis(() -> weir.sql("CREATE TABLE t AS SELECT * FROM parquet.`" + folder + "`"));
          weir.sql("DROP TABLE t");
          restores[round] =
              millis(() -> Database.require(weir.restoreTable("t", folder).size() == rows));
          weir.sql("DROP TABLE t");
        }
        System.out.printf(
            Locale.ROOT,
            "Keys %s: snapshot %.0f ms, load with no key %.0f ms, restore %.0f ms, which is %.2f times that.%n",
            order.equals("id") ? "in order" : "out of order",
            saving,
            Database.median(loads),
            Database.median(restores),
            Database.median(restores) / Database.median(loads));
      }
    } finally {
      Trees.delete(folder);
    }
  }

  private static double millis(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (double) (System.nanoTime() - start) / 1e6;
  }
}
