package dev.weir.operators.window;

import dev.weir.memory.ByteHeap;
import dev.weir.operators.sort.SortedPages;
import dev.weir.shuffle.PartitionReader;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowBlock;
import dev.weir.vectors.rows.RowLayout;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whole partitions in their order, as one block or as pages, to be read by row number. */
final class SortedRows {
  final RowLayout layout;
  final Workspace workspace;
  private final List<Cursor> cursors = new ArrayList<>();
  private long size;
  private long block;
  private @Nullable SortedPages pages;

  SortedRows(RowLayout layout, Workspace workspace) {
    this.layout = layout;
    this.workspace = workspace;
  }

  void show(long rows, long count) {
    forget();
    block = rows;
    size = count;
  }

  void show(SortedPages partition) {
    forget();
    pages = partition;
    size = partition.size();
  }

  /** Lets go of the rows. */
  void forget() {
    pages = null;
    for (Cursor cursor : cursors) {
      cursor.first = 0;
      cursor.end = 0;
      cursor.reader.close();
    }
  }

  @Nullable SortedPages pages() {
    return pages;
  }

  long size() {
    return size;
  }

  /** Returns whether a row and its strings are valid only until their cursor next moves. */
  boolean isPaged() {
    return pages != null;
  }

  /**
   * Returns where a block of states keeps its strings, or null if they can stay in the rows, which
   * are not paged.
   */
  @Nullable ByteHeap heapFor(RowBlock states) {
    return isPaged() ? states.heap() : null;
  }

  Cursor newCursor() {
    cursors.add(new Cursor());
    return cursors.getLast();
  }

  /** Holds a run of consecutive rows: the block, or one page. */
  final class Cursor {
    private final PartitionReader reader = new PartitionReader(workspace);
    private final int width = layout.width();
    private long address;
    private long first;
    private long end;

    /** Returns a row's address, after moving to its run. */
    long row(long number) {
      if (number < first || number >= end) {
        seek(number);
      }
      return address + (number - first) * width;
    }

    long runStart() {
      return first;
    }

    long runEnd() {
      return end;
    }

    private void seek(long number) {
      if (pages == null) {
        address = block;
        end = size;
        return;
      }
      workspace.cancellation().check();
      end = pages.open(number, reader);
      address = reader.rows();
      first = end - reader.count();
    }
  }
}
