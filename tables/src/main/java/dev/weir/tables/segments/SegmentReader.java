package dev.weir.tables.segments;

import static java.util.Objects.requireNonNull;

import dev.weir.memory.Raw;
import dev.weir.shuffle.batches.SeekablePage;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.LazyBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.compose.PairedBatch;
import dev.weir.vectors.rows.RowBatch;
import dev.weir.vectors.rows.RowLayout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Shows the batch that has any row of any segment of a table, dead rows included, for one thread.
 * One past the table's last column are the rows' ids, which must come last if they are wanted.
 */
final class SegmentReader implements AutoCloseable {
  private final int[] stored;
  private final Workspace workspace;
  private final SeekablePage.Reader pages;
  private final @Nullable Ids ids;
  private final PairedBatch withIds = new PairedBatch();
  private @Nullable RowBatch tail;
  private @Nullable RowLayout layout;
  private int first;

  /** The ids of the batch in hand. */
  private final class Ids extends LazyBatch {
    private @Nullable SegmentRows rows;

    Ids(Workspace workspace) {
      super(workspace);
    }

    Batch show(SegmentRows of, int count) {
      rows = of;
      reset(count);
      return this;
    }

    @Override
    public int columnCount() {
      return 1;
    }

    @Override
    public DataType type(int column) {
      return DataTypes.LongType;
    }

    @Override
    protected void load(int column, Vector into) {
      SegmentRows of = requireNonNull(rows);
      long values = into.start(size());
      for (int row = 0; row < size(); row++) {
        Raw.putLong(values + 8L * row, of.idAt(first + row));
      }
    }

    @Override
    public void gather(int column, Selection wanted, Vector into) {
      SegmentRows of = requireNonNull(rows);
      long values = into.start(wanted.size());
      for (int row = 0; row < wanted.size(); row++) {
        Raw.putLong(values + 8L * row, of.idAt(first + wanted.get(row)));
      }
    }
  }

  SegmentReader(StructType schema, int[] columns, Workspace workspace) {
    this.workspace = workspace;
    boolean wantsIds = columns.length > 0 && columns[columns.length - 1] == schema.size();
    stored = Arrays.copyOf(columns, columns.length - (wantsIds ? 1 : 0));
    pages = new SeekablePage.Reader(schema, stored, workspace);
    ids = wantsIds ? new Ids(workspace) : null;
  }

  /** Returns a batch that has a row, and is valid until the next call. */
  Batch seek(Segment segment, int position) {
    Batch batch;
    if (segment.rows instanceof TailRows rows) {
      // An input of a prepared query may be given tables whose rows are laid out otherwise.
      if (tail == null
          || !(rows.layout.equals(layout)
              || rows.layout.schema().equals(requireNonNull(layout).schema()))) {
        tail = new RowBatch(rows.layout, stored, workspace);
      }
      layout = rows.layout;
      first = position;
      batch =
          tail.show(rows.row(position), Math.min(workspace.batchRows(), segment.size() - position));
    } else {
      batch = pages.seek(((PagedRows) segment.rows).page, position);
      first = pages.firstRow();
    }
    return ids == null ? batch : withIds.show(batch, ids.show(segment.rows, batch.size()));
  }

  /** Is like {@link #seek}, for a caller that will read that row of every column. */
  Batch seekRow(Segment segment, int position) {
    Batch batch = seek(segment, position);
    if (segment.rows instanceof PagedRows) {
      pages.prefetch(position - first);
    }
    return batch;
  }

  /** Returns the position in its segment of that batch's first row. */
  int firstRow() {
    return first;
  }

  /** Lets the page in hand spill. The reader can be used again. */
  @Override
  public void close() {
    pages.close();
  }
}
