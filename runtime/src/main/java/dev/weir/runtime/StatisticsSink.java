package dev.weir.runtime;

import dev.weir.expressions.table.ColumnStatistics;
import dev.weir.memory.Raw;
import dev.weir.shuffle.batches.BatchStore;
import dev.weir.types.DecimalType;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.BatchSink;
import dev.weir.vectors.BatchWriter;
import dev.weir.vectors.Flags;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.hash.DistinctSketch;
import dev.weir.vectors.hash.HashSeed;
import dev.weir.vectors.hash.KeyHasher;
import dev.weir.vectors.rows.KeyShape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/** Passes rows on to a store, in their partitions, and sketches each column on the way. */
final class StatisticsSink implements BatchSink {
  private static final HashSeed SEED = HashSeed.of(0);

  private final StructType schema;
  private final BatchStore next;
  private final long sketches;
  private final long[] nulls;
  private final double[] least;
  private final double[] greatest;

  StatisticsSink(StructType schema, BatchStore next, Workspace own) {
    this.schema = schema;
    this.next = next;
    sketches = emptySketches(schema, own);
    nulls = new long[schema.size()];
    least = new double[schema.size()];
    greatest = new double[schema.size()];
    Arrays.fill(least, Double.POSITIVE_INFINITY);
    Arrays.fill(greatest, Double.NEGATIVE_INFINITY);
  }

  private static long emptySketches(StructType schema, Workspace workspace) {
    long bytes = (long) schema.size() * DistinctSketch.BYTES;
    long address = workspace.buffer().ensure(bytes);
    Raw.zero(address, bytes);
    return address;
  }

  @Override
  public void expectPartitions(int count) {
    next.keepPartitions(count);
  }

  @Override
  public BatchWriter open(Workspace workspace) {
    BatchWriter writer = next.open(workspace);
    StatisticsSink lane = new StatisticsSink(schema, next, workspace);
    KeyHasher[] hashers = new KeyHasher[schema.size()];
    Arrays.setAll(
        hashers, column -> KeyHasher.of(KeyShape.of(Storage.of(schema.field(column).dataType()))));
    return new BatchWriter() {
      @Override
      public void enter(long partition) {
        writer.enter(partition);
      }

      @Override
      public void write(Batch batch, long piece) {
        writer.write(batch, piece);
        for (int column = 0; column < hashers.length; column++) {
          lane.add(column, batch.column(column), hashers[column]);
        }
      }

      @Override
      public void finish() {
        writer.finish();
        merge(lane);
      }
    };
  }

  private void add(int column, Vector vector, KeyHasher hasher) {
    int count = vector.size();
    hasher.sketch(
        vector.values(),
        vector.width(),
        count,
        SEED,
        sketches + (long) column * DistinctSketch.BYTES);
    nulls[column] += vector.nulls() == 0 ? 0 : Flags.count(vector.nulls(), count);
    // A few rows of each batch come close enough to the ends for an estimate.
    for (int row = 0;
        row < count;
        row += row == count - 1 ? 1 : Math.min(count / 16 + 1, count - 1 - row)) {
      double value = vector.isNull(row) ? Double.NaN : number(vector, row);
      if (Double.isFinite(value)) {
        least[column] = Math.min(least[column], value);
        greatest[column] = Math.max(greatest[column], value);
      }
    }
  }

  private static double number(Vector vector, int row) {
    long value = vector.values() + (long) row * vector.width();
    return switch (Storage.of(vector.type())) {
      case INT8, INT16, INT32, INT64 -> (double) Raw.get(value, vector.width());
      case FLOAT32 -> Raw.getFloat(value);
      case FLOAT64 -> Raw.getDouble(value);
      case INT128, VIEW -> Double.NaN;
    };
  }

  private synchronized void merge(StatisticsSink lane) {
    for (int column = 0; column < nulls.length; column++) {
      long offset = (long) column * DistinctSketch.BYTES;
      DistinctSketch.merge(lane.sketches + offset, sketches + offset);
      nulls[column] += lane.nulls[column];
      least[column] = Math.min(least[column], lane.least[column]);
      greatest[column] = Math.max(greatest[column], lane.greatest[column]);
    }
  }

  /** Returns each column's statistics, once all these rows have passed. */
  synchronized List<ColumnStatistics> statistics(long rows) {
    List<ColumnStatistics> all = new ArrayList<>();
    for (int column = 0; column < nulls.length; column++) {
      long distinct = DistinctSketch.estimate(sketches + (long) column * DistinctSketch.BYTES);
      double unit =
          schema.field(column).dataType() instanceof DecimalType decimal
              ? Math.pow(10, -decimal.scale())
              : 1;
      boolean ranged = least[column] <= greatest[column];
      all.add(
          new ColumnStatistics(
              OptionalLong.of(Math.min(distinct, rows - nulls[column])),
              OptionalLong.of(nulls[column]),
              ranged ? OptionalDouble.of(least[column] * unit) : OptionalDouble.empty(),
              ranged ? OptionalDouble.of(greatest[column] * unit) : OptionalDouble.empty()));
    }
    return all;
  }
}
