package dev.weir.planner.sql;

import dev.weir.expressions.Literal;
import dev.weir.expressions.ParameterValues;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.Term;
import dev.weir.types.DataType;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one plan serves a prepared query whose LIMIT and OFFSET are parameters. If they are those of
 * the whole query, the plan gives its first rows up to a bound, and each run takes its page of
 * those. Any others are constants of the plan, which then serves only the same values.
 */
public final class Paging {
  public static final Paging NONE =
      new Paging(Count.NO_OFFSET, Count.NO_LIMIT, Long.MAX_VALUE, Map.of(), false);

  /** A bound of up to this many rows costs about the same as any smaller one. */
  private static final long FEW_ROWS = 32;

  private final Count offset;
  private final Count limit;
  private final long bound;
  private final Map<String, Literal> constants;
  private final boolean trims;

  /** A number of rows: a parameter's if there is one, and else a constant. */
  private record Count(@Nullable String parameter, long constant) {
    static final Count NO_OFFSET = new Count(null, 0);
    static final Count NO_LIMIT = new Count(null, Long.MAX_VALUE);

    /** Returns null unless the term is missing, or is just an integer that can count rows. */
    static @Nullable Count of(@Nullable Term term, Count missing, Parameters parsed) {
      if (term == null) {
        return missing;
      }
      return term instanceof Term.Constant(Literal(Number number, DataType type), Position position)
              && type.kind().isIntegral()
              && number.longValue() >= 0
          ? new Count(parsed.rowCounts().get(position), number.longValue())
          : null;
    }

    long in(ParameterValues values) {
      return parameter == null
          ? constant
          : valueOf(parameter, values).value() instanceof Number number ? number.longValue() : -1;
    }
  }

  private Paging(
      Count offset, Count limit, long bound, Map<String, Literal> constants, boolean trims) {
    this.offset = offset;
    this.limit = limit;
    this.bound = bound;
    this.constants = constants;
    this.trims = trims;
  }

  /**
   * Works out the paging of a statement that was parsed with some values.
   *
   * @param exact whether to bound the rows at just this page's end, as suits a page that never
   *     changes
   */
  public static Paging of(
      Statement statement, Parameters parsed, ParameterValues values, boolean exact) {
    Map<Position, String> inner = new HashMap<>(parsed.rowCounts());
    QueryTree.Limit last =
        statement instanceof Statement.Rows rows ? lastLimit(rows.query()) : null;
    Count offset = last == null ? null : Count.of(last.offset(), Count.NO_OFFSET, parsed);
    Count limit = last == null ? null : Count.of(last.limit(), Count.NO_LIMIT, parsed);
    if (last == null
        || offset == null
        || limit == null
        || (offset.parameter == null && limit.parameter == null)) {
      return new Paging(
          Count.NO_OFFSET, Count.NO_LIMIT, Long.MAX_VALUE, constants(inner, values), false);
    }
    Stream.of(last.offset(), last.limit())
        .filter(Objects::nonNull)
        .forEach(term -> inner.remove(term.position()));
    long end = Math.max(1, end(offset.constant, limit.constant));
    long bound =
        exact || end > Long.MAX_VALUE / 2
            ? end
            : Math.max(FEW_ROWS, Long.highestOneBit(2 * end - 1));
    return new Paging(offset, limit, bound, constants(inner, values), true);
  }

  private static QueryTree.@Nullable Limit lastLimit(QueryTree query) {
    return query instanceof QueryTree.With with
        ? lastLimit(with.body())
        : query instanceof QueryTree.Limit limit ? limit : null;
  }

  private static Map<String, Literal> constants(
      Map<Position, String> names, ParameterValues values) {
    return names.values().stream()
        .distinct()
        .collect(Collectors.toMap(name -> name, name -> valueOf(name, values)));
  }

  private static Literal valueOf(String name, ParameterValues values) {
    int at = 0;
    while (!values.name(at).equals(name)) {
      at++;
    }
    return values.value(at);
  }

  private static long end(long offset, long limit) {
    return offset + Math.min(limit, Long.MAX_VALUE - offset);
  }

  /** Returns the statement to plan. */
  public Statement widened(Statement statement) {
    return trims && statement instanceof Statement.Rows rows
        ? new Statement.Rows(widened(rows.query()), rows.text())
        : statement;
  }

  private QueryTree widened(QueryTree query) {
    if (query instanceof QueryTree.With with) {
      return new QueryTree.With(with.definitions(), widened(with.body()));
    }
    QueryTree input = ((QueryTree.Limit) query).input();
    return bound == Long.MAX_VALUE
        ? input
        : new QueryTree.Limit(input, null, new Term.Constant(Literal.of(bound), Position.NONE));
  }

  /**
   * Returns whether that plan serves some values of the same names and types, at little extra cost.
   */
  public boolean takes(ParameterValues values) {
    if (!constants.isEmpty()
        && constants.entrySet().stream()
            .anyMatch(each -> !each.getValue().equals(valueOf(each.getKey(), values)))) {
      return false;
    }
    long skipped = offset.in(values);
    long kept = limit.in(values);
    long end = end(skipped, kept);
    return skipped >= 0 && kept >= 0 && end <= bound && (bound <= FEW_ROWS || end > bound / 4);
  }

  public long offset(ParameterValues values) {
    return offset.in(values);
  }

  public long limit(ParameterValues values) {
    return limit.in(values);
  }
}
