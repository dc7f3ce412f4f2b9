package dev.weir.formats.parquet.writing;

import dev.weir.formats.output.Bytes;
import dev.weir.memory.Raw;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import org.apache.parquet.format.Statistics;

/** The least and greatest values of a page or column chunk, and its NaNs, which are in neither. */
final class WrittenBounds {
  /** Longer strings would swell the footer, so their chunk has no bounds. */
  private static final int LONGEST = 256;

  private final ColumnType type;
  private final Storage storage;
  private final Bytes scratch;

  /** The two values, laid out as in a vector, and then the bytes of each if it is a long string. */
  private final long least;

  private final long greatest;
  private boolean any;
  private boolean tooLong;
  private long nans;

  WrittenBounds(ColumnType type, Workspace workspace) {
    this.type = type;
    storage = type.storage();
    scratch = new Bytes(workspace);
    least = workspace.buffer().ensure(2 * (16 + LONGEST));
    greatest = least + 16 + LONGEST;
  }

  void add(long values, int count) {
    long end = values + (long) count * storage.width();
    if (count == 0 || tooLong) {
      return;
    }
    switch (storage) {
      case INT8, INT16, INT32, INT64 -> addIntegers(values, count);
      case FLOAT32, FLOAT64 -> addFloats(values, end);
      case INT128, VIEW -> addWide(values, end);
    }
  }

  /** Takes in the values of other bounds. */
  void add(WrittenBounds part) {
    nans += part.nans;
    tooLong |= part.tooLong;
    if (part.any && part.nans == 0) {
      add(part.least, 1);
      add(part.greatest, 1);
    }
  }

  private void addIntegers(long values, int count) {
    if (!any) {
      Raw.copy(values, least, storage.width());
      Raw.copy(values, greatest, storage.width());
    }
    WordLoops.of(storage.width()).bound(values, count, least, greatest);
    any = true;
  }

  private void addFloats(long values, long end) {
    double low = any ? getFloating(least) : Double.POSITIVE_INFINITY;
    double high = any ? getFloating(greatest) : Double.NEGATIVE_INFINITY;
    for (long at = values; at < end; at += storage.width()) {
      double value = getFloating(at);
      low = value < low ? value : low;
      high = value > high ? value : high;
      nans += Double.isNaN(value) ? 1 : 0;
    }
    // The format asks for the zero of each sign that covers both.
    putFloating(least, low == 0 ? -0.0 : low);
    putFloating(greatest, high == 0 ? 0.0 : high);
    any = true;
  }

  private double getFloating(long address) {
    return storage == Storage.FLOAT32 ? Raw.getFloat(address) : Raw.getDouble(address);
  }

  private void putFloating(long address, double value) {
    if (storage == Storage.FLOAT32) {
      Raw.putFloat(address, (float) value);
    } else {
      Raw.putDouble(address, value);
    }
  }

  private void addWide(long values, long end) {
    long low = any ? least : values;
    long high = any ? greatest : values;
    for (long at = values; at < end; at += 16) {
      if (compareWide(at, low) < 0) {
        low = at;
      } else if (compareWide(at, high) > 0) {
        high = at;
      }
    }
    keep(low, least);
    keep(high, greatest);
    any = true;
  }

  private int compareWide(long left, long right) {
    if (storage == Storage.VIEW) {
      return Views.compare(left, right);
    }
    int high = Long.compare(Raw.getLong(left + 8), Raw.getLong(right + 8));
    return high != 0 ? high : Long.compareUnsigned(Raw.getLong(left), Raw.getLong(right));
  }

  private void keep(long value, long bound) {
    tooLong |= storage == Storage.VIEW && Views.length(value) > LONGEST;
    if (value != bound && !tooLong) {
      Raw.copy(value, bound, 16);
      if (storage == Storage.VIEW && Views.length(bound) > Views.INLINE) {
        Views.moveTo(bound, bound + 16);
      }
    }
  }

  Statistics statistics() {
    Statistics statistics = new Statistics();
    if (storage == Storage.FLOAT32 || storage == Storage.FLOAT64) {
      statistics.setNan_count(nans);
    }
    // Readers that do not know of the count would take the bounds to cover the NaNs too.
    return any && !tooLong && nans == 0
        ? statistics
            .setMin_value(plain(least))
            .setMax_value(plain(greatest))
            .setIs_min_value_exact(true)
            .setIs_max_value_exact(true)
        : statistics;
  }

  private byte[] plain(long value) {
    if (storage == Storage.VIEW) {
      return Views.toBytes(value);
    }
    type.addPlain(value, 1, scratch);
    byte[] bytes = new byte[(int) scratch.size()];
    Raw.copyToArray(scratch.address(), bytes, 0, bytes.length);
    scratch.release();
    return bytes;
  }

  void clear() {
    any = false;
    tooLong = false;
    nans = 0;
  }
}
