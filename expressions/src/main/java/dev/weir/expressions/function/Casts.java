package dev.weir.expressions.function;

import static dev.weir.expressions.function.Coercion.asDecimal;
import static dev.weir.expressions.function.Coercion.wholeDigits;
import static dev.weir.expressions.function.Coercion.width;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Effect;
import dev.weir.expressions.Expression;
import dev.weir.expressions.JavaValues;
import dev.weir.expressions.Literal;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.ScalarEvaluator;
import dev.weir.expressions.time.Zone;
import dev.weir.types.DataType;
import dev.weir.types.DataType.Kind;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import dev.weir.types.IntervalType;
import dev.weir.types.SimpleType;
import dev.weir.vectors.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which casts Spark allows in ANSI mode, and which of them can fail. */
public final class Casts {
  private static final int LONGEST_WORD = 32;

  private static final Pattern TIME_OF_DAY = Pattern.compile(" *(T\\d|\\d\\d?:)");

  private Casts() {}

  public static List<Definition> functions() {
    List<Definition> functions = new ArrayList<>();
    for (Builtin function :
        List.of(Builtin.CAST, Builtin.TRY_CAST, Builtin.ZONED_CAST, Builtin.ZONED_TRY_CAST)) {
      functions.add(new Definition(function, 0, Definition.ANY, Casts::needsType, Casts::compile));
    }
    for (Kind kind : Kind.values()) {
      if (kind != Kind.VOID
          && kind != Kind.TIMESTAMP_NTZ
          && !kind.isNested()
          && !kind.isInterval()) {
        DataType type = kind == Kind.DECIMAL ? new DecimalType(10, 0) : new SimpleType(kind);
        functions.add(
            Definition.rewrite(
                kind.name().toLowerCase(Locale.ROOT), 1, 1, all -> cast(all.get(0), type)));
      }
    }
    functions.add(
        Definition.rewrite("typeof", 1, 1, all -> Literal.of(all.type(0).simpleString())));
    return functions;
  }

  private static Evaluator compile(Call call, CompileContext context) {
    return call.argument(0).type().kind().isNested()
        ? NestedCast.compile(call, context)
        : new ScalarEvaluator(call, Conversions.operation(call), context);
  }

  private static Expression needsType(Arguments arguments) {
    throw arguments.mismatch("needs a type, as in CAST(value AS INT)");
  }

  /** Casts with an error for a value that does not convert. */
  public static Expression cast(Expression value, DataType type) {
    return cast(value, type, false);
  }

  /** Returns the integer under one or more casts that keep its value, or else null. */
  public static @Nullable Expression widenedInteger(Expression operand) {
    if (!(operand instanceof Call cast
        && cast.is(Builtin.CAST)
        && cast.effect() == Effect.PURE
        && (cast.type().kind().isIntegral() || cast.type() instanceof DecimalType))) {
      return null;
    }
    Expression inner = cast.argument(0);
    return inner.type().kind().isIntegral() ? inner : widenedInteger(inner);
  }

  /** Casts; if {@code lenient}, a value that does not convert gives null. */
  public static Expression cast(Expression value, DataType type, boolean lenient) {
    DataType from = value.type();
    if (from.equals(type)) {
      return value;
    }
    if (!isAllowed(from, type)) {
      throw new WeirException(
          ErrorCode.TYPE_MISMATCH,
          "%s is %s, which cannot be cast to %s.".formatted(SqlText.quote(value), from, type));
    }
    boolean safe = neverFails(from, type);
    if (value instanceof Literal(var constant, DataType _)) {
      if (constant == null) {
        return new Literal(null, type);
      }
      Literal widened = safe ? widen(constant, from, type) : null;
      if (widened != null) {
        return widened;
      }
      Expression named =
          constant instanceof String text && Coercion.isTime(type)
              ? namedTime(text, type, lenient)
              : null;
      if (named != null) {
        return named;
      }
    }
    if (!Zone.current().isDefault() && dependsOnZone(from, type)) {
      boolean fails = !safe || type.holds(Kind.TIMESTAMP) || type.holds(Kind.TIMESTAMP_NTZ);
      return (lenient && fails
              ? Call.of(Builtin.ZONED_TRY_CAST, List.of(value), type)
              : Call.of(Builtin.ZONED_CAST, List.of(value), type).strictIf(true).failsOnlyIf(fails))
          .in(Zone.current());
    }
    if (lenient && !safe) {
      return Call.of(Builtin.TRY_CAST, List.of(value), type);
    }
    // As in Spark, NaN and the infinities become a null decimal or are refused as a timestamp.
    boolean givesNull =
        (from.kind().isFloating() && type.kind() == Kind.DECIMAL)
            || type.kind() == Kind.CALENDAR_INTERVAL;
    return Call.of(Builtin.CAST, List.of(value), type).strictIf(!givesNull).failsOnlyIf(!safe);
  }

  /**
   * Returns the time that a word, or a time of day alone, stands for. As in Spark, only a constant
   * is read in this way.
   */
  private static @Nullable Expression namedTime(String text, DataType type, boolean lenient) {
    String word = text.length() > LONGEST_WORD ? "" : text.strip().toLowerCase(Locale.ROOT);
    int days = List.of("yesterday", "today", "tomorrow").indexOf(word);
    if (word.equals("epoch")) {
      return new Literal(Values.ofBits(type, 0, 0), type);
    }
    Expression now = Call.of(Builtin.CURRENT_TIMESTAMP, List.of(), DataTypes.TimestampType);
    if (type.kind() == Kind.TIMESTAMP && TIME_OF_DAY.matcher(text).lookingAt()) {
      // The date is the query's, which a plan that is kept must not fix.
      Expression today = cast(cast(now, DataTypes.DateType), DataTypes.StringType);
      Literal time = Literal.of(text.strip().replaceFirst("^T?", " "));
      Expression whole = Call.of(Builtin.CONCAT, List.of(today, time), DataTypes.StringType);
      return cast(whole, type, lenient);
    }
    if (days < 0 && !word.equals("now")) {
      return null;
    }
    return cast(
        days < 0
            ? now
            : Call.of(
                Builtin.ADD,
                List.of(cast(now, DataTypes.DateType), Literal.of(days - 1)),
                DataTypes.DateType),
        type);
  }

  private static boolean dependsOnZone(DataType from, DataType to) {
    if (to.kind().isNested()) {
      return from.kind().isNested()
          && !eachPair(from, to, (source, target) -> !dependsOnZone(source, target));
    }
    return from.holds(Kind.TIMESTAMP)
        ? !to.kind().isNumeric()
        : to.kind() == Kind.TIMESTAMP && (from.kind() == Kind.STRING || Coercion.isTime(from));
  }

  /** The implicit casts of constants, which are so common that they are worth doing on the spot. */
  private static @Nullable Literal widen(Object constant, DataType from, DataType type) {
    if (type.kind() == Kind.DOUBLE && constant instanceof Number number) {
      return new Literal(number.doubleValue(), type);
    }
    boolean wider =
        type.kind() == Kind.INT || type.kind() == Kind.BIGINT || type.kind() == Kind.DECIMAL;
    return wider
            && Coercion.isExact(from)
            && (from.kind().isIntegral() || type.kind() == Kind.DECIMAL)
        ? new Literal(JavaValues.convert(constant, type), type)
        : null;
  }

  private static boolean isAllowed(DataType from, DataType to) {
    if (to.kind() == Kind.VOID) {
      return false;
    }
    if (from.kind() != Kind.VOID
        && (to.kind().isNested() || (from.kind().isNested() && to.kind() != Kind.STRING))) {
      return Coercion.pairUp(from, to) && eachPair(from, to, Casts::isAllowed);
    }
    if (from.kind() == Kind.VOID || from.kind() == Kind.STRING || to.kind() == Kind.STRING) {
      return true;
    }
    if (from.kind().isInterval() || to.kind().isInterval()) {
      return from.kind() == to.kind()
          || (from instanceof IntervalType && Coercion.isExact(to))
          || (to instanceof IntervalType && Coercion.isExact(from));
    }
    if (from.kind().isNumeric() || to.kind().isNumeric()) {
      Kind other = from.kind().isNumeric() ? to.kind() : from.kind();
      return other.isNumeric() || other == Kind.BOOLEAN || other == Kind.TIMESTAMP;
    }
    return Coercion.isTime(from) && Coercion.isTime(to);
  }

  private static boolean eachPair(
      DataType from, DataType to, BiPredicate<DataType, DataType> test) {
    List<DataType> sources = from.memberTypes();
    List<DataType> targets = to.memberTypes();
    return IntStream.range(0, sources.size())
        .allMatch(at ->
            sources.get(at).equals(targets.get(at)) || test.test(sources.get(at), targets.get(at)));
  }

  private static boolean neverFails(DataType from, DataType to) {
    if (from.kind().isNested() && to.kind().isNested()) {
      return eachPair(from, to, Casts::neverFails);
    }
    if (from.kind() == Kind.VOID || to.kind() == Kind.STRING || to.kind() == Kind.BINARY) {
      return true;
    }
    if (from.kind() == Kind.STRING) {
      return false;
    }
    if (from.kind().isInterval() || to.kind().isInterval()) {
      return from.kind() == to.kind();
    }
    if (to instanceof DecimalType target) {
      if (!Coercion.isExact(from) && from.kind() != Kind.BOOLEAN) {
        return false;
      }
      // Rounding up can add a digit.
      DecimalType source = asDecimal(from);
      return wholeDigits(source) + (source.scale() > target.scale() ? 1 : 0) <= wholeDigits(target);
    }
    if (to.kind().isIntegral()) {
      return from.kind() == Kind.BOOLEAN || (from.kind().isIntegral() && width(from) <= width(to));
    }
    return !Coercion.isTime(to) || (Coercion.isTime(from) && from.kind() != Kind.DATE);
  }
}
