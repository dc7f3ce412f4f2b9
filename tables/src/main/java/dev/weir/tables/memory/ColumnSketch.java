package dev.weir.tables.memory;

import dev.weir.memory.Raw;
import dev.weir.tables.ColumnStatistics;
import dev.weir.types.DataType;
import dev.weir.types.DecimalType;
import dev.weir.vectors.Flags;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.hash.DistinctSketch;
import dev.weir.vectors.hash.HashSeed;
import dev.weir.vectors.hash.KeyHasher;
import dev.weir.vectors.rows.KeyShape;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/**
 * One thread's estimates of a column's distinct values and bounds, and its count of nulls. Once new
 * values have stopped coming it looks at few batches, until one of them has a new value again.
 */
final class ColumnSketch {
  private static final HashSeed SEED = HashSeed.of(0);

  /** A sixteenth more rows, all new, would change about 20 registers. */
  private static final int QUIET_SHARE = 16;

  private static final int LEAST_QUIET_ROWS = 16_384;
  private static final int RESTING_BATCHES = 15;

  private final DataType type;
  private final Storage storage;
  private final KeyHasher hasher;
  private final long sketch;
  private long nulls;
  private double least = Double.POSITIVE_INFINITY;
  private double greatest = Double.NEGATIVE_INFINITY;
  private double batchLeast;
  private double batchGreatest;
  private double batchRanges;
  private long batches;
  private long rows;
  private long quietRows;
  private long registerSum;
  private int resting;

  /** Makes a sketch in {@link DistinctSketch#BYTES} zeros. */
  ColumnSketch(DataType type, long zeros) {
    this.type = type;
    storage = Storage.of(type);
    hasher = KeyHasher.of(KeyShape.of(storage));
    sketch = zeros;
  }

  void add(Vector vector) {
    int count = vector.size();
    boolean cannotBeNull =
        vector.encoding() == Vector.Encoding.DICTIONARY && vector.dictionary().nulls() == 0;
    nulls += cannotBeNull || vector.nulls() == 0 ? 0 : Flags.count(vector.nulls(), count);
    if (resting-- > 0) {
      return;
    }
    hasher.sketch(vector.values(), vector.width(), count, SEED, sketch);
    long sum = DistinctSketch.registerSum(sketch);
    rows += count;
    quietRows = sum == registerSum ? quietRows + count : 0;
    registerSum = sum;
    resting = quietRows >= Math.max(LEAST_QUIET_ROWS, rows / QUIET_SHARE) ? RESTING_BATCHES : 0;
    // A few rows of each batch come close enough to the ends for an estimate.
    batchLeast = Double.POSITIVE_INFINITY;
    batchGreatest = Double.NEGATIVE_INFINITY;
    for (int row = 0; vector.width() <= 8 && row < count - 1; row += count / 16 + 1) {
      bound(vector, row);
    }
    if (vector.width() <= 8 && count > 0) {
      bound(vector, count - 1);
    }
    if (batchLeast <= batchGreatest) {
      least = Math.min(least, batchLeast);
      greatest = Math.max(greatest, batchGreatest);
      batchRanges += batchGreatest - batchLeast;
      batches++;
    }
  }

  private void bound(Vector vector, int row) {
    long address = vector.values() + (long) row * vector.width();
    double value =
        switch (storage) {
          case FLOAT32 -> Raw.getFloat(address);
          case FLOAT64 -> Raw.getDouble(address);
          default -> (double) Raw.get(address, vector.width());
        };
    if (Double.isFinite(value) && !vector.isNull(row)) {
      batchLeast = Math.min(batchLeast, value);
      batchGreatest = Math.max(batchGreatest, value);
    }
  }

  void merge(ColumnSketch other) {
    DistinctSketch.merge(other.sketch, sketch);
    nulls += other.nulls;
    batchRanges += other.batchRanges;
    batches += other.batches;
    least = Math.min(least, other.least);
    greatest = Math.max(greatest, other.greatest);
  }

  ColumnStatistics statistics(long allRows) {
    double unit = type instanceof DecimalType decimal ? Math.pow(10, -decimal.scale()) : 1;
    boolean ranged = least <= greatest;
    return new ColumnStatistics(
            OptionalLong.of(Math.min(DistinctSketch.estimate(sketch), allRows - nulls)),
            OptionalLong.of(nulls),
            ranged ? OptionalDouble.of(least * unit) : OptionalDouble.empty(),
            ranged ? OptionalDouble.of(greatest * unit) : OptionalDouble.empty())
        .seenInRuns(batches, ranged ? batchRanges / (greatest - least) : Double.NaN);
  }
}
