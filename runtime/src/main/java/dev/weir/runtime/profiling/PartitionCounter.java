package dev.weir.runtime.profiling;

import com.carrotsearch.hppc.LongLongHashMap;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.stream.BatchSink;
import dev.weir.vectors.stream.BatchWriter;
import java.util.Arrays;
import java.util.stream.LongStream;

/** A sink that only counts the rows of each partition. */
public final class PartitionCounter implements BatchSink {
  private final LongLongHashMap rows = new LongLongHashMap();

  @Override
  public BatchWriter open(Workspace workspace) {
    return new BatchWriter() {
      private long partition;

      @Override
      public void enter(long number) {
        partition = number;
      }

      @Override
      public void write(Batch batch, long morsel) {
        synchronized (rows) {
          rows.addTo(partition, batch.size());
        }
      }

      @Override
      public void finish() {}
    };
  }

  /** Returns the sizes of this many partitions from 0 or, given none, of those that had rows. */
  public long[] sizes(int partitions) {
    LongStream numbers =
        partitions > 0
            ? LongStream.range(0, partitions)
            : Arrays.stream(rows.keys().toArray()).sorted();
    return numbers.map(rows::get).toArray();
  }
}
