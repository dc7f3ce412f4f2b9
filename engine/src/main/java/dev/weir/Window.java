package dev.weir;

/** Starts the description of a window, for {@link Column#over(WindowSpec)}. */
public final class Window {
  private Window() {}

  /** As a frame's start, the partition's first row. */
  public static long unboundedPreceding() {
    return Long.MIN_VALUE;
  }

  /** As a frame's end, the partition's last row. */
  public static long unboundedFollowing() {
    return Long.MAX_VALUE;
  }

  /** As either end of a frame, the current row, or in a range frame its peers. */
  public static long currentRow() {
    return 0;
  }

  /** Starts with {@link WindowSpec#partitionBy(Column...)}. */
  public static WindowSpec partitionBy(Column... keys) {
    return WindowSpec.EMPTY.partitionBy(keys);
  }

  /** Starts with {@link WindowSpec#partitionBy(String, String...)}. */
  public static WindowSpec partitionBy(String first, String... more) {
    return WindowSpec.EMPTY.partitionBy(first, more);
  }

  /** Starts with {@link WindowSpec#orderBy(Column...)}. */
  public static WindowSpec orderBy(Column... keys) {
    return WindowSpec.EMPTY.orderBy(keys);
  }

  /** Starts with {@link WindowSpec#orderBy(String, String...)}. */
  public static WindowSpec orderBy(String first, String... more) {
    return WindowSpec.EMPTY.orderBy(first, more);
  }

  /** Starts with {@link WindowSpec#rowsBetween}. */
  public static WindowSpec rowsBetween(long start, long end) {
    return WindowSpec.EMPTY.rowsBetween(start, end);
  }

  /** Starts with {@link WindowSpec#rangeBetween}. */
  public static WindowSpec rangeBetween(long start, long end) {
    return WindowSpec.EMPTY.rangeBetween(start, end);
  }
}
