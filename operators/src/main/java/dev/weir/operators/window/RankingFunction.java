package dev.weir.operators.window;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.window.WindowCall;
import dev.weir.memory.Raw;
import dev.weir.vectors.Vector;

/** A function of a row's position alone, such as {@code rank} or {@code ntile}. */
final class RankingFunction implements WindowFunction {
  private final WindowCall.Ranking call;
  private final RowPositions places;
  private final PeerGroups peers;
  private final Vector into;
  private long denseRank;

  /** The first of the peers that have that rank. */
  private long rankedRow;

  RankingFunction(WindowCall.Ranking call, RowPositions places, Vector into) {
    this.call = call;
    this.places = places;
    this.into = into;
    peers =
        switch (call.kind()) {
          case ROW_NUMBER, NTILE -> places.partitions;
          default -> places.peers();
        };
  }

  @Override
  public void evaluate() {
    long values = into.start(places.count);
    long before = places.margins.before();
    long after = places.margins.after();
    for (int at = 0; at < places.count; at++) {
      long start = places.partitions.starts[at] - before;
      long size = places.partitions.ends[at] + after - start;
      long place = places.first + at - start;
      long ahead = peers.starts[at] - start;
      switch (call.kind()) {
        case ROW_NUMBER -> putInt(values, at, place + 1);
        case RANK -> putInt(values, at, ahead + 1);
        case DENSE_RANK -> {
          if (place == 0 || (at == 0 && places.isFresh)) {
            denseRank =
                places.margins.groupsBefore() + peers.count(start + before, peers.starts[at]) + 1;
          } else if (at == 0 && places.isFirst) {
            denseRank += peers.count(rankedRow, peers.starts[at]);
          } else if (place == ahead) {
            denseRank++;
          }
          rankedRow = peers.starts[at];
          putInt(values, at, denseRank);
        }
        case ROWS_SO_FAR -> Raw.putLong(values + 8L * at, peers.ends[at] - start);
        case NTILE -> putInt(values, at, tile(place, size));
        case PERCENT_RANK ->
            Raw.putDouble(values + 8L * at, size == 1 ? 0 : (double) ahead / (size - 1));
        case CUME_DIST -> Raw.putDouble(values + 8L * at, (double) (peers.ends[at] - start) / size);
      }
    }
  }

  /** The rows that do not divide evenly go one each to the first tiles. */
  private long tile(long place, long size) {
    long small = size / call.tiles();
    long largeTiles = size % call.tiles();
    long inLarge = largeTiles * (small + 1);
    return 1 + (place < inLarge ? place / (small + 1) : largeTiles + (place - inLarge) / small);
  }

  private void putInt(long values, int at, long value) {
    if (value > Integer.MAX_VALUE) {
      throw new WeirException(ErrorCode.ARITHMETIC_OVERFLOW, call.sql() + " overflows int.");
    }
    Raw.putInt(values + 4L * at, (int) value);
  }
}
