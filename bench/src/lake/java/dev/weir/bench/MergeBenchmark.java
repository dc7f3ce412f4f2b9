package dev.weir.bench;

import dev.weir.DataFrame;
import dev.weir.Weir;
import dev.weir.bench.peers.Peer;
import dev.weir.bench.peers.Tables;
import dev.weir.formats.output.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * A MERGE of 1% into a Delta table, beside a plain rewrite of the files that it touches. Its keys
 * are spread over every file, and a tenth of them are new.
 */
@State(Scope.Benchmark)
public class MergeBenchmark {
  private static final String COLUMNS =
      "id, CAST(pmod(hash(id), 100000) AS INT) AS customer, DATE '2020-01-01' + CAST(id %% 1500 AS INT) AS day, CAST(pmod(hash(id, %d), 100000) / 100 AS DECIMAL(12, 2)) AS amount,"
          + " elt(CAST(id %% 3 + 1 AS INT), 'new', 'paid', 'sent') AS status, concat('order ', hash(id, 7)) AS note";

  @Param({"10000000"})
  public long rows;

  @Param({"weir", "rewrite"})
  public String subject;

  private Path folder;
  private Weir weir;

  private String table() {
    return "delta.`" + folder.resolve("table") + "`";
  }

  @Setup
  public void open() throws IOException {
    folder = Files.createTempDirectory(Files.createDirectories(Tables.FOLDER), "merge");
    weir = Weir.builder().threads(Peer.THREADS).open();
    long changed = rows / 100;
    weir.sql(
            "SELECT %s FROM (SELECT if(id %% 10 = 0, %d + id, id * 100) AS id FROM range(%d))"
                .formatted(COLUMNS.formatted(2), rows, changed))
        .write()
        .parquet(folder.resolve("changes").toString());
  }

  /** Each run starts from the same ten files. */
  @Setup(Level.Iteration)
  public void fill() throws IOException {
    Trees.delete(folder.resolve("table"));
    weir.sql("SELECT %s FROM range(%d)".formatted(COLUMNS.formatted(1), rows))
        .write()
        .format("delta")
        .option("maxRecordsPerFile", rows / 10)
        .save(folder.resolve("table").toString());
  }

  @Benchmark
  public DataFrame run() {
    return weir.sql(
        subject.equals("weir")
            ? "MERGE INTO %s t USING parquet.`%s` n ON t.id = n.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"
                .formatted(table(), folder.resolve("changes"))
            : "INSERT OVERWRITE %s SELECT * FROM %<s".formatted(table()));
  }

  @TearDown(Level.Iteration)
  public void check() {
    long count = weir.sql("SELECT * FROM " + table()).count();
    if (count != rows + (subject.equals("weir") ? rows / 1000 : 0)) {
      throw new IllegalStateException("The table has " + count + " rows.");
    }
  }

  @TearDown
  public void close() throws IOException {
    weir.close();
    Trees.delete(folder);
  }
}
