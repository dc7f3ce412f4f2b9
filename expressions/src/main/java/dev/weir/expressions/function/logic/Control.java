package dev.weir.expressions.function.logic;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Effect;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.Variable;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.kernel.LetEvaluator;
import dev.weir.expressions.kernel.TryEvaluator;
import dev.weir.types.DataTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * The calls that control how their arguments are evaluated: just once, or without raising an error.
 */
public final class Control {
  private Control() {}

  public static List<Definition> functions() {
    return List.of(
        new Definition(
            Builtin.LET,
            1,
            Definition.ANY,
            all -> all.call(all.all().getLast().type(), all.all()),
            LetEvaluator::new),
        new Definition(Builtin.TRY, 1, 1, all -> orNull(all.get(0)), TryEvaluator::values),
        new Definition(Builtin.FAILS, 1, 1, all -> fails(all.get(0)), TryEvaluator::failures));
  }

  /**
   * Builds an expression that may use its operands several times, and still computes each volatile
   * one just once for a row.
   */
  public static Expression once(
      List<Expression> operands, Function<List<Expression>, Expression> builder) {
    if (operands.stream().noneMatch(Expressions::isVolatile)) {
      return builder.apply(operands);
    }
    List<Expression> variables = new ArrayList<>(operands);
    for (int at = 0; at < operands.size(); at++) {
      Expression operand = operands.get(at);
      // A variable of an enclosing call must not be taken for one of these.
      if (Expressions.isVolatile(operand)
          || Expressions.contains(operand, Variable.class::isInstance)) {
        variables.set(at, new Variable(at, SqlText.brief(operand), operand.type()));
      }
    }
    Expression built = builder.apply(variables);
    int[] uses = new int[operands.size()];
    var _ =
        Expressions.replaceVariables(
            built,
            variable -> {
              uses[variable.position()]++;
              return variable;
            });
    List<Expression> arguments = new ArrayList<>();
    List<Expression> replacements = new ArrayList<>(operands);
    for (int at = 0; at < uses.length; at++) {
      if (uses[at] > 1) {
        replacements.set(
            at, new Variable(arguments.size(), variables.get(at).sql(), variables.get(at).type()));
        arguments.add(operands.get(at));
      }
    }
    arguments.add(
        Expressions.replaceVariables(built, variable -> replacements.get(variable.position())));
    return arguments.size() == 1
        ? arguments.getFirst()
        : Call.of(Builtin.LET, arguments, built.type());
  }

  /** Returns a value that is null for the rows where another raises an error. */
  public static Expression orNull(Expression value) {
    if (!Expressions.mayFail(value)) {
      return value;
    }
    return isPlainCast(value)
        ? Casts.cast(((Call) value).argument(0), value.type(), true)
        : Call.of(Builtin.TRY, List.of(value), value.type());
  }

  /**
   * Defines the {@code try_} form of a function that is made of scalar operations. Its arguments,
   * and their casts to numbers, may still fail.
   */
  public static Definition lenient(String name) {
    return Definition.rewrite(
        "try_" + name, 0, Definition.ANY, all -> lenient(all.apply(name, all.all()), all));
  }

  private static Expression lenient(Expression value, Arguments given) {
    if (!(value instanceof Call strict)
        || given.all().contains(value)
        || (strict.isCast()
            && strict.type().kind().isNumeric()
            && given.all().contains(strict.argument(0)))) {
      return value;
    }
    Call call =
        strict.withArguments(
            strict.arguments().stream().map(argument -> lenient(argument, given)).toList());
    if (call.effect() != Effect.MAY_FAIL) {
      return call;
    }
    return switch (call.function()) {
      case Builtin.CAST, Builtin.ZONED_CAST ->
          call.zone().bind(() -> Casts.cast(call.argument(0), call.type(), true));
      case Builtin.ADD -> given.apply("try_add", call.arguments());
      case Builtin.MULTIPLY -> given.apply("try_multiply", call.arguments());
      default -> call.nullOnError();
    };
  }

  /**
   * Returns a condition that is true for the rows where a value raises an error. It may also be
   * true for some where the value is null.
   */
  public static Expression fails(Expression value) {
    return isPlainCast(value)
        ? Expressions.and(
            List.of(
                Call.of(Builtin.IS_NULL, List.of(orNull(value)), DataTypes.BooleanType),
                Call.of(Builtin.IS_NOT_NULL, ((Call) value).arguments(), DataTypes.BooleanType)))
        : Call.of(Builtin.FAILS, List.of(value), DataTypes.BooleanType);
  }

  /** Dirty text fails a cast in many rows, and try_cast takes no exception for each. */
  private static boolean isPlainCast(Expression value) {
    return value instanceof Call cast
        && cast.is(Builtin.CAST)
        && !cast.type().kind().isNested()
        && Expressions.isHarmless(cast.argument(0));
  }
}
