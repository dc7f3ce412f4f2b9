package dev.weir.expressions.relation;

import java.io.Serializable;
import java.util.List;

/** One column of an order. NaN sorts above every number, and -0.0 equals 0.0. */
public record SortKey(int column, boolean descending, boolean nullsFirst) implements Serializable {
  /**
   * Returns what is left of an order in a result whose columns are the input's at some positions.
   */
  public static List<SortKey> through(List<SortKey> order, List<Integer> sources) {
    return order.stream()
        .map(key -> new SortKey(sources.indexOf(key.column), key.descending, key.nullsFirst))
        .takeWhile(key -> key.column >= 0)
        .toList();
  }

  /** Returns whether rows in one order are in another too. */
  public static boolean implies(List<SortKey> order, List<SortKey> wanted) {
    return order.size() >= wanted.size() && order.subList(0, wanted.size()).equals(wanted);
  }
}
