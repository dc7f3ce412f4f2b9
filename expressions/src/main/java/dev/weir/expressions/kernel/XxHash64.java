package dev.weir.expressions.kernel;

import dev.weir.memory.Raw;
import dev.weir.vectors.Member;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import dev.weir.vectors.hash.SparkHash;

/** The XXH64 hash, over the bytes that Spark uses for each type. */
public final class XxHash64 {
  private static final long PRIME1 = 0x9E3779B185EBCA87L;
  private static final long PRIME2 = 0xC2B2AE3D27D4EB4FL;
  private static final long PRIME3 = 0x165667B19E3779F9L;
  private static final long PRIME4 = 0x85EBCA77C2B2AE63L;
  private static final long PRIME5 = 0x27D4EB2F165667C5L;
  private static final int STRIPE = 32;

  private XxHash64() {}

  /** Mixes one more column into each row's hash, with 16 bytes of scratch. A null is skipped. */
  public static void update(Vector column, long hashes, long scratch) {
    Storage storage = Storage.of(column.type());
    if (storage == Storage.INT64 && column.nulls() == 0) {
      updateLongs(column.values(), column.size(), hashes);
      return;
    }
    if (storage == Storage.VIEW && column.nulls() == 0 && !column.type().kind().isNested()) {
      updateViews(column.values(), column.size(), hashes);
      return;
    }
    Member nested = column.type().kind().isNested() ? Member.of(column.type()) : null;
    for (int row = 0; row < column.size(); row++) {
      long hash = hashes + 8L * row;
      if (!column.isNull(row) && nested != null) {
        column.open(row).forEachLeaf(nested, (leaf, value) -> update(leaf, value, hash, scratch));
      } else if (!column.isNull(row)) {
        update(storage, column.values() + (long) row * storage.width(), hash, scratch);
      }
    }
  }

  private static void updateViews(long views, int count, long hashes) {
    for (int row = 0; row < count; row++) {
      long view = views + (long) row * Views.BYTES;
      Raw.putLong(
          hashes + 8L * row,
          hash(Views.data(view), Views.length(view), Raw.getLong(hashes + 8L * row)));
    }
  }

  private static void update(Storage storage, long value, long hash, long scratch) {
    long seed = Raw.getLong(hash);
    Raw.putLong(
        hash,
        storage == Storage.VIEW
            ? hash(Views.data(value), Views.length(value), seed)
            : hash(scratch, encode(storage, value, scratch), seed));
  }

  private static void updateLongs(long values, int count, long hashes) {
    for (int row = 0; row < count; row++) {
      long start = Raw.getLong(hashes + 8L * row) + PRIME5 + 8;
      Raw.putLong(hashes + 8L * row, finish(mix(start, Raw.getLong(values + 8L * row))));
    }
  }

  /** Writes the bytes that stand for a value, and returns how many there are. */
  private static int encode(Storage storage, long value, long to) {
    if (storage == Storage.INT128) {
      int length = SparkHash.shortestLength(value);
      for (int at = 0; at < length; at++) {
        Raw.putByte(to + at, Raw.getByte(value + length - 1 - at));
      }
      return length;
    }
    Raw.putLong(
        to,
        switch (storage) {
          case FLOAT32 -> Float.floatToIntBits(Raw.getFloat(value) + 0f);
          case FLOAT64 -> Double.doubleToLongBits(Raw.getDouble(value) + 0d);
          default -> Raw.get(value, storage.width());
        });
    return Math.max(storage.width(), 4);
  }

  public static long hash(long data, int length, long seed) {
    long end = data + length;
    long at = data + (length & -STRIPE);
    long hash = (at == data ? seed + PRIME5 : stripes(data, at, seed)) + length;
    for (; at + 8 <= end; at += 8) {
      hash = mix(hash, Raw.getLong(at));
    }
    if (at + 4 <= end) {
      hash =
          Long.rotateLeft(hash ^ Integer.toUnsignedLong(Raw.getInt(at)) * PRIME1, 23) * PRIME2
              + PRIME3;
      at += 4;
    }
    for (; at < end; at++) {
      hash = Long.rotateLeft(hash ^ (Raw.getByte(at) & 0xFF) * PRIME5, 11) * PRIME1;
    }
    return finish(hash);
  }

  private static long mix(long hash, long word) {
    return Long.rotateLeft(hash ^ round(0, word), 27) * PRIME1 + PRIME4;
  }

  private static long finish(long mixed) {
    long hash = (mixed ^ mixed >>> 33) * PRIME2;
    hash = (hash ^ hash >>> 29) * PRIME3;
    return hash ^ hash >>> 32;
  }

  private static long stripes(long data, long end, long seed) {
    long first = seed + PRIME1 + PRIME2;
    long second = seed + PRIME2;
    long third = seed;
    long fourth = seed - PRIME1;
    for (long at = data; at < end; at += STRIPE) {
      first = round(first, Raw.getLong(at));
      second = round(second, Raw.getLong(at + 8));
      third = round(third, Raw.getLong(at + 16));
      fourth = round(fourth, Raw.getLong(at + 24));
    }
    long hash =
        Long.rotateLeft(first, 1)
            + Long.rotateLeft(second, 7)
            + Long.rotateLeft(third, 12)
            + Long.rotateLeft(fourth, 18);
    return merge(merge(merge(merge(hash, first), second), third), fourth);
  }

  private static long round(long sum, long word) {
    return Long.rotateLeft(sum + word * PRIME2, 31) * PRIME1;
  }

  private static long merge(long hash, long sum) {
    return (hash ^ round(0, sum)) * PRIME1 + PRIME4;
  }
}
