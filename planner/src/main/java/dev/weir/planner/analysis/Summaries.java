package dev.weir.planner.analysis;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.aggregate.Aggregator;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.aggregate.Aggregates;
import dev.weir.expressions.function.aggregate.Modifiers;
import dev.weir.expressions.function.aggregate.Windows;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.expressions.function.registry.JavaFunction;
import dev.weir.expressions.relation.SortKey;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.scope.Clause;
import dev.weir.planner.scope.Grouping;
import dev.weir.planner.syntax.Labels;
import dev.weir.planner.syntax.Ordering;
import dev.weir.planner.syntax.Over;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.Term;
import dev.weir.types.DataTypes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Resolves the calls that look at many rows: aggregates and window functions. */
record Summaries(TermResolver resolver) {
  private static final Set<String> ABOUT_SETS = Set.of("grouping", "grouping_id");
  private static final Set<String> SKIP_NULLS =
      Set.of("first", "first_value", "any_value", "last", "last_value", "nth_value", "lag", "lead");
  private static final Set<String> ORDERED = Set.of("percentile_cont", "percentile_disc");

  private boolean isAggregate(String function) {
    return Aggregates.names().contains(function)
        || resolver.analyzer().function(function) instanceof JavaFunction.Aggregate;
  }

  private Expression resolve(Term.Summary call, List<Expression> arguments, Aggregator rows) {
    String name = call.call().function();
    return call.position()
        .locate(() ->
            resolver.analyzer().function(name) instanceof JavaFunction.Aggregate own
                ? own.call(arguments, call.call().distinct(), rows)
                : Aggregates.resolve(
                    resolver.analyzer().functions(), name, arguments, modifiers(call), rows));
  }

  boolean isOne(String function) {
    return isAggregate(function)
        || Windows.names().contains(function)
        || ABOUT_SETS.contains(function);
  }

  Expression resolve(Term.Summary call) {
    String name = call.call().function();
    if (!isOne(name)) {
      // This names a function that does not exist, or that Weir lacks.
      var _ = resolver.resolve(call.call());
      throw refusal(call, "is not an aggregate or a window function");
    }
    if (call.ignoreNulls() && !SKIP_NULLS.contains(name)) {
      throw refusal(call, "does not take IGNORE NULLS");
    }
    int keys = call.within().size();
    int most =
        name.equals("listagg") || name.equals("string_agg")
            ? Integer.MAX_VALUE
            : ORDERED.contains(name) || (name.equals("mode") && call.call().arguments().isEmpty())
                ? 1
                : 0;
    if (keys > most || (keys == 0 && ORDERED.contains(name))) {
      throw refusal(
          call,
          keys == 0
              ? "needs WITHIN GROUP"
              : most == 0 ? "does not take WITHIN GROUP" : "takes one key in WITHIN GROUP");
    }
    Over window = call.window();
    if (window == null && Windows.names().contains(name)) {
      throw refusal(call, "needs OVER");
    }
    return window == null ? aggregate(call) : windowed(call, window);
  }

  private static WeirException refusal(Term.Summary call, String problem) {
    return call.position()
        .error(
            ErrorCode.INVALID_QUERY,
            "`" + SqlText.shorten(Labels.of(call.call())) + "` " + problem + ".");
  }

  private Modifiers modifiers(Term.Summary call) {
    List<Ordering> within = call.within();
    return new Modifiers(
        call.call().distinct(),
        call.ignoreNulls(),
        IntStream.range(0, within.size())
            .mapToObj(
                at -> new SortKey(at, !within.get(at).ascending(), within.get(at).nullsFirst()))
            .toList(),
        value -> resolver.constant(value, Position.NONE));
  }

  private static List<Expression> arguments(Term.Summary summary, TermResolver resolver) {
    Term.Apply call = summary.call();
    if (call.countsRows()) {
      return List.of(Literal.of(1));
    }
    List<Expression> arguments = new ArrayList<>();
    if (call.function().equals("count")
        && call.arguments().size() == 1
        && call.arguments().getFirst() instanceof Term.Apply row
        && row.isRow()) {
      // A row is never null, whatever it holds.
      for (Expression value : resolver.arguments(row)) {
        arguments.add(Functions.call("isnull", value));
        arguments.add(
            Functions.call("coalesce", Casts.cast(value, DataTypes.StringType), Literal.of("")));
      }
      return arguments;
    }
    summary.within().forEach(key -> arguments.add(resolver.resolve(key.term())));
    arguments.addAll(resolver.arguments(call));
    return arguments;
  }

  private static Expression filter(Term.Summary call, TermResolver resolver) {
    Term filter = call.filter();
    return filter == null ? Literal.TRUE : resolver.condition(filter);
  }

  /**
   * Computes volatile arguments in columns, since a function may be made of several that each read
   * them.
   */
  private List<Expression> stable(List<Expression> arguments, Expression filter) {
    return arguments.stream()
        .map(value ->
            Expressions.isVolatile(value)
                ? resolver.clause().deferred().value(Aggregates.when(filter, value))
                : value)
        .toList();
  }

  private Expression aggregate(Term.Summary call) {
    Clause clause = resolver.clause();
    Clause.References columns =
        term -> {
          Expression column = clause.scope().column(term);
          return column == null ? clause.references().find(term) : column;
        };
    TermResolver inner =
        new TermResolver(
            resolver.analyzer(),
            new Clause(
                "in another aggregate", clause.scope(), clause.deferred(), null, false, columns));
    Expression filter = filter(call, inner);
    List<Expression> arguments = inner.guardedBy(filter, () -> arguments(call, inner));
    List<Expression> all = Plans.joined(arguments, List.of(filter));
    TermResolver outer = resolver.analyzer().outer();
    if (outer != null && outer.clause().grouping() != null && isOuter(all)) {
      return outer.resolve(call);
    }
    Grouping grouping = clause.grouping();
    if (grouping == null) {
      throw call.position()
          .error(
              ErrorCode.INVALID_QUERY,
              "The aggregate `"
                  + SqlText.shorten(Labels.of(call.call()))
                  + "` cannot stand "
                  + clause.where()
                  + ".");
    }
    if (all.stream()
        .anyMatch(value -> grouping.readsResults(value) || clause.deferred().readsWindow(value))) {
      throw refusal(call, "cannot hold another aggregate, or a window function");
    }
    String name = call.call().function();
    if (ABOUT_SETS.contains(name)) {
      if (name.equals("grouping") && arguments.size() != 1) {
        throw refusal(call, "takes one key");
      }
      return grouping.question(
          name,
          arguments,
          name.equals("grouping") ? DataTypes.ByteType : DataTypes.LongType,
          call.position());
    }
    Expression kept = clause.deferred().stable(filter);
    return resolve(call, stable(arguments, kept), grouping.rows(kept));
  }

  /** An aggregate of nothing but an enclosing query's columns belongs to that query. */
  private boolean isOuter(List<Expression> values) {
    Clause clause = resolver.clause();
    Set<Integer> read = Plans.ids(values);
    return !read.isEmpty()
        && Collections.disjoint(read, clause.scope().ids())
        && values.stream().noneMatch(clause.deferred()::isRead);
  }

  private Expression windowed(Term.Summary call, Over spec) {
    String name = call.call().function();
    if (!resolver.clause().allowsWindows()) {
      throw refusal(call, "is a window function, and cannot stand " + resolver.clause().where());
    }
    if ((call.call().distinct() && !call.call().function().endsWith("agg"))
        || ABOUT_SETS.contains(name)) {
      throw call.position()
          .error(ErrorCode.UNSUPPORTED, "DISTINCT and grouping() are not supported over a window.");
    }

    // A window reads other rows than those that reach the call.
    TermResolver unguarded = new TermResolver(resolver.analyzer(), resolver.clause());
    Expression filter = resolver.clause().deferred().stable(filter(call, unguarded));
    Frames rows = Frames.of(spec, unguarded, filter, call.position());
    List<Expression> arguments = arguments(call, unguarded);
    if (isAggregate(name)) {
      return resolve(call, stable(arguments, filter), rows);
    }
    if (spec.order().isEmpty() || call.filter() != null) {
      throw refusal(
          call, call.filter() == null ? "needs a window with an ORDER BY" : "does not take FILTER");
    }
    return rows.column(
        call.position()
            .locate(() ->
                Windows.resolve(
                    resolver.analyzer().functions(),
                    name,
                    arguments,
                    modifiers(call),
                    rows.frame(),
                    rows.bounds())));
  }
}
