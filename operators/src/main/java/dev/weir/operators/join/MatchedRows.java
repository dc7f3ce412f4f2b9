package dev.weir.operators.join;

import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Flags;
import dev.weir.vectors.LazyBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowBatch;
import java.util.Arrays;

/**
 * The rows of a join's table that were matched. A small table's strings come as dictionary codes,
 * so that what follows hashes them, or computes with them, once for each row of the table.
 */
final class MatchedRows extends LazyBatch {
  /** A table of more rows than a batch gets codes once it has been matched this many times over. */
  private static final int LEAST_REPEATS = 8;

  private static final int MOST_ENTRIES = 16_384;

  /** The part of a query's memory that one driver's entries may take. */
  private static final int PARTS_OF_MEMORY = 256;

  private final RowBatch matched;
  private final RowBatch entries;
  private final long[] dictionaryIds;
  private final int batchRows;
  private final long mostEntries;
  private long edition;
  private long matches;
  private boolean small;
  private Selection rows;
  private boolean padded;

  MatchedRows(JoinSide side, Workspace workspace) {
    super(workspace);
    matched = side.rowBatch(workspace);
    entries = side.rowBatch(workspace);
    dictionaryIds = new long[matched.columnCount()];
    batchRows = workspace.batchRows();
    long room = workspace.reservation().budget().cap() / PARTS_OF_MEMORY;
    mostEntries = Math.min(MOST_ENTRIES, room / Views.BYTES / Math.max(1, dictionaryIds.length));
    rows = new Selection(workspace);
  }

  Batch show(JoinTable table, Selection found) {
    long first = table.keys.rows().row(0);
    if (edition != table.edition()) {
      edition = table.edition();
      matches = 0;
      entries.show(first, table.size() + 1);
      Arrays.fill(dictionaryIds, 0);
    }
    int size = table.size();
    small = size < batchRows || (size < mostEntries && matches > (long) LEAST_REPEATS * size);
    matches += found.size();
    matched.show(first, found);
    rows = found;
    padded = false;
    reset(found.size());
    return small ? this : matched;
  }

  /** Like {@link #show}, with nulls wherever the table's row is 0. */
  Batch showPadded(JoinTable table, Selection found) {
    var _ = show(table, found);
    padded = true;
    return this;
  }

  @Override
  public int columnCount() {
    return matched.columnCount();
  }

  @Override
  public DataType type(int column) {
    return matched.type(column);
  }

  private boolean isCoded(int column) {
    return small && type(column).kind() == DataType.Kind.STRING;
  }

  @Override
  protected void load(int column, Vector into) {
    if (!isCoded(column)) {
      Vector flat = matched.column(column);
      into.wrap(size(), flat.values(), padded ? 0 : flat.nulls());
      if (padded) {
        pad(flat.nulls(), into.startNulls());
      }
      return;
    }
    if (padded && !entries.column(column).isNull(0)) {
      entries.column(column).setNull(0);
      dictionaryIds[column] = 0;
    }
    if (dictionaryIds[column] == 0) {
      dictionaryIds[column] = Vector.newDictionaryId();
    }
    Raw.copy(
        rows.address(),
        into.startDictionary(size(), entries.column(column), dictionaryIds[column]),
        4L * size());
  }

  private void pad(long ownNulls, long nulls) {
    long found = rows.address();
    for (int row = 0, count = size(); row < count; row++) {
      Raw.putByte(nulls + row, (byte) ((Raw.getInt(found + 4L * row) - 1) >>> 31));
    }
    if (ownNulls != 0) {
      Flags.or(ownNulls, nulls, size());
    }
  }

  @Override
  public void gather(int column, Selection wanted, Vector into) {
    if (padded || isCoded(column)) {
      into.gather(column(column), wanted);
    } else {
      matched.gather(column, wanted, into);
    }
  }
}
