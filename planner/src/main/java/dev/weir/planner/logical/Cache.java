package dev.weir.planner.logical;

import dev.weir.expressions.table.Table;
import org.jspecify.annotations.Nullable;

/** A place where the rows of part of a plan may be kept. */
public interface Cache {
  /**
   * Returns the kept rows, or null if there are none and the plan itself must run.
   *
   * @param fill whether to compute them now, if that is still wanted and has not been done
   */
  @Nullable Table table(boolean fill);
}
