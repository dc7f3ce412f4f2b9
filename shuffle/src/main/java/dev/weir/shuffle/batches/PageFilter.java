package dev.weir.shuffle.batches;

import dev.weir.types.StructType;
import java.util.List;

/** Says which stored pages a scan needs, from the bounds of their columns of numbers. */
@FunctionalInterface
public interface PageFilter {
  PageFilter ALL = _ -> true;

  /**
   * The minimum and maximum of each of a page's columns, by its position in the store. Those of
   * floating-point numbers are their {@linkplain dev.weir.vectors.ColumnBounds#key keys}.
   */
  interface Bounds {
    long least(int column);

    long greatest(int column);
  }

  boolean needs(Bounds page);

  /**
   * Returns the position in the store of a column or a field, or -1 if it has no column of its own.
   *
   * @param path the place of a column in the schema, and then of a field in each struct
   */
  static int column(StructType schema, List<Integer> path) {
    return PageColumns.position(PageColumns.types(schema), path);
  }
}
