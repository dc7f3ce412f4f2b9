package dev.weir.expressions.kernel;

import dev.weir.expressions.Expression;
import dev.weir.vectors.Workspace;
import java.time.Instant;
import java.util.OptionalLong;

/** What a function needs in order to make its {@link Evaluator}. */
public interface CompileContext {
  Workspace workspace();

  /**
   * Returns the morsel of its stage that the current batch belongs to, which one driver has whole.
   */
  long partition();

  /** Returns the partition that users see the current batch in. */
  long visiblePartition();

  /** Returns what values that differ in each run must follow from, if its work may be redone. */
  OptionalLong runSeed();

  /** Returns what to add to a seed, which is 0 except in the levels of a recursive query. */
  long salt();

  /** Returns the time of the query. */
  Instant now();

  Evaluator compile(Expression expression);

  /** Returns the same driver, taking its memory from another workspace. */
  CompileContext within(Workspace workspace);
}
