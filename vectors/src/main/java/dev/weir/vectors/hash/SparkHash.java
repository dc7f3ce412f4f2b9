package dev.weir.vectors.hash;

import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Member;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import java.util.List;

/** Spark's 32-bit Murmur3, which its {@code hash} function and its partitioner use. */
public final class SparkHash {
  public static final int SEED = 42;

  private SparkHash() {}

  /** Sets the 32-bit hashes of some rows to the seed, ready for {@link #update}. */
  public static void start(long hashes, int rows) {
    for (int row = 0; row < rows; row++) {
      Raw.putInt(hashes + 4L * row, SEED);
    }
  }

  /** Writes, as a 32-bit integer for each row, the partition that Spark would put it in. */
  public static void partition(Batch batch, List<Integer> keys, int partitions, long into) {
    start(into, batch.size());
    for (int key = 0; key < keys.size(); key++) {
      update(batch.column(keys.get(key)), into);
    }
    for (int row = 0, size = batch.size(); row < size; row++) {
      Raw.putInt(into + 4L * row, Math.floorMod(Raw.getInt(into + 4L * row), partitions));
    }
  }

  /** Mixes one more column into each row's hash. A null leaves the hash as it is. */
  public static void update(Vector column, long hashes) {
    if (column.type().kind().isNested()) {
      updateNested(column, hashes);
      return;
    }
    Storage storage = Storage.of(column.type());
    long values = column.values();
    long nulls = column.nulls();
    for (int row = 0; row < column.size(); row++) {
      if (nulls == 0 || Raw.getByte(nulls + row) == 0) {
        long hash = hashes + 4L * row;
        Raw.putInt(hash, hash(storage, values + (long) row * storage.width(), Raw.getInt(hash)));
      }
    }
  }

  private static void updateNested(Vector column, long hashes) {
    Member layout = Member.of(column.type());
    for (int row = 0; row < column.size(); row++) {
      long hash = hashes + 4L * row;
      if (!column.isNull(row)) {
        column
            .open(row)
            .forEachLeaf(
                layout,
                (storage, value) -> Raw.putInt(hash, hash(storage, value, Raw.getInt(hash))));
      }
    }
  }

  private static int hash(Storage storage, long value, int seed) {
    // Adding zero turns -0.0 into 0.0, and toBits gives every NaN the same bits.
    return switch (storage) {
      case INT8, INT16, INT32 -> hashInt((int) Raw.get(value, storage.width()), seed);
      case INT64 -> hashLong(Raw.getLong(value), seed);
      case FLOAT32 -> hashInt(Float.floatToIntBits(Raw.getFloat(value) + 0f), seed);
      case FLOAT64 -> hashLong(Double.doubleToLongBits(Raw.getDouble(value) + 0d), seed);
      case INT128 -> hashInt128(value, seed);
      case VIEW -> hashBytes(Views.data(value), Views.length(value), seed);
    };
  }

  private static int hashInt(int value, int seed) {
    return finish(mix(seed, value), 4);
  }

  public static int hashLong(long value, int seed) {
    return finish(mix(mix(seed, (int) value), (int) (value >>> 32)), 8);
  }

  /** Unlike standard Murmur3, Spark mixes each trailing byte as a signed word of its own. */
  private static int hashBytes(long data, int length, int seed) {
    int hash = seed;
    int at = 0;
    for (; at + 4 <= length; at += 4) {
      hash = mix(hash, Raw.getInt(data + at));
    }
    for (; at < length; at++) {
      hash = mix(hash, Raw.getByte(data + at));
    }
    return finish(hash, length);
  }

  /** Returns the fewest bytes that hold the 128-bit integer at an address, with its sign. */
  public static int shortestLength(long value) {
    int length = 16;
    while (length > 1 && Raw.getByte(value + length - 1) == Raw.getByte(value + length - 2) >> 7) {
      length--;
    }
    return length;
  }

  /** Hashes the bytes that {@code BigInteger.toByteArray} would give: the fewest, big-endian. */
  private static int hashInt128(long value, int seed) {
    int length = shortestLength(value);
    int hash = seed;
    int left = length;
    for (; left >= 4; left -= 4) {
      hash = mix(hash, Integer.reverseBytes(Raw.getInt(value + left - 4)));
    }
    for (; left > 0; left--) {
      hash = mix(hash, Raw.getByte(value + left - 1));
    }
    return finish(hash, length);
  }

  private static int mix(int hash, int word) {
    int scrambled = Integer.rotateLeft(word * 0xCC9E2D51, 15) * 0x1B873593;
    return Integer.rotateLeft(hash ^ scrambled, 13) * 5 + 0xE6546B64;
  }

  private static int finish(int hash, int length) {
    int mixed = hash ^ length;
    mixed = (mixed ^ mixed >>> 16) * 0x85EBCA6B;
    mixed = (mixed ^ mixed >>> 13) * 0xC2B2AE35;
    return mixed ^ mixed >>> 16;
  }
}
