package dev.weir.formats;

import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import java.io.Serializable;
import java.util.List;

/**
 * How a scan's columns come from those that files store and from one that a reader adds after them.
 *
 * @param columns the table's columns that the scan gives
 * @param stored those of them that are read from files
 */
public record LastColumn(List<Integer> columns, List<Integer> stored) implements Serializable {
  /** Returns the place of each of the scan's columns among the stored ones and the added one. */
  public int[] places() {
    return columns.stream()
        .mapToInt(column -> stored.contains(column) ? stored.indexOf(column) : stored.size())
        .toArray();
  }

  /** Returns those of the scan's filters that need only stored columns, as filters over those. */
  public List<Expression> without(List<Expression> filters) {
    if (stored.size() == columns.size()) {
      return filters;
    }
    int[] places = places();
    return filters.stream()
        .filter(filter ->
            Expressions.columns(filter).stream().allMatch(place -> places[place] < stored.size()))
        .map(filter ->
            Expressions.replaceColumns(filter, column -> column.withIndex(places[column.index()])))
        .toList();
  }
}
