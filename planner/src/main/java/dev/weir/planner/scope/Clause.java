package dev.weir.planner.scope;

import dev.weir.expressions.Expression;
import dev.weir.planner.syntax.Term;
import org.jspecify.annotations.Nullable;

/**
 * What the terms of one clause may hold, and how they find columns.
 *
 * @param where how errors put it: "in WHERE"
 * @param grouping takes the aggregates, or null if there may be none
 * @param references reads a name or an ordinal, or gives null if this query has no such thing
 */
public record Clause(
    String where,
    Scope scope,
    Deferred deferred,
    @Nullable Grouping grouping,
    boolean allowsWindows,
    References references) {
  public interface References {
    @Nullable Expression find(Term reference);
  }

  /** Makes a clause that reads its input's columns, and has no aggregates or windows. */
  public static Clause of(String where, Scope scope, Deferred deferred) {
    return new Clause(where, scope, deferred, null, false, scope::column);
  }

  public Clause withWindows() {
    return new Clause(where, scope, deferred, grouping, true, references);
  }
}
