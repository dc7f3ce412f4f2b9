package dev.weir.tables.segments;

/**
 * The stored rows of a {@link Segment}. Each has an id, by which indexes know it. Ids rise in the
 * order in which rows were written, and a row keeps its id when it is compacted.
 */
public sealed interface SegmentRows permits PagedRows, TailRows {
  long firstId();

  long idAt(int position);

  /** Returns the position of an id that one of these rows has. */
  int positionOf(long id);

  /** Returns how many rows there may ever be. */
  int capacity();

  /** Returns about how many bytes a row takes. */
  double rowBytes();

  /** Frees the rows. It touches no native memory, so it is safe after the engine has closed. */
  void free();
}
