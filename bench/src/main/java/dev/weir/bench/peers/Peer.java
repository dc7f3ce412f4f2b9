package dev.weir.bench.peers;

import java.nio.file.Path;
import java.util.List;

/** An engine under test. Each runs the same SQL on the same files, with the same threads. */
public interface Peer extends AutoCloseable {
  int THREADS = Runtime.getRuntime().availableProcessors();

  /**
   * Opens {@code weir}, {@code weir-skew-off}, Weir's {@code jdbc}, {@code duckdb} or {@code
   * spark}, with a limit in MiB or, given 0, its default. Spark takes no limit, and is on the class
   * path only with its profile.
   */
  static Peer open(String name, long mebibytes) {
    if (name.equals("spark")) {
      try {
        return Class.forName("dev.weir.bench.peers.SparkPeer")
            .asSubclass(Peer.class)
            .getDeclaredConstructor()
            .newInstance();
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
    if (name.equals("jdbc")) {
      return new JdbcPeer("jdbc:weir:?threads=" + THREADS);
    }
    Peer peer = name.startsWith("weir") ? new WeirPeer(mebibytes) : new DuckPeer(mebibytes);
    if (name.equals("weir-skew-off")) {
      peer.answer("SET adaptive.skew = false");
    }
    return peer;
  }

  /** Names a Parquet file as a table, whose rows are read into memory now if {@code load}. */
  void table(String name, Path file, boolean load);

  /** Runs a query and returns all its rows as text. */
  String answer(String sql);

  /** Runs a query and keeps all its rows in memory, as the table {@code stored}. */
  default void store(String sql) {
    answer("CACHE TABLE stored AS " + sql);
  }

  /** Frees what was stored. */
  default void discard() {
    answer("DROP VIEW stored");
  }

  /** Distributes a table through files by a key, and reads every row back. */
  default Partitioned distribute(String table, int partitions, String key) {
    throw new UnsupportedOperationException();
  }

  /** The number of rows in each partition, and the bytes that went to disk. */
  record Partitioned(List<Long> sizes, long bytes) {}

  @Override
  void close();
}
