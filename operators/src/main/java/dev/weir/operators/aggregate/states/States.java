package dev.weir.operators.aggregate.states;

import dev.weir.core.Cancellation;
import dev.weir.memory.ByteHeap;
import dev.weir.memory.Raw;
import dev.weir.vectors.rows.RowBlock;
import org.jspecify.annotations.Nullable;

/** Where the rows of states are that accumulators write to. One thread points it at them. */
public final class States {
  final long width;
  final Cancellation cancellation;

  /** Room for the addresses of the columns that one loop reads. */
  final long[] columns = new long[FusedSums.MOST_SUMS];

  long first;
  @Nullable ByteHeap heap;

  public States(RowBlock block, Cancellation cancellation) {
    this.cancellation = cancellation;
    width = block.layout().width();
    heap = block.heap();
  }

  /**
   * Makes the row at an address group 0, with this heap for the strings that groups keep. With no
   * heap, a least or greatest string is not copied, so its source must outlast the state.
   */
  public States at(long row, @Nullable ByteHeap strings) {
    first = row;
    heap = strings;
    return this;
  }

  /** Returns the address of the row of the group whose 32-bit number is at a position. */
  long row(long groups, int position) {
    return first + Raw.getInt(groups + 4L * position) * width;
  }
}
