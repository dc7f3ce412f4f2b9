package dev.weir.vectors;

/** One lane's view of a {@link BatchSink}. After a failure it is dropped, with no further call. */
public interface BatchWriter {
  /** Takes a batch of one row or more, and returns false if this lane need send no more. */
  boolean write(Batch batch, long piece);

  /** Hands what the lane has gathered to the sink. */
  void finish();
}
