package dev.weir.planner.sql;

import dev.weir.core.NearMatch;
import dev.weir.errors.ErrorCode;
import dev.weir.planner.sql.grammar.SqlParser;
import dev.weir.planner.syntax.GroupBy;
import dev.weir.planner.syntax.Ordering;
import dev.weir.planner.syntax.Over;
import dev.weir.planner.syntax.Over.Edge;
import dev.weir.planner.syntax.Over.Side;
import dev.weir.planner.syntax.Term;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Turns the parse trees of groupings, orders and windows into their syntax. */
final class ClauseBuilder {
  private final TermBuilder terms;

  /** The WINDOW clause of the SELECT that is being built. */
  private Map<String, SqlParser.WindowSpecContext> named = Map.of();

  ClauseBuilder(TermBuilder terms) {
    this.terms = terms;
  }

  /** Builds something with a WINDOW clause in force. */
  <T> T withWindows(List<SqlParser.NamedWindowContext> windows, Supplier<T> builder) {
    Map<String, SqlParser.WindowSpecContext> enclosing = named;
    named = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (SqlParser.NamedWindowContext window : windows) {
      String name = Tokens.name(window.identifier());
      if (named.put(name, window.windowSpec()) != null) {
        throw Tokens.position(window)
            .error(ErrorCode.INVALID_QUERY, "WINDOW defines `" + name + "` twice.");
      }
    }
    T built = builder.get();
    named = enclosing;
    return built;
  }

  Ordering ordering(SqlParser.SortItemContext item, boolean ordinals) {
    boolean ascending = item.DESC() == null;
    return new Ordering(
        ordinals ? terms.key(item.expression()) : terms.term(item.expression()),
        ascending,
        item.NULLS() == null ? ascending : item.FIRST() != null);
  }

  Over window(SqlParser.WindowSpecContext written) {
    SqlParser.WindowSpecContext spec = written;
    for (int followed = 0; spec.identifier() != null; followed++) {
      String name = Tokens.name(spec.identifier());
      spec = followed > named.size() ? null : named.get(name);
      if (spec == null) {
        throw Tokens.position(written)
            .error(
                ErrorCode.INVALID_QUERY,
                "There is no window `" + name + "`." + NearMatch.suggest(name, named.keySet()));
      }
    }
    Over.Extent frame =
        spec.unit == null
            ? null
            : new Over.Extent(
                spec.ROWS() != null,
                edge(spec.frameBound(0)),
                spec.BETWEEN() == null ? Edge.CURRENT : edge(spec.frameBound(1)));
    return new Over(
        terms.terms(spec.expression()),
        spec.sortItem().stream().map(item -> ordering(item, false)).toList(),
        frame);
  }

  private Edge edge(SqlParser.FrameBoundContext bound) {
    if (bound.CURRENT() != null) {
      return Edge.CURRENT;
    }
    return new Edge(
        bound.PRECEDING() != null ? Side.PRECEDING : Side.FOLLOWING,
        bound.value() == null ? null : terms.term(bound.value()));
  }

  GroupBy groupBy(SqlParser.GroupByContext clause) {
    GroupBy listed = GroupBy.all(clause.groupItem().stream().map(this::item).toList());
    if (clause.groupingSets() != null) {
      return sets(clause.groupingSets()).after(listed.keys());
    }
    List<List<Term>> parts = listed.keys().stream().map(List::of).toList();
    if (clause.WITH() == null) {
      // One empty set is the grouping of all rows, which gives a row even if there are none.
      return listed.keys().isEmpty() && listed.sets() != null && listed.sets().size() == 1
          ? GroupBy.of(List.of())
          : listed;
    }
    return clause.CUBE() != null ? GroupBy.cube(parts) : GroupBy.rollup(parts);
  }

  private GroupBy sets(SqlParser.GroupingSetsContext sets) {
    return GroupBy.each(sets.groupItem().stream().map(this::item).toList());
  }

  private GroupBy item(SqlParser.GroupItemContext item) {
    if (item.groupingSets() != null) {
      return sets(item.groupingSets());
    }
    List<List<Term>> parts = item.expression().stream().map(terms::keys).toList();
    if (item.kind == null) {
      return GroupBy.of(parts.isEmpty() ? List.of() : parts.getFirst());
    }
    return item.CUBE() != null ? GroupBy.cube(parts) : GroupBy.rollup(parts);
  }
}
