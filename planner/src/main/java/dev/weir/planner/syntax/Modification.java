package dev.weir.planner.syntax;

import dev.weir.tables.RowAction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What UPDATE, DELETE or MERGE does to its table. */
public sealed interface Modification {
  /** Gives a column, or a field within one, a value. */
  record Assignment(Term.Name target, Term value) {}

  record Update(List<Assignment> assignments, @Nullable Term where) implements Modification {}

  record Delete(@Nullable Term where) implements Modification {}

  /** Has the name by which its expressions know the source, if that has one. */
  record Merge(QueryTree source, @Nullable String sourceName, Term on, List<When> clauses)
      implements Modification {}

  /** Which rows a clause of MERGE is for. */
  enum Match {
    MATCHED,
    NOT_MATCHED,
    NOT_MATCHED_BY_SOURCE
  }

  /**
   * A clause of MERGE. With no assignments, which is a star, each column gets the source's of its
   * name.
   */
  record When(
      Match match,
      @Nullable Term condition,
      RowAction action,
      List<Assignment> assignments,
      Position position) {}
}
