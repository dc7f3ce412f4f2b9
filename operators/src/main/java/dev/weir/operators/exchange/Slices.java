package dev.weir.operators.exchange;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Counter;
import dev.weir.core.Settings;
import dev.weir.core.Sizes;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.Tasks;
import dev.weir.shuffle.Partition;
import dev.weir.shuffle.PartitionReader;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowBatch;
import dev.weir.vectors.stream.PartReader;
import dev.weir.vectors.stream.PartSource;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of an exchange, as parts to read. */
final class Slices {
  /** The largest size of a partition when the user gave no partition count. */
  private static final long PARTITION_BYTES = 64 * Sizes.MIB;

  /** With no partition count given, partitions are not made smaller than this for parallelism. */
  private static final long LEAST_PARTITION_ROWS = 16_384;

  /** Some of a partition's rows. */
  record Slice(int partition, Partition rows) {}

  private Slices() {}

  /** Returns how many partitions suit a measured size. */
  static int partitionsFor(long rows, long bytes, OperatorContext context) {
    long forDrivers = Math.min(4L * context.drivers(), rows / LEAST_PARTITION_ROWS);
    return Math.clamp(
        Math.max(forDrivers, Math.ceilDiv(bytes, PARTITION_BYTES)), 1, Settings.MAX_PARTITIONS);
  }

  /**
   * Returns a source of slices in the order of their partitions, cutting the hot ones finer.
   *
   * @param mostRows the size past which a slice is cut in any case
   * @param columns how many of the rows' first columns to give
   */
  static PartSource source(
      int partitions,
      List<Slice> whole,
      long mostRows,
      int columns,
      OperatorContext context,
      Runnable close) {
    // The profile keeps the size of every partition.
    context.stores().holdHeap((long) Long.BYTES * partitions);
    Tasks tasks =
        new Tasks(whole.stream().mapToLong(slice -> slice.rows().rows()).toArray(), context);
    List<Partition> slices = new ArrayList<>();
    List<PartSource.Part> parts = new ArrayList<>();
    for (Slice slice : whole) {
      long rows = slice.rows().rows();
      context
          .counters()
          .add(
              Counter.HOT_PARTITIONS,
              rows > 2 * tasks.middleRows() && tasks.cuts(rows) > 1 ? 1 : 0);
      for (Partition part :
          slice.rows().slices(Math.max(tasks.cuts(rows), Math.ceilDiv(rows, mostRows)))) {
        slices.add(part);
        parts.add(new PartSource.Part(slice.partition(), part.rows()));
      }
    }
    return PartSource.of(
        partitions,
        parts,
        workspace -> reader(slices, IntStream.range(0, columns).toArray(), workspace),
        close);
  }

  private static PartReader reader(List<Partition> slices, int[] columns, Workspace workspace) {
    PartitionReader rows = new PartitionReader(workspace);
    return new PartReader() {
      private @Nullable RowBatch batch;

      @Override
      public void start(int part) {
        rows.drain(slices.get(part));
        if (batch == null) {
          batch = new RowBatch(slices.get(part).layout(), columns, workspace);
        }
      }

      @Override
      public boolean next() {
        boolean more = rows.next();
        if (more) {
          requireNonNull(batch).show(rows.rows(), rows.count());
        }
        return more;
      }

      @Override
      public Batch batch() {
        return requireNonNull(batch);
      }
    };
  }
}
