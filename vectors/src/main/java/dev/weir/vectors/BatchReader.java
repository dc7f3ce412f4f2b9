package dev.weir.vectors;

/** One lane's view of a {@link BatchSource}. */
public interface BatchReader extends AutoCloseable {
  /**
   * Does about a batch's worth of work, and returns false when no piece is left. Long work is done
   * over many calls that give empty batches, so that the lane can be cancelled or take turns.
   */
  boolean next();

  /** Returns the rows that the last {@link #next} made. */
  Batch batch();

  /**
   * Returns the piece that the batch belongs to. A piece goes whole and in order to one reader, a
   * reader's pieces ascend, and the source's order is that of the numbers, which may have gaps.
   */
  long piece();

  /** Releases what the workspace does not, such as files. Called on success or failure. */
  @Override
  default void close() {}
}
