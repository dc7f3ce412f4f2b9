package dev.weir.tables;

import dev.weir.core.Cancellation;
import dev.weir.types.DataType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Values;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import dev.weir.vectors.stream.BatchReader;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/**
 * Estimates a column's distinct and frequent values from some rows of some batches.
 *
 * <p>Neighbouring rows often share a value, so what shows that a value is common is to meet it in
 * several batches. The count of distinct values is Haas and Stokes's first-order jackknife, with
 * batches as its units.
 */
public final class ColumnSample {
  private static final int BATCHES = 64;
  private static final int ROWS = 4096;

  /** Longer values are seldom keys, and would take too much heap. */
  private static final int LONGEST = 256;

  private static final int MOST_FREQUENT = 32;

  /** A value that was met less often than this may just have been lucky. */
  private static final int LEAST_MET = 16;

  private final Map<Object, Tally> tallies = new HashMap<>();
  private int rows;
  private int batches;
  private boolean tooLong;

  private static final class Tally {
    int rows;
    int batches;
    int lastBatch;
  }

  private ColumnSample() {}

  /** Returns whether a type's values can be sampled, since equal ones are equal in Java. */
  public static boolean takes(DataType type) {
    return !type.kind().isNested() && type.kind() != DataType.Kind.BINARY;
  }

  /** Samples the first column of a reader that has about some number of rows. */
  public static ColumnSample of(BatchReader reader, long readerRows, Cancellation cancellation) {
    ColumnSample sample = new ColumnSample();
    long passed = 0;
    while (reader.next() && !sample.tooLong) {
      cancellation.check();
      Batch batch = reader.batch();
      if (batch.size() > 0 && sample.batches * readerRows <= passed * BATCHES) {
        long due =
            Math.min(
                ROWS,
                (passed + Math.max(batch.size(), readerRows / BATCHES))
                    * ROWS
                    / Math.max(1, readerRows));
        sample.add(batch.column(0), Math.clamp(due - sample.rows, 0, batch.size()));
      }
      passed += batch.size();
    }
    return sample;
  }

  private void add(Vector values, int count) {
    batches++;
    for (int at = 0; at < count; at++) {
      int row = (int) ((long) at * values.size() / count);
      tooLong |=
          Storage.of(values.type()) == Storage.VIEW
              && Views.length(values.values() + (long) row * Views.BYTES) > LONGEST;
      Object value = tooLong ? null : Values.get(values, row);
      if (value != null) {
        Tally tally = tallies.computeIfAbsent(value, _ -> new Tally());
        tally.rows++;
        tally.batches += tally.lastBatch == batches ? 0 : 1;
        tally.lastBatch = batches;
      }
    }
    rows += count;
  }

  /** Returns what was known of the column of a table with some rows, and what the sample adds. */
  public ColumnStatistics addTo(ColumnStatistics known, long tableRows) {
    if (tooLong || tallies.isEmpty()) {
      return known;
    }
    Map<Object, Double> frequent =
        tallies.entrySet().stream()
            .filter(entry -> entry.getValue().rows >= LEAST_MET || rows >= tableRows)
            .sorted(Comparator.comparingInt(entry -> -entry.getValue().rows))
            .limit(MOST_FREQUENT)
            .collect(
                Collectors.toUnmodifiableMap(
                    Map.Entry::getKey, entry -> (double) entry.getValue().rows / rows));
    return new ColumnStatistics(
        OptionalLong.of(known.distinctValues().orElseGet(() -> distinctValues(tableRows))),
        known.nulls(),
        known.least(),
        known.greatest(),
        known.averageBytes(),
        frequent,
        known.clustered());
  }

  private long distinctValues(long tableRows) {
    double meetings = tallies.values().stream().mapToInt(tally -> tally.batches).sum();
    double once =
        (double) tallies.values().stream().filter(tally -> tally.batches == 1).count() / meetings;
    double unseen = Math.max(0, 1 - (double) rows / (double) tableRows);
    return Math.min(tableRows, Math.round(tallies.size() / (1 - unseen * once)));
  }
}
