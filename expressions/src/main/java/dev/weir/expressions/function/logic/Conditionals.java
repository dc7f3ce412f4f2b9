package dev.weir.expressions.function.logic;

import static dev.weir.expressions.function.Definition.ANY;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.Numbers;
import dev.weir.expressions.kernel.BranchEvaluator;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.ConnectiveEvaluator;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.Utf8;
import dev.weir.memory.Raw;
import dev.weir.types.DataTypes;
import dev.weir.vectors.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Logic, tests for null, and choices between values. */
public final class Conditionals {
  private Conditionals() {}

  public static List<Definition> functions() {
    return List.of(
        new Definition(
            Builtin.AND, 2, ANY, all -> Expressions.and(conditions(all)), ConnectiveEvaluator::new),
        new Definition(
            Builtin.OR, 2, ANY, all -> Expressions.or(conditions(all)), Conditionals::compileOr),
        Definition.scalar(
            Builtin.NOT,
            1,
            1,
            arguments -> arguments.call(DataTypes.BooleanType, arguments.condition(0)),
            _ -> (_, out, value, _, _) -> Numbers.putExact(out, 1, Raw.getByte(value) ^ 1)),
        new Definition(
            Builtin.IS_NULL, 1, 1, Conditionals::nullTest, Conditionals::compileNullTest),
        new Definition(
            Builtin.IS_NOT_NULL, 1, 1, Conditionals::nullTest, Conditionals::compileNullTest),
        new Definition(Builtin.CASE, 2, ANY, Conditionals::choice, CaseLookup::orBranches),
        Definition.rewrite("case of", 3, ANY, Conditionals::choiceByValue),
        Definition.rewrite("if", 3, 3, Conditionals::choice),
        new Definition(Builtin.COALESCE, 1, ANY, Conditionals::coalesce, BranchEvaluator::new),
        Definition.rewrite(
            "decode",
            2,
            ANY,
            all -> all.size() == 2 ? all.apply("decode bytes", all.all()) : decode(all)),
        Definition.rewrite("nvl", 2, 2, Conditionals::coalesce),
        Definition.rewrite("ifnull", 2, 2, Conditionals::coalesce),
        Definition.rewrite("nullif", 2, 2, Conditionals::nullIf),
        Definition.rewrite(
            "nvl2",
            3,
            3,
            all -> all.apply("if", all.apply("isnotnull", all.get(0)), all.get(1), all.get(2))),
        Definition.rewrite(
            "nullifzero", 1, 1, all -> all.apply("nullif", all.get(0), Literal.of(0))),
        Definition.rewrite(
            "zeroifnull", 1, 1, all -> all.apply("coalesce", all.get(0), Literal.of(0))));
  }

  /** A choice by value, in which a null matches a null. Spark's default is a null string. */
  private static Expression decode(Arguments arguments) {
    List<Expression> parts = new ArrayList<>(arguments.all().subList(1, arguments.size()));
    Expression value = arguments.repeated(0, parts.size());
    for (int at = 0; at + 1 < parts.size(); at += 2) {
      parts.set(at, arguments.apply("<=>", value, parts.get(at)));
    }
    if (parts.size() % 2 == 0) {
      parts.add(new Literal(null, DataTypes.StringType));
    }
    return arguments.apply("case", parts);
  }

  private static List<Expression> conditions(Arguments arguments) {
    return IntStream.range(0, arguments.size()).mapToObj(arguments::condition).toList();
  }

  private static Expression nullTest(Arguments arguments) {
    return arguments.call(DataTypes.BooleanType, arguments.get(0));
  }

  private static Evaluator compileNullTest(Call call, CompileContext context) {
    Evaluator operand = context.compile(call.argument(0));
    boolean wanted = call.is(Builtin.IS_NULL);
    long flip = wanted ? 0 : Utf8.ONES;
    Vector result = new Vector(call.type(), context.workspace());
    return input -> {
      Vector values = operand.evaluate(input);
      long nulls = values.encoding() == Vector.Encoding.CONSTANT ? 0 : values.nulls();
      if (nulls == 0) {
        Numbers.putFlag(result.startConstant(input.size()), wanted == values.isConstantNull());
        return result;
      }
      long out = result.start(input.size());
      for (int row = 0, size = input.size(); row < size; row += 8) {
        Raw.putLong(out + row, Raw.getLong(nulls + row) ^ flip);
      }
      return result;
    };
  }

  /** Takes pairs of a condition and a result, and perhaps a result for all other rows. */
  private static Expression choice(Arguments arguments) {
    int pairs = arguments.size() / 2;
    List<Expression> results = new ArrayList<>();
    for (int pair = 0; pair < pairs; pair++) {
      results.add(arguments.get(2 * pair + 1));
    }
    results.add(arguments.size() % 2 == 1 ? arguments.all().getLast() : Literal.NULL);
    results = arguments.unify(results);
    List<Expression> parts = new ArrayList<>();
    for (int pair = 0; pair < pairs; pair++) {
      parts.add(arguments.condition(2 * pair));
      parts.add(results.get(pair));
    }
    parts.add(results.getLast());
    return Call.of(Builtin.CASE, parts, results.getLast().type());
  }

  private static Expression choiceByValue(Arguments arguments) {
    Expression operand = arguments.repeated(0, arguments.size() / 2);
    List<Expression> parts = new ArrayList<>(arguments.all().subList(1, arguments.size()));
    for (int at = 0; at + 1 < parts.size(); at += 2) {
      parts.set(at, arguments.apply("=", operand, parts.get(at)));
    }
    return arguments.apply("case", parts);
  }

  private static Expression coalesce(Arguments arguments) {
    List<Expression> values = arguments.unify(arguments.all());
    return Call.of(Builtin.COALESCE, values, values.getFirst().type());
  }

  private static Expression nullIf(Arguments arguments) {
    Expression value = arguments.repeated(0, 2);
    return arguments.apply(
        "if", arguments.apply("=", value, arguments.get(1)), Literal.NULL, value);
  }

  private static Evaluator compileOr(Call call, CompileContext context) {
    Evaluator keywords = Keywords.compile(call, context);
    return keywords == null ? new ConnectiveEvaluator(Keywords.gathered(call), context) : keywords;
  }
}
