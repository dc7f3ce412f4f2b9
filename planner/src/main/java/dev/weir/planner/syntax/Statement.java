package dev.weir.planner.syntax;

import org.jspecify.annotations.Nullable;

/** One SQL statement. */
public sealed interface Statement {
  record Rows(QueryTree query) implements Statement {}

  /** With {@code analyze} the query is run, and its plan shows what was measured. */
  record Explain(QueryTree query, boolean analyze) implements Statement {}

  /** Without a query, the view or table of that name is cached. */
  record CacheTable(String name, @Nullable QueryTree query, Position position)
      implements Statement {}

  record UncacheTable(String name, boolean ifExists, Position position) implements Statement {}

  record CreateView(String name, QueryTree query, boolean replace, Position position)
      implements Statement {}

  record DropView(String name, boolean ifExists, Position position) implements Statement {}

  /** Without a value the setting is shown, and without a key all of them are. */
  record Setting(@Nullable String key, @Nullable String value, Position position)
      implements Statement {}
}
