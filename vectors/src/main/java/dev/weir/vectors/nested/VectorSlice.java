package dev.weir.vectors.nested;

import dev.weir.types.DataType;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;

/**
 * Consecutive rows of a vector as a vector of their own, so that of nested values only they are
 * made into columns.
 */
public final class VectorSlice {
  private final Selection range;
  private final Vector slice;

  public VectorSlice(DataType type, Workspace workspace) {
    range = new Selection(workspace);
    slice = new Vector(type, workspace);
  }

  /**
   * Returns the rows from one up to another, which are valid while the vector is and until the next
   * call.
   */
  public Vector of(Vector whole, int from, int to) {
    if (to - from == whole.size()) {
      return whole;
    }
    if (whole.type().kind().isNested()) {
      slice.gather(whole, range.range(from, to - from));
    } else {
      slice.wrap(
          to - from,
          whole.values() + (long) from * whole.width(),
          whole.nulls() == 0 ? 0 : whole.nulls() + from);
    }
    return slice;
  }
}
