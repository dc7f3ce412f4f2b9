package dev.weir.expressions.function.logic;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Definition.function;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.Nulls;
import dev.weir.expressions.ScalarFunction;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.Numbers;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.RowEvaluator;
import dev.weir.expressions.kernel.ScalarEvaluator;
import dev.weir.expressions.kernel.Site;
import dev.weir.memory.Raw;
import dev.weir.types.DataTypes;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Flags;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Functions about the rows themselves, which subqueries and ordered aggregates are made of. */
public final class RowFunctions {
  /** As in Spark, the morsel of the input is in the bits above these. */
  private static final int ROW_BITS = 33;

  private static final ScalarFunction RAISE = function("raise_error", Nulls.MAY_BE_NULL, MAY_FAIL);
  private static final int LONGEST_MESSAGE = 4096;

  private RowFunctions() {}

  public static List<Definition> functions() {
    return List.of(
        new Definition(
            Builtin.ROW_POSITION,
            0,
            0,
            arguments -> arguments.call(DataTypes.LongType),
            RowFunctions::position),
        Definition.rewrite("current_schema", 0, 0, _ -> Literal.of("default")),
        Definition.alias("current_database", "current_schema"),
        Definition.rewrite(
            "current_user", 0, 0, _ -> Literal.of(System.getProperty("user.name", ""))),
        Definition.alias("user", "current_user"),
        Definition.alias("session_user", "current_user"),
        new Definition(
            RAISE,
            1,
            1,
            all -> all.call(DataTypes.NullType, all.string(0)),
            (call, context) -> new RowEvaluator(call, RowFunctions::raise, context)),
        new Definition(
            function("assert_true", Nulls.MAY_BE_NULL, MAY_FAIL),
            1,
            2,
            RowFunctions::assertion,
            RowFunctions::compileAssertion),
        Definition.rewrite("current_catalog", 0, 0, _ -> Literal.of("spark_catalog")),
        new Definition(
            function("at most one", STRICT, MAY_FAIL),
            1,
            1,
            arguments ->
                arguments.call(
                    DataTypes.BooleanType, Casts.cast(arguments.number(0), DataTypes.LongType)),
            RowFunctions::atMostOne),
        Definition.scalar(
            function("required rule", STRICT, MAY_FAIL),
            2,
            2,
            all -> all.call(DataTypes.BooleanType, all.get(0), all.string(1)),
            _ -> RowFunctions::required),
        Definition.scalar(
            function("lost column", STRICT, MAY_FAIL),
            2,
            2,
            all -> all.call(all.type(1), all.string(0)),
            _ -> RowFunctions::lost));
  }

  /** Gives true if a row keeps a rule of its table, and else fails with the message. */
  private static boolean required(Site site, long out, long holds, long message, long third) {
    if (Raw.getByte(holds) == 0) {
      throw new WeirException(ErrorCode.INVALID_CAST, Views.toText(message));
    }
    Raw.putByte(out, (byte) 1);
    return true;
  }

  /** Fails for a column's name. The call has the type of its second argument. */
  private static boolean lost(Site site, long out, long name, long second, long third) {
    throw new WeirException(
        ErrorCode.UNKNOWN_COLUMN,
        "The table has been replaced by one that has no column `"
            + Views.toText(name)
            + "` of the same type. Read the table again.");
  }

  private static Evaluator position(Call call, CompileContext context) {
    Vector result = new Vector(call.type(), context.workspace());
    return new Evaluator() {
      private long morsel;
      private long next;

      @Override
      public Vector evaluate(Batch input) {
        if (morsel != context.partition()) {
          morsel = context.partition();
          next = morsel << ROW_BITS;
        }
        long out = result.start(input.size());
        for (int row = 0, size = input.size(); row < size; row++) {
          Raw.putLong(out + (long) row * Long.BYTES, next++);
        }
        return result;
      }
    };
  }

  /** Is true of a count of rows, or else fails. */
  private static Evaluator atMostOne(Call call, CompileContext context) {
    return new ScalarEvaluator(
        call,
        (_, out, count, _, _) -> {
          if (Raw.getLong(count) > 1) {
            throw new WeirException(
                ErrorCode.TOO_MANY_ROWS,
                "A subquery that stands for one value gave " + Raw.getLong(count) + " rows.");
          }
          return Numbers.putFlag(out, true);
        },
        context);
  }

  /** A message that is not a constant is computed only for a row that fails. */
  private static Expression assertion(Arguments all) {
    Expression condition = all.condition(0);
    Expression message =
        all.size() == 2
            ? all.string(1)
            : Literal.of("'" + SqlText.brief(condition) + "' is not true!");
    return message instanceof Literal
        ? all.call(DataTypes.NullType, condition, message)
        : all.apply("if", condition, Literal.NULL, all.apply("raise_error", message));
  }

  private static Evaluator compileAssertion(Call call, CompileContext context) {
    Evaluator condition = context.compile(call.argument(0));
    Evaluator failure = context.compile(Call.of(RAISE, List.of(call.argument(1)), call.type()));
    Vector result = new Vector(call.type(), context.workspace());
    return input -> {
      // The value under a null is false.
      long flags = condition.evaluate(input).values();
      result.setConstantNull(input.size());
      return Flags.count(flags, input.size()) < input.size() ? failure.evaluate(input) : result;
    };
  }

  private static boolean raise(Site site, long out, long[] message) {
    int length = message[0] == 0 ? 0 : Math.min(Views.length(message[0]), LONGEST_MESSAGE);
    byte[] bytes = new byte[length];
    if (length > 0) {
      Raw.copyToArray(Views.data(message[0]), bytes, 0, length);
    }
    throw new WeirException(
        ErrorCode.RAISED_ERROR,
        message[0] == 0 ? "null" : new String(bytes, StandardCharsets.UTF_8));
  }
}
