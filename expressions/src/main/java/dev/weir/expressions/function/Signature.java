package dev.weir.expressions.function;

import dev.weir.expressions.Call;
import dev.weir.expressions.Effect;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.Nulls;
import dev.weir.expressions.ScalarFunction;
import dev.weir.expressions.kernel.ListMaker;
import dev.weir.expressions.kernel.ParsedArgument;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.ScalarEvaluator;
import dev.weir.expressions.time.Zone;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.vectors.Workspace;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Defines a function by the types that its arguments are cast to. One with an operation of its own
 * has up to three.
 *
 * @param defaults the values of the last parameters, which may then be left out
 */
public record Signature(
    String name, DataType result, List<DataType> parameters, List<Object> defaults) {
  public static final DataType BOOLEAN = DataTypes.BooleanType;
  public static final DataType INT = DataTypes.IntegerType;
  public static final DataType LONG = DataTypes.LongType;
  public static final DataType DOUBLE = DataTypes.DoubleType;
  public static final DataType STRING = DataTypes.StringType;
  public static final DataType BINARY = DataTypes.BinaryType;
  public static final DataType DATE = DataTypes.DateType;
  public static final DataType TIMESTAMP = DataTypes.TimestampType;

  public static Signature of(DataType result, String name, DataType... parameters) {
    return new Signature(name, result, List.of(parameters), List.of());
  }

  public Signature orElse(Object... values) {
    return new Signature(name, result, parameters, List.of(values));
  }

  /** States the function's properties, without which it cannot be given an operation. */
  public Described with(Nulls nulls, Effect effect) {
    return new Described(this, Definition.function(name, nulls, effect), false);
  }

  /** A signature with its descriptor. */
  public record Described(Signature signature, ScalarFunction function, boolean zoned) {
    /** States that the operation finds the session's zone in {@link Site#zone}. */
    public Described inZone() {
      return new Described(signature, function, true);
    }

    public Definition is(Scalar operation) {
      return define((call, context) -> new ScalarEvaluator(call, operation, context));
    }

    /** Defines an operation that finds an object of its own in {@link Site#attachment}. */
    public Definition is(Function<Workspace, Object> attachment, Scalar operation) {
      return define((call, context) ->
          signature.result instanceof ArrayType
              ? new ListMaker(call, operation, context, attachment.apply(context.workspace()))
              : new ScalarEvaluator(
                  call, operation, context, attachment.apply(context.workspace())));
    }

    /** Defines an operation that reads one string argument through {@link Site#prepared}. */
    public Definition prepares(Function<String, Object> maker, Scalar operation) {
      return prepares(maker, ParsedArgument.USUAL_BYTES, operation);
    }

    /** Defines one whose maker's results each take some bytes of heap. */
    public Definition prepares(Function<String, Object> maker, int bytes, Scalar operation) {
      return is(workspace -> ParsedArgument.pattern(workspace, maker, bytes), operation);
    }

    private Definition define(Definition.Compiler compiler) {
      return new Definition(
          function,
          signature.least(),
          signature.parameters.size(),
          given ->
              Call.of(function, signature.cast(given), signature.result)
                  .in(zoned ? Zone.current() : Zone.UTC),
          compiler);
    }
  }

  /** Defines the function in terms of others, given arguments of the parameters' types. */
  public Definition means(Definition.Resolver rewrite) {
    return Definition.rewrite(
        name, least(), parameters.size(), given -> rewrite.resolve(given.with(name, cast(given))));
  }

  private int least() {
    return parameters.size() - defaults.size();
  }

  private List<Expression> cast(Arguments given) {
    return IntStream.range(0, parameters.size())
        .mapToObj(at ->
            at < given.size()
                ? given.as(at, parameters.get(at))
                : Literal.of(defaults.get(at - least())))
        .toList();
  }
}
