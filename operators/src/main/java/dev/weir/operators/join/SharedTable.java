package dev.weir.operators.join;

import com.carrotsearch.hppc.procedures.LongIntProcedure;
import dev.weir.memory.Quota;
import dev.weir.memory.Reservation;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.hash.HashSeed;
import dev.weir.vectors.rows.RowEncoder;
import dev.weir.vectors.stream.BatchReader;
import dev.weir.vectors.stream.BatchSource;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** Rows of one side as one table, which every driver probes, and several joins may. Thread-safe. */
public final class SharedTable implements AutoCloseable {

  final JoinTable table;
  private final Runnable free;
  private final long bytes;
  private int holders = 1;

  private SharedTable(JoinTable table, long bytes, Runnable free) {
    this.table = table;
    this.bytes = bytes;
    this.free = free;
  }

  /** Takes over a query's table, with the memory that it was built in. */
  static SharedTable of(JoinTable table, Workspace own, Quota quota) {
    return new SharedTable(
        table,
        0,
        () -> {
          own.reservation().close();
          quota.close();
        });
  }

  /**
   * Builds a table that outlives any query, for joins that only probe it. Rows with a null key are
   * left out. The rows may be scanned twice.
   *
   * @param own the table's memory, which {@code free} must close
   * @param admit is told the table's size before it is built, and throws to refuse it
   */
  public static SharedTable keep(
      Supplier<BatchSource> rows,
      long size,
      JoinSpec spec,
      boolean isLeft,
      HashSeed seed,
      Workspace own,
      LongConsumer admit,
      Runnable free) {
    JoinSide side = new JoinSide(spec, isLeft);
    try (Reservation passing = own.reservation().budget().reservation(own.reservation().name())) {
      Workspace driver =
          new Workspace(passing, own.batchRows(), own.maxValueBytes(), own.cancellation());
      long[] bytes = {size * side.layout.width()};
      if (side.layout.hasViews()) {
        scan(
            rows,
            side,
            driver,
            (first, count) -> bytes[0] += side.layout.outsideBytes(first, count));
      }
      long peak = spec.peakBytes(size, bytes[0]);
      admit.accept(peak);
      JoinTable table = new JoinTable(side, seed, own);
      table.start(Math.toIntExact(size));
      scan(rows, side, driver, table::add);
      table.seal();
      return new SharedTable(table, peak, free);
    }
  }

  private static void scan(
      Supplier<BatchSource> rows, JoinSide side, Workspace driver, LongIntProcedure action) {
    NullKeys nullKeys = new NullKeys(side, driver);
    RowEncoder encoder = new RowEncoder(side.layout, side.encoded, driver);
    try (BatchReader reader = rows.get().open(driver)) {
      while (reader.next()) {
        driver.cancellation().check();
        if (reader.batch().size() > 0) {
          Batch keyed = nullKeys.without(reader.batch());
          action.apply(encoder.encode(keyed), keyed.size());
        }
      }
    }
  }

  /** Returns the size that {@link #keep} admitted it with, or 0 if it belongs to a query. */
  public long keptBytes() {
    return bytes;
  }

  /** Returns whether some of its rows are in the result alone, once every probe is done. */
  boolean hasOutput() {
    return table.side.alone != LoneRows.NONE;
  }

  /**
   * Returns the same table for a user that ends before its holder does, and so need not close it.
   */
  public SharedTable borrowed() {
    return new SharedTable(table, 0, () -> {});
  }

  /** Keeps the table until it is closed once more. */
  public synchronized SharedTable retain() {
    holders++;
    return this;
  }

  @Override
  public synchronized void close() {
    if (--holders == 0) {
      free.run();
    }
  }
}
