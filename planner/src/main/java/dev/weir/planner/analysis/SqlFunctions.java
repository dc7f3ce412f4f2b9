package dev.weir.planner.analysis;

import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.function.logic.Control;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.scope.Clause;
import dev.weir.planner.scope.Scope;
import dev.weir.planner.syntax.Labels;
import dev.weir.planner.syntax.NamedArguments;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.SqlFunction;
import dev.weir.planner.syntax.Term;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Replaces each call of a {@link SqlFunction} by its body, which sees the arguments and nothing
 * else of the caller.
 */
record SqlFunctions(Analyzer analyzer) {
  /** Each of some nested calls may repeat the one within it. */
  private static final long LARGEST_ARGUMENT = 1 << 14;

  /** A function, and the values of its parameters. */
  record Invocation(SqlFunction function, List<Expression> arguments) {}

  /**
   * Resolves the body of a function that is being defined, and so refuses one that could never be
   * called.
   */
  void check(SqlFunction function, Position position) {
    List<Expression> unknown =
        function.parameters().stream()
            .<Expression>map(
                parameter -> analyzer.ids().column(parameter.name(), parameter.type(), true))
            .toList();
    TermResolver caller = analyzer.resolver(List.of(), false, "in a function");
    function.parameters().stream()
        .filter(parameter -> parameter.otherwise() != null)
        .forEach(parameter ->
            argument(
                parameter,
                requireNonNull(parameter.otherwise()),
                body(function, List.of(), caller, position)));
    switch (function.body()) {
      case SqlFunction.Value value -> {
        var _ = value(value, body(function, unknown, caller, position));
      }
      case SqlFunction.Rows rows -> {
        var _ = rows(function, rows, body(function, unknown, caller, position), position);
      }
    }
  }

  Expression scalar(SqlFunction function, Term.Apply call, TermResolver caller) {
    if (!(function.body() instanceof SqlFunction.Value value)) {
      throw call.position()
          .error(
              ErrorCode.INVALID_QUERY,
              "`" + function.name() + "` gives a table, so it can only follow FROM or JOIN.");
    }
    analyzer.notes().put(call, Labels.NAMED + function.fullName());
    List<Expression> arguments = new ArrayList<>();
    for (Expression argument : arguments(function, call.arguments(), caller, call.position())) {
      if (Expressions.size(argument) > LARGEST_ARGUMENT) {
        throw call.position()
            .error(
                ErrorCode.LIMIT_EXCEEDED,
                "An argument of `"
                    + function.name()
                    + "` is too large to be repeated in its body. Compute it in a column first.");
      }
      // A subquery in the body can read a column, but not a variable of Control.once.
      arguments.add(
          Expressions.readsLambdaVariable(argument)
              ? argument
              : caller.clause().deferred().stable(argument));
    }
    return within(
        function,
        call.position(),
        () ->
            Control.once(
                arguments, given -> value(value, body(function, given, caller, call.position()))));
  }

  Relation table(SqlFunction function, QueryTree.TableFunction call) {
    if (!(function.body() instanceof SqlFunction.Rows rows)) {
      throw call.position()
          .error(
              ErrorCode.INVALID_QUERY, "`" + function.name() + "` gives a value, and not a table.");
    }
    TermResolver caller =
        analyzer.resolver(List.of(), false, "in the arguments of " + function.name());
    List<Expression> arguments = arguments(function, call.arguments(), caller, call.position());
    if (arguments.stream()
        .anyMatch(argument ->
            Expressions.isVolatile(argument) || caller.clause().deferred().isRead(argument))) {
      throw call.position()
          .error(
              ErrorCode.UNSUPPORTED,
              "Subqueries and random values are not supported as arguments of a table function. Select them first, and join it with LATERAL.");
    }
    return within(
        function,
        call.position(),
        () ->
            rows(
                function,
                rows,
                body(function, arguments, caller, call.position()),
                call.position()));
  }

  /** The place of an error in a body is in other text than the caller's. */
  private static <T> T within(SqlFunction function, Position call, Supplier<T> resolution) {
    try {
      return function.zone().bind(resolution);
    } catch (WeirException e) {
      throw call.error(e.code(), "In the function `" + function.name() + "`, " + e.detail());
    }
  }

  private List<Expression> arguments(
      SqlFunction function, List<Term> written, TermResolver caller, Position position) {
    List<Term> terms =
        NamedArguments.inOrder(
            function.name(),
            function.parameters().stream()
                .map(parameter -> new NamedArguments.Place(parameter.name(), parameter.otherwise()))
                .toList(),
            written,
            position);
    List<Expression> arguments = new ArrayList<>();
    for (SqlFunction.Parameter parameter : function.parameters()) {
      Term term = terms.get(arguments.size());
      @SuppressWarnings(
          "ReferenceEquality") // A caller may write the same text, and mean its own columns.
      boolean omitted = term == parameter.otherwise();
      arguments.add(
          omitted
              ? function
                  .zone()
                  .bind(
                      () -> argument(parameter, term, body(function, List.of(), caller, position)))
              : argument(parameter, term, caller));
    }
    return arguments;
  }

  private static Expression argument(
      SqlFunction.Parameter parameter, Term term, TermResolver resolver) {
    return resolver.resolve(new Term.Cast(term, parameter.type(), false, term.position()));
  }

  /** Returns a resolver in which the only names are those of the parameters that have values. */
  private TermResolver body(
      SqlFunction function, List<Expression> values, TermResolver caller, Position position) {
    Clause.References parameters =
        term -> {
          if (term instanceof Term.Name name
              && (name.parts().size() == 1
                  || (name.parts().size() == 2
                      && name.parts().getFirst().equalsIgnoreCase(function.name())))) {
            for (int at = 0; at < values.size(); at++) {
              if (function.parameters().get(at).name().equalsIgnoreCase(name.last())) {
                return Plans.held(values.get(at));
              }
            }
          }
          return null;
        };
    Scope none = new Scope(List.of(), false);
    function.parameters().forEach(parameter -> none.suggest(parameter.name()));
    return caller.withClause(
        analyzer.calling(new Invocation(function, values), position),
        new Clause(
            "in the body of a function",
            none,
            caller.clause().deferred(),
            null,
            false,
            parameters));
  }

  private static Expression value(SqlFunction.Value body, TermResolver resolver) {
    DataType type = body.type();
    return resolver.resolve(
        type == null
            ? body.term()
            : new Term.Cast(body.term(), type, false, body.term().position()));
  }

  private Relation rows(
      SqlFunction function, SqlFunction.Rows body, TermResolver parameters, Position position) {
    Analyzer inner = parameters.analyzer().within(parameters);
    StructType declared = body.columns();
    QueryTree query = body.query();
    if (declared != null) {
      List<Term> columns =
          declared.fields().stream()
              .<Term>map(field ->
                  new Term.Cast(
                      new Term.Name(List.of(field.name()), position),
                      field.dataType(),
                      false,
                      position))
              .toList();
      query =
          new QueryTree.Select(
              new QueryTree.Aliased(query, null, List.of(declared.fieldNames()), position),
              columns,
              null);
    }
    return inner.analyze(new QueryTree.Aliased(query, function.name(), null, position));
  }
}
