package dev.weir.operators.simple;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Raw;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.VectorBatch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.stream.BatchReader;
import dev.weir.vectors.stream.BatchSource;
import java.util.concurrent.atomic.AtomicLong;

/** Evenly spaced bigints, in one column or, when only their number matters, in none. */
public final class RangeSource implements BatchSource {
  public static final long MORSEL_ROWS = 32_768;

  private final StructType schema;
  private final long start;
  private final long step;
  private final long rows;
  private final long morsels;
  private final AtomicLong nextMorsel = new AtomicLong();

  public RangeSource(StructType schema, long start, long end, long step) {
    this.schema = schema;
    this.start = start;
    this.step = step;
    boolean empty = step > 0 ? end <= start : end >= start;
    long span = step > 0 ? end - start : start - end;
    long last = empty ? -1 : Long.divideUnsigned(span - 1, step > 0 ? step : -step);
    if (!empty && Long.compareUnsigned(last, Long.MAX_VALUE) >= 0) {
      throw new WeirException(
          ErrorCode.LIMIT_EXCEEDED,
          "range(%d, %d, %d) has more rows than a bigint can count.".formatted(start, end, step));
    }
    rows = last + 1;
    morsels = Math.ceilDiv(rows, MORSEL_ROWS);
  }

  public long rows() {
    return rows;
  }

  @Override
  public int maxReaders() {
    return Math.clamp(morsels, 1, Integer.MAX_VALUE);
  }

  @Override
  public long morsels() {
    return morsels;
  }

  @Override
  public BatchReader open(Workspace workspace) {
    VectorBatch batch = new VectorBatch(schema, workspace);
    return new BatchReader() {
      private long morsel;
      private long row;
      private long left;
      private boolean last;

      @Override
      public boolean next() {
        if (left == 0) {
          morsel = last ? morsels : nextMorsel.getAndIncrement();
          if (morsel >= morsels) {
            return false;
          }
          row = morsel * MORSEL_ROWS;
          left = Math.min(MORSEL_ROWS, rows - row);
        }
        int count = (int) Math.min(left, workspace.batchRows());
        if (batch.resize(count).columnCount() > 0) {
          fill(batch.column(0).start(count), start + row * step, count);
        }
        row += count;
        left -= count;
        return true;
      }

      @Override
      public Batch batch() {
        return batch;
      }

      @Override
      public boolean takeNoMore() {
        last = true;
        return true;
      }

      @Override
      public long morsel() {
        return morsel;
      }
    };
  }

  private void fill(long values, long first, int count) {
    for (int row = 0; row < count; row++, first += step) {
      Raw.putLong(values + 8L * row, first);
    }
  }
}
