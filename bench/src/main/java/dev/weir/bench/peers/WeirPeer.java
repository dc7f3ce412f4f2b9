package dev.weir.bench.peers;

import dev.weir.DataFrame;
import dev.weir.Row;
import dev.weir.Weir;
import java.nio.file.Path;
import java.util.Arrays;

/** Weir, through its public API. */
public final class WeirPeer implements Peer {
  public final Weir weir;

  WeirPeer(long mebibytes) {
    // The suites repeat their queries, which the peers plan each time, so Weir must too.
    Weir.Builder builder = Weir.builder().threads(THREADS).config("adaptive.prepare", "false");
    weir = (mebibytes == 0 ? builder : builder.memory(mebibytes + "m")).open();
  }

  @Override
  public void table(String name, Path file, boolean load) {
    weir.read().parquet(file.toString()).createOrReplaceTempView(name);
    if (load) {
      weir.sql("CACHE TABLE " + name);
    }
  }

  @Override
  public String answer(String sql) {
    return answer(weir.sql(sql));
  }

  public static String answer(DataFrame rows) {
    StringBuilder text = new StringBuilder();
    for (Row row : rows.collectAsList()) {
      for (int column = 0; column < row.size(); column++) {
        text.append(row.get(column)).append(' ');
      }
    }
    return text.toString();
  }

  @Override
  public Partitioned distribute(String table, int partitions, String key) {
    weir.conf().set("shuffle.mode", "files");
    long[] sizes = weir.table(table).repartition(partitions, key).partitionSizes();
    return new Partitioned(
        Arrays.stream(sizes).boxed().toList(), weir.lastQuery().orElseThrow().bytesWritten());
  }

  @Override
  public void close() {
    weir.close();
  }
}
