package dev.weir.formats;

import dev.weir.vectors.Batch;

/** One lane's reader of a format, which is given one piece of a file after another. */
public interface PieceReader<P> extends AutoCloseable {
  void start(P piece);

  /** Makes the piece's next batch, or returns false at its end. */
  boolean next();

  Batch batch();

  @Override
  void close();
}
