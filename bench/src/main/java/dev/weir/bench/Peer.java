package dev.weir.bench;

import java.nio.file.Path;

/** An engine under test. Each runs the same SQL on the same files, with the same threads. */
interface Peer extends AutoCloseable {
  int THREADS = Runtime.getRuntime().availableProcessors();

  /** Opens {@code weir} or {@code duckdb}, with a limit in MiB or, given 0, its default. */
  static Peer open(String name, long mebibytes) {
    return name.equals("weir") ? new WeirPeer(mebibytes) : new DuckPeer(mebibytes);
  }

  /** Names a Parquet file as a table, whose rows are read into memory now if {@code load}. */
  void table(String name, Path file, boolean load);

  /** Runs a query and returns all its rows as text. */
  String answer(String sql);

  @Override
  void close();
}
