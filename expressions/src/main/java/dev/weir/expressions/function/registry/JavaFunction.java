package dev.weir.expressions.function.registry;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Call;
import dev.weir.expressions.Effect;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.Nulls;
import dev.weir.expressions.ScalarFunction;
import dev.weir.expressions.aggregate.AggregateCall;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.expressions.aggregate.Aggregator;
import dev.weir.expressions.aggregate.JavaAggregate;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Coercion;
import dev.weir.expressions.function.nested.FieldsByName;
import dev.weir.types.DataType;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A function that a caller registered. Its arguments are cast to the types that it takes. */
public sealed interface JavaFunction {
  /** Makes a scalar function whose handle takes and gives Java values of some types. */
  static Scalar scalar(
      String name, ScalarFunction.Code code, @Nullable List<DataType> inputs, DataType result) {
    return new Scalar(name, code, inputs, result, false);
  }

  /**
   * A scalar function.
   *
   * @param inputs null if it takes its arguments as they come
   */
  record Scalar(
      String name,
      ScalarFunction.Code code,
      @Nullable List<DataType> inputs,
      DataType result,
      boolean isVolatile)
      implements JavaFunction {
    public Expression call(List<Expression> arguments) {
      MethodType type = code.handle().type();
      Arguments.checkCount(name, arguments.size(), type.parameterCount(), type.parameterCount());

      boolean primitive =
          type.returnType().isPrimitive()
              && type.parameterList().stream().allMatch(Class::isPrimitive);
      return Call.of(
          new ScalarFunction.UserDefined(
              name,
              primitive ? Nulls.STRICT : Nulls.MAY_BE_NULL,
              isVolatile ? Effect.VOLATILE : Effect.MAY_FAIL,
              code),
          inputs == null ? arguments : cast(name, arguments, inputs),
          result);
    }
  }

  record Aggregate(JavaAggregate code, List<DataType> inputs, DataType result)
      implements JavaFunction {
    public Expression call(List<Expression> arguments, boolean distinct, Aggregator rows) {
      Arguments.checkCount(code.name(), arguments.size(), inputs.size(), inputs.size());
      return rows.aggregate(
          new Aggregation(
              AggregateCall.Function.JAVA,
              cast(code.name(), arguments, inputs),
              distinct,
              result,
              code));
    }
  }

  /** A fraction is never dropped unasked. */
  private static List<Expression> cast(
      String name, List<Expression> arguments, List<DataType> inputs) {
    List<Expression> cast = new ArrayList<>();
    for (Expression given : arguments) {
      DataType wanted = inputs.get(cast.size());
      Expression argument =
          Coercion.areOutOfOrder(wanted, given.type())
              ? Functions.call(FieldsByName.NAME, given, new Literal(null, wanted), Literal.FALSE)
              : given;
      if (!fits(argument.type(), wanted)) {
        throw new WeirException(
            ErrorCode.TYPE_MISMATCH,
            "Argument %d of `%s` is %s, where it takes %s. Cast it."
                .formatted(cast.size() + 1, name, argument.type(), wanted));
      }
      cast.add(Casts.cast(argument, wanted));
    }
    return cast;
  }

  private static boolean fits(DataType type, DataType wanted) {
    DataType.Kind given = type.kind();
    if (given != wanted.kind()) {
      return given == DataType.Kind.VOID
          || (given.isNumeric()
              && wanted.kind().isNumeric()
              && (given.isIntegral() || !wanted.kind().isIntegral()));
    }
    List<DataType> members = type.memberTypes();
    return members.size() == wanted.memberTypes().size()
        && IntStream.range(0, members.size())
            .allMatch(at -> fits(members.get(at), wanted.memberTypes().get(at)));
  }
}
