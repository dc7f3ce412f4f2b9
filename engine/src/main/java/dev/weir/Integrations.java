package dev.weir;

import dev.weir.expressions.table.Table;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.runtime.Result;

/** What Weir's own optional artifacts need of an engine. Its types are internal, and may change. */
public final class Integrations {
  private Integrations() {}

  /** Returns the rows of a table. */
  public static DataFrame frame(Weir weir, Table table) {
    return weir.frame(new QueryTree.Stored(table));
  }

  /** Runs a query to its end. The caller closes the result. */
  public static Result run(DataFrame frame) {
    return frame.session.run(frame.relation());
  }
}
