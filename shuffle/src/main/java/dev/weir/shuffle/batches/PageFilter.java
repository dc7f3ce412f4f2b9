package dev.weir.shuffle.batches;

/** Says which stored pages a scan needs, from the bounds of their columns of integers. */
@FunctionalInterface
public interface PageFilter {
  PageFilter ALL = _ -> true;

  /** What no value of a page's columns, by their places in the store, lies outside. */
  interface Bounds {
    long least(int column);

    long greatest(int column);
  }

  boolean needs(Bounds page);
}
