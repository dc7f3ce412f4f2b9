package dev.weir.expressions.function.strings;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Definition.alias;
import static dev.weir.expressions.function.Definition.function;
import static dev.weir.expressions.function.Signature.BINARY;
import static dev.weir.expressions.function.Signature.DOUBLE;
import static dev.weir.expressions.function.Signature.INT;
import static dev.weir.expressions.function.Signature.STRING;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Coercion;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.logic.Control;
import dev.weir.expressions.kernel.ParsedArgument;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.ScalarEvaluator;
import dev.weir.expressions.kernel.Site;
import dev.weir.types.DataType;
import dev.weir.types.DecimalType;
import java.util.List;
import java.util.Locale;

/** Numbers to and from text in a {@link NumberPattern}. */
public final class PatternedNumbers {
  private PatternedNumbers() {}

  public static List<Definition> functions() {
    return List.of(
        new Definition(
            function("to_number", STRICT, MAY_FAIL),
            2,
            2,
            PatternedNumbers::toNumber,
            (call, context) ->
                new ScalarEvaluator(
                    call,
                    (site, out, text, _, _) ->
                        site.attachment(NumberPattern.class).parse(site, out, text)
                            || site.fail(ErrorCode.INVALID_CAST),
                    context,
                    new NumberPattern(((Literal) call.argument(1)).label()))),
        Control.lenient("to_number"),
        new Definition(
            function("to_char", STRICT, MAY_FAIL),
            2,
            2,
            PatternedNumbers::toText,
            (call, context) ->
                new ScalarEvaluator(
                    call,
                    new Write(call.argument(0).type()),
                    context,
                    ParsedArgument.pattern(context.workspace(), NumberPattern::new))),
        alias("to_varchar", "to_char"));
  }

  private static Expression toNumber(Arguments arguments) {
    if (arguments.get(1) instanceof Literal(var pattern, DataType _) && pattern == null) {
      return new Literal(null, new DecimalType(10, 0));
    }
    return arguments.call(
        new NumberPattern(arguments.constantText(1)).type, arguments.string(0), arguments.get(1));
  }

  /** A time takes a pattern of times, and bytes the name of an encoding. */
  private static Expression toText(Arguments arguments) {
    DataType type = arguments.type(0);
    if (Coercion.isTime(type)) {
      return arguments.apply("date_format", arguments.all());
    }
    if (type.equals(BINARY)) {
      return switch (arguments.constantText(1).toLowerCase(Locale.ROOT)) {
        case "base64" -> arguments.apply("base64", arguments.get(0));
        case "hex" -> arguments.apply("hex", arguments.get(0));
        case "utf-8" -> arguments.apply("decode", arguments.all());
        default ->
            throw arguments.mismatch("needs the constant 'base64', 'hex' or 'utf-8' for bytes");
      };
    }
    Expression number =
        switch (type.kind()) {
          case TINYINT, SMALLINT, INT, BIGINT, DECIMAL -> arguments.get(0);
          case FLOAT -> arguments.as(0, new DecimalType(14, 7));
          case DOUBLE -> arguments.as(0, new DecimalType(30, 15));
          default -> arguments.as(0, new DecimalType(38, 18));
        };
    if (arguments.get(1) instanceof Literal(String pattern, DataType _)) {
      var _ = new NumberPattern(pattern);
    }
    return arguments
        .call(STRING, number, arguments.string(1))
        .failsOnlyIf(!(arguments.get(1) instanceof Literal(String _, DataType _)));
  }

  private record Write(DataType type) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long number, long pattern, long third) {
      return site.prepared(pattern, NumberPattern.class)
          .write(site, out, site.formatter().format(type, number));
    }
  }
}
