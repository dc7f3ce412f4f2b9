package dev.weir.tables;

import java.io.Serializable;
import java.util.List;

/**
 * An ordered index of a table, with nulls first.
 *
 * @param isKey whether it is the primary key, whose values are unique and never null
 */
public record TableIndex(String name, List<Integer> columns, boolean isKey)
    implements Serializable {
  public static TableIndex key(List<Integer> columns) {
    return new TableIndex("primary key", List.copyOf(columns), true);
  }
}
