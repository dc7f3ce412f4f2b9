package dev.weir.operators.window;

import dev.weir.operators.aggregate.GroupLayout;
import dev.weir.operators.aggregate.states.States;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowBatch;
import dev.weir.vectors.rows.RowBlock;

/** The aggregate state of each single row, made for a chunk of consecutive rows at a time. */
final class Leaves {
  static final int CHUNK_ROWS = 1024;

  private final GroupLayout aggregates;
  private final SortedRows rows;
  private final SortedRows.Cursor cursor;
  private final RowBatch batch;
  private final RowBlock block;
  private final States states;
  private final long ascending;

  /** The chunk in hand. A row is always in the same chunk. */
  long start;

  long end;

  /** Makes leaves, given the address of the 32-bit numbers from 0 for a whole chunk. */
  Leaves(GroupLayout aggregates, SortedRows rows, long ascending, Workspace workspace) {
    this.aggregates = aggregates;
    this.ascending = ascending;
    this.rows = rows;
    cursor = rows.newCursor();
    batch = new RowBatch(rows.layout, aggregates.inputColumns(), workspace);
    block = new RowBlock(aggregates.groupRow(), workspace.reservation());
    states = new States(block, workspace.cancellation());
  }

  void forget() {
    end = 0;
  }

  /**
   * Returns the rows from one up to another, or as many of them as lie together and make a chunk.
   */
  Batch rows(long from, long to) {
    long address = cursor.row(from);
    return batch.show(address, (int) Math.min(CHUNK_ROWS, Math.min(to, cursor.runEnd()) - from));
  }

  /** Returns the address of a row's state, after moving to its chunk. */
  long state(long row) {
    if (row < start || row >= end) {
      cursor.row(row);
      start = row - (row - cursor.runStart()) % CHUNK_ROWS;
      end = Math.min(cursor.runEnd(), start + CHUNK_ROWS);
      int count = (int) (end - start);
      aggregates.update(
          batch.show(cursor.row(start), count),
          ascending,
          states.at(block.clearToZeros(count), rows.heapFor(block)));
    }
    return block.row((int) (row - start));
  }
}
