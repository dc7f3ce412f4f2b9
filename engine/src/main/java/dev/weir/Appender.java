package dev.weir;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.session.NamedTable;
import dev.weir.tables.live.GivenRows;
import dev.weir.vectors.heap.HeapBatch;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Adds rows to a {@link MemoryTable}, for one thread. Queries see them after {@link #flush} or
 * {@link #close}, or sooner once some thousands have gathered, and never see part of a row.
 *
 * <p>A row that the table refuses, as for its key, is left out. The call that hands it over adds
 * the other rows that had gathered, and then fails. The appender can go on.
 */
public final class Appender extends BufferedRows implements AutoCloseable {
  Appender(NamedTable table) {
    super(table.entry().name(), table.table().shape().schema(), new Inserter(table));
  }

  /**
   * Inserts rows, and halves any run of them that is refused until it has found the ones at fault.
   */
  private static final class Inserter implements Consumer<HeapBatch> {
    /** What no second try would cure. */
    private static final Set<ErrorCode> REFUSALS =
        Set.of(ErrorCode.DUPLICATE_KEY, ErrorCode.INVALID_CAST, ErrorCode.LIMIT_EXCEEDED);

    private final NamedTable table;
    private final List<Integer> columns;

    /**
     * How many of the gathered rows are in the table or left out. A try after another failure
     * starts there.
     */
    private int settled;

    private int refused;
    private @Nullable WeirException firstRefusal;

    Inserter(NamedTable table) {
      this.table = table;
      columns = IntStream.range(0, table.entry().columns().size()).boxed().toList();
    }

    @Override
    public void accept(HeapBatch rows) {
      int count = rows.size();
      insert(table.fitted(rows, columns), count);
      WeirException first = firstRefusal;
      int leftOut = refused;
      settled = 0;
      refused = 0;
      firstRefusal = null;
      if (first != null) {
        rows.truncate(0);
        throw new WeirException(
            first.code(),
            "%s The appender left out %d of its %d rows, and added the others."
                .formatted(first.detail(), leftOut, count),
            first);
      }
    }

    private void insert(HeapBatch rows, int end) {
      try {
        table.write(writer -> writer.insert(new GivenRows.OnHeap(rows, settled, end)));
      } catch (WeirException e) {
        if (!REFUSALS.contains(e.code())) {
          throw e;
        } else if (end - settled > 1) {
          insert(rows, (settled + end) >>> 1);
          insert(rows, end);
        } else {
          refused++;
          firstRefusal = firstRefusal == null ? e : firstRefusal;
        }
      }
      settled = end;
    }
  }

  /** Makes the rows so far visible. It must not come in the middle of a row. */
  public void flush() {
    requireWholeRows();
    beforeRows();
    handOver();
  }

  /** Flushes the whole rows, and refuses any more. */
  @Override
  public void close() {
    shut();
    handOver();
  }
}
