package dev.weir.core;

import java.util.concurrent.atomic.LongAdder;

/** How far a query has come. Its lanes add to it, and any thread may look. */
public final class Progress {
  private volatile Stage stage = new Stage(0, 0);

  /** One stage's part. Later stages are planned only once it ends, so their number is unknown. */
  public static final class Stage {
    private final int number;
    private final long pieces;
    private final LongAdder rows = new LongAdder();
    private volatile long piece;

    private Stage(int number, long pieces) {
      this.number = number;
      this.pieces = pieces;
    }

    /** Counts a batch of a piece, numbered from 0. */
    public void add(long ofPiece, long batchRows) {
      rows.add(batchRows);
      if (ofPiece > piece) {
        piece = ofPiece;
      }
    }

    public int number() {
      return number;
    }

    public long rows() {
      return rows.sum();
    }

    /** Returns about what part of its input has been read, or NaN if that is not known. */
    public double fraction() {
      return pieces > 1 && piece < pieces ? (double) piece / (double) pieces : Double.NaN;
    }
  }

  /** Starts the next stage, whose input has about this many pieces. For the query's own thread. */
  public Stage begin(long pieces) {
    Stage next = new Stage(stage.number + 1, pieces);
    stage = next;
    return next;
  }

  public Stage stage() {
    return stage;
  }
}
