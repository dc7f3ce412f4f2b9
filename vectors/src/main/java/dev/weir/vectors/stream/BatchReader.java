package dev.weir.vectors.stream;

import dev.weir.vectors.Batch;

/** One driver's view of a {@link BatchSource}. */
public interface BatchReader extends AutoCloseable {
  /** The partition of a source whose partitions are simply its morsels. */
  int NO_PARTITION = -1;

  /**
   * Does about a batch's worth of work, and returns false when no morsel is left. Long work is done
   * over many calls that give empty batches, so that the driver can be cancelled or end its time
   * slice.
   */
  boolean next();

  /** Returns the rows that the last {@link #next} made. */
  Batch batch();

  /**
   * Returns the morsel that the batch belongs to. A morsel goes whole and in order to one reader, a
   * reader's morsels ascend, and the source's order is that of the numbers, which may have gaps.
   */
  long morsel();

  /**
   * Returns the partition that users see the batch in. A morsel may hold several small partitions,
   * and a large partition may be several morsels.
   */
  default int partition() {
    return NO_PARTITION;
  }

  /**
   * Asks the reader to end with the morsel in hand, and to leave the others to readers that are
   * open or yet to open. Returns false if it cannot, and so will read on.
   */
  default boolean takeNoMore() {
    return false;
  }

  /** Releases what the workspace does not, such as files. Called on success or failure. */
  @Override
  default void close() {}
}
