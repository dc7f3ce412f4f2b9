package dev.weir.operators.sort;

import dev.weir.expressions.relation.SortKey;
import dev.weir.operators.Step;
import dev.weir.operators.StreamingOperator;
import dev.weir.vectors.Batch;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.packed.RowFilter;
import dev.weir.vectors.stream.BatchSource;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The worst first key that a row can have and still be among a sort's first few, as far as any
 * driver has seen. It is for keys that are stored as integers. As a step it drops the rows that are
 * worse, so it can go ahead of filters and joins that would work on them in vain.
 */
public final class TopBound {
  private final boolean descending;
  private final boolean nullsFirst;
  private final AtomicLong bound;

  TopBound(SortKey key) {
    descending = key.descending();
    nullsFirst = key.nullsFirst();
    bound = new AtomicLong(none());
  }

  private long none() {
    return descending ? Long.MIN_VALUE : Long.MAX_VALUE;
  }

  /** Says that some driver has enough rows with this key or a better one. */
  void tighten(long key) {
    if (descending ? key > bound.get() : key < bound.get()) {
      bound.accumulateAndGet(key, descending ? Math::max : Math::min);
    }
  }

  /** Drops the rows that are past the bound, or returns false if it cannot. */
  boolean narrow(Batch input, int column, boolean nullable, RowFilter rows) {
    long worst = bound.get();
    if (worst == none() || (nullsFirst && nullable && input.nulls(column) != 0)) {
      return false;
    }
    return rows.keepRange(
        input,
        column,
        descending ? worst : Long.MIN_VALUE,
        descending ? Long.MAX_VALUE : worst,
        true);
  }

  /** Has a source leave out whole parts that are past the bound, given the key's column. */
  public void prune(BatchSource source, int column, boolean nullable) {
    BatchSource.Pruner test =
        (least, greatest) ->
            bound.get() == none() || (descending ? greatest >= bound.get() : least <= bound.get());
    if (nullsFirst && nullable) {
      source.pruneUnlessNull(column, test);
    } else {
      source.prune(column, test);
    }
  }

  /** Returns the step, for rows in which the key is this column. */
  public StreamingOperator on(int column, boolean nullable) {
    return workspace ->
        new Step() {
          private final RowFilter rows = new RowFilter(workspace);
          private final SelectedBatch kept = new SelectedBatch(workspace);
          private Batch output = Batch.EMPTY;

          @Override
          public Outcome apply(Batch input, long morsel) {
            // Dropping only a few rows would cost more than it saves, as later tests could not read
            // columns in place.
            boolean pays =
                narrow(input, column, nullable, rows.start(input.size()))
                    && rows.size() <= input.size() / 2;
            output = pays ? rows.apply(input, kept) : input;
            return Outcome.NEEDS_INPUT;
          }

          @Override
          public Batch output() {
            return output;
          }
        };
  }
}
