package dev.weir.planner.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What follows OVER. */
public record Over(List<Term> partition, List<Ordering> order, @Nullable Extent frame) {
  /** A frame, in rows or else in the values of the order's key. */
  public record Extent(boolean rows, Edge start, Edge end) {}

  /** One end of a frame. Without an offset, PRECEDING and FOLLOWING are unbounded. */
  public record Edge(Side side, @Nullable Term offset) {
    public static final Edge FIRST = new Edge(Side.PRECEDING, null);
    public static final Edge CURRENT = new Edge(Side.CURRENT, null);
    public static final Edge LAST = new Edge(Side.FOLLOWING, null);
  }

  public enum Side {
    PRECEDING,
    CURRENT,
    FOLLOWING
  }

  /** Returns the frame that an aggregate sees. */
  public Extent frameOrDefault() {
    return frame != null
        ? frame
        : new Extent(order.isEmpty(), Edge.FIRST, order.isEmpty() ? Edge.LAST : Edge.CURRENT);
  }
}
