package dev.weir.expressions.kernel;

import dev.weir.expressions.Expression;
import dev.weir.vectors.Workspace;
import java.time.Instant;

/** What a function needs in order to make its {@link Evaluator}. */
public interface Lane {
  Workspace workspace();

  /** Returns the partition that the current batch belongs to. */
  long partition();

  /** Returns the time of the query. */
  Instant now();

  Evaluator compile(Expression expression);

  /** Returns the same lane, taking its memory from another workspace. */
  Lane within(Workspace workspace);
}
