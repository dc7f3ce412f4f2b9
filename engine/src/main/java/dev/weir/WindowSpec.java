package dev.weir;

import dev.weir.planner.syntax.Over;
import java.util.List;
import java.util.stream.Stream;

/**
 * An immutable description of a window. Without a frame, an aggregate sees the whole partition, or
 * if there is an order, the rows up to the current one's last peer.
 */
public final class WindowSpec {
  static final WindowSpec EMPTY = new WindowSpec(new Over(List.of(), List.of(), null));

  private final Over over;

  private WindowSpec(Over over) {
    this.over = over;
  }

  Over over() {
    return over;
  }

  /** Puts rows with equal keys in a partition of their own. */
  public WindowSpec partitionBy(Column... keys) {
    return new WindowSpec(new Over(Column.terms(keys), over.order(), over.frame()));
  }

  /** Partitions by named columns. */
  public WindowSpec partitionBy(String first, String... more) {
    return partitionBy(ColumnNames.columns(first, more));
  }

  /** Orders each partition. */
  public WindowSpec orderBy(Column... keys) {
    return new WindowSpec(
        new Over(over.partition(), Stream.of(keys).map(Column::ordering).toList(), over.frame()));
  }

  /** Orders by named columns, ascending. */
  public WindowSpec orderBy(String first, String... more) {
    return orderBy(ColumnNames.columns(first, more));
  }

  /**
   * Frames the rows between two offsets from the current one, both included; negative is before.
   */
  public WindowSpec rowsBetween(long start, long end) {
    return framed(true, start, end);
  }

  /** Frames the rows whose order key is between two offsets from the current one's. */
  public WindowSpec rangeBetween(long start, long end) {
    return framed(false, start, end);
  }

  private WindowSpec framed(boolean rows, long start, long end) {
    return new WindowSpec(
        new Over(over.partition(), over.order(), new Over.Extent(rows, edge(start), edge(end))));
  }

  private static Over.Edge edge(long offset) {
    if (offset == Window.unboundedPreceding() || offset == Window.unboundedFollowing()) {
      return offset < 0 ? Over.Edge.FIRST : Over.Edge.LAST;
    }
    Column distance = offset == (int) offset ? functions.lit((int) offset) : functions.lit(offset);
    return offset == 0 ? Over.Edge.CURRENT : new Over.Edge(Over.Side.FOLLOWING, distance.term());
  }
}
