package dev.weir.tables.segments;

import dev.weir.memory.Raw;
import dev.weir.types.DataTypes;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.stream.BatchCollector;
import java.util.stream.IntStream;

/** Reads some columns of rows by their ids, for one thread. */
public final class RowFetcher implements AutoCloseable {
  private final SegmentReader reader;
  private final Selection rows;
  private final SelectedBatch run;
  private final BatchCollector collector;
  private final int batchRows;

  /** Takes columns of a table's schema, and after them perhaps its size, for the rows' ids. */
  public RowFetcher(StructType schema, int[] columns, Workspace workspace) {
    reader = new SegmentReader(schema, columns, workspace);
    rows = new Selection(workspace);
    run = new SelectedBatch(workspace);
    StructType withIds = schema.add("id", DataTypes.LongType, false);
    collector =
        new BatchCollector(
            new StructType(IntStream.of(columns).mapToObj(withIds::field).toList()), workspace);
    batchRows = workspace.batchRows();
  }

  /**
   * Returns the first of some rows, and those after it that lie beside it, without copying. The
   * batch is valid until the next call, and its page cannot spill until {@link #close}.
   */
  public Batch show(SegmentList list, long[] ids, int from, int to) {
    Segment segment = list.get(list.indexOf(ids[from]));
    SegmentRows stored = segment.rows;
    int position = stored.positionOf(ids[from]);
    Batch batch = reader.seekRow(segment, position);
    int first = reader.firstRow();
    int most = Math.min(to - from, batchRows);
    long address = rows.start(most);
    Raw.putInt(address, position - first);
    int count = 1;
    if (most > 1) {
      long least = stored.idAt(first);
      long greatest = stored.idAt(first + batch.size() - 1);
      for (; count < most && ids[from + count] >= least && ids[from + count] <= greatest; count++) {
        Raw.putInt(address + 4L * count, stored.positionOf(ids[from + count]) - first);
      }
    }
    return run.select(batch, rows.finish(count));
  }

  /**
   * Returns as many of some rows as make a batch, one at least, and copies them only if they lie
   * apart.
   */
  public Batch fetch(SegmentList list, long[] ids, int from, int to) {
    Batch first = show(list, ids, from, to);
    return first.size() == to - from ? first : collect(first, list, ids, from, to);
  }

  /** Is like {@link #fetch}, but always copies, and so leaves no page to let go of. */
  public Batch copy(SegmentList list, long[] ids, int from, int to) {
    try (reader) {
      return collect(show(list, ids, from, to), list, ids, from, to);
    }
  }

  private Batch collect(Batch first, SegmentList list, long[] ids, int from, int to) {
    int end = Math.min(to, from + batchRows);
    // Any rows that a failure left behind go.
    if (collector.size() > 0) {
      var _ = collector.take();
    }
    collector.add(
        first.size() == 1 || collector.hasRoomFor(first) ? first : show(list, ids, from, from + 1));
    while (from + collector.size() < end) {
      Batch next = show(list, ids, from + collector.size(), end);
      if (!collector.hasRoomFor(next)) {
        break;
      }
      collector.add(next);
    }
    return collector.take();
  }

  /** Lets the page in hand spill. The fetcher can be used again. */
  @Override
  public void close() {
    reader.close();
  }
}
