package dev.weir.planner.analysis;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.eval.Constants;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Functions;
import dev.weir.planner.syntax.Labels;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.Term;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns the terms of one clause into typed expressions. */
final class TermResolver {
  private final Scope scope;
  private final Constants constants;
  private final String clause;
  private final @Nullable Grouping grouping;
  private final Function<Term, Expression> references;

  /**
   * Makes a resolver for a clause that allows no aggregates.
   *
   * @param clause where the terms stand, as errors put it: "in WHERE"
   */
  TermResolver(Scope scope, Constants constants, String clause) {
    this(scope, constants, clause, null, reference -> scope.require(reference).column());
  }

  /**
   * Makes a resolver with its own way of reading names and ordinals, outside aggregates.
   *
   * @param grouping takes the aggregates, or null if there may be none
   */
  TermResolver(
      Scope scope,
      Constants constants,
      String clause,
      @Nullable Grouping grouping,
      Function<Term, Expression> references) {
    this.scope = scope;
    this.constants = constants;
    this.clause = clause;
    this.grouping = grouping;
    this.references = references;
  }

  Expression resolve(Term term) {
    return switch (term) {
      case Term.Name _, Term.FrameColumn _, Term.Ordinal _ -> references.apply(term);
      case Term.Constant constant -> constant.literal();
      case Term.Alias alias -> resolve(alias.operand());
      case Term.TypedText typed ->
          term.position()
              .locate(() -> constants.evaluate(Casts.cast(Literal.of(typed.text()), typed.type())));
      case Term.Cast cast -> {
        Expression operand = resolve(cast.operand());
        yield term.position().locate(() -> Casts.cast(operand, cast.type(), cast.lenient()));
      }
      case Term.Apply apply ->
          Functions.isAggregate(apply.function()) ? aggregate(apply) : scalar(apply);
      case Term.Star _ ->
          throw term.position()
              .error(ErrorCode.INVALID_QUERY, "A `*` cannot stand here, " + clause + ".");
    };
  }

  /** Resolves a term that must be boolean. */
  Expression condition(Term term) {
    Expression condition = resolve(term);
    DataType.Kind kind = condition.type().kind();
    if (kind != DataType.Kind.BOOLEAN && kind != DataType.Kind.VOID) {
      throw term.position()
          .error(
              ErrorCode.TYPE_MISMATCH,
              "The condition %s must be boolean, but %s is %s."
                  .formatted(clause, SqlText.quote(condition), condition.type()));
    }
    return Casts.cast(condition, DataTypes.BooleanType);
  }

  /** Computes a resolved term that must be a constant. */
  Literal constant(Expression value, Position position) {
    if (!Expressions.isConstant(value)) {
      throw position.error(
          ErrorCode.INVALID_QUERY, SqlText.quote(value) + " must be a constant " + clause + ".");
    }
    return position.locate(() -> constants.evaluate(value));
  }

  /** Computes a term that must be a constant integer within bounds. */
  long integer(Term term, long least, long most) {
    Literal value = constant(resolve(term), term.position());
    if (!value.type().kind().isIntegral() || !(value.value() instanceof Number number)) {
      throw term.position()
          .error(
              ErrorCode.TYPE_MISMATCH,
              SqlText.quote(value) + " must be an integer " + clause + ".");
    }
    if (number.longValue() < least || number.longValue() > most) {
      String bound = number.longValue() < least ? "at least " + least : "at most " + most;
      throw term.position()
          .error(
              ErrorCode.INVALID_ARGUMENT,
              "The number %s must be %s, not %s.".formatted(clause, bound, number));
    }
    return number.longValue();
  }

  private Expression scalar(Term.Apply apply) {
    List<Expression> arguments = arguments(apply);
    Expression call = apply.position().locate(() -> Functions.call(apply.function(), arguments));
    if (apply.distinct()) {
      throw apply
          .position()
          .error(
              ErrorCode.INVALID_QUERY,
              "DISTINCT needs an aggregate, and `" + apply.function() + "` is not one.");
    }
    return call;
  }

  private Expression aggregate(Term.Apply apply) {
    if (grouping == null) {
      throw apply
          .position()
          .error(
              ErrorCode.INVALID_QUERY,
              "The aggregate `"
                  + SqlText.shorten(Labels.of(apply))
                  + "` cannot stand "
                  + clause
                  + ".");
    }
    List<Expression> arguments =
        apply.countsRows()
            ? List.of(Literal.of(1))
            : new TermResolver(scope, constants, "in another aggregate").arguments(apply);
    return grouping.result(
        apply
            .position()
            .locate(() -> Functions.aggregate(apply.function(), arguments, apply.distinct())));
  }

  private List<Expression> arguments(Term.Apply apply) {
    List<Expression> arguments = new ArrayList<>();
    List<Term> operands = apply.operands();
    if (isSelfEquality(apply.function(), operands)) {
      scope.matches(operands.getFirst()).forEach(field -> arguments.add(field.column()));
      return arguments;
    }
    for (Term operand : operands) {
      if (operand instanceof Term.Star star && Character.isLetter(apply.function().charAt(0))) {
        scope.expand(star).forEach(field -> arguments.add(field.column()));
      } else {
        arguments.add(resolve(operand));
      }
    }
    return arguments;
  }

  /** In a DataFrame joined to itself, a column equal to itself can only mean one from each side. */
  private boolean isSelfEquality(String function, List<Term> operands) {
    return (function.equals("=") || function.equals("<=>"))
        && operands.getFirst() instanceof Term.FrameColumn column
        && column.equals(operands.getLast())
        && scope.matches(column).size() == 2;
  }
}
