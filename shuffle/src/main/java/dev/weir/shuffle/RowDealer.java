package dev.weir.shuffle;

/** One lane's way of choosing partitions for rows, and copying them there. */
public interface RowDealer {
  /** Copies about a batch's worth of consecutive rows. */
  void add(long rows, int count);

  /** Hands over the open pages. The dealer is not used again. */
  void finish();
}
