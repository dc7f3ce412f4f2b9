package dev.weir.expressions;

import dev.weir.core.Planning;
import dev.weir.expressions.time.Zone;
import dev.weir.types.DataType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function or operator applied to arguments of exactly the types that it computes on. The
 * function registry makes these.
 */
public final class Call implements Expression {
  private final ScalarFunction function;
  private final List<Expression> arguments;
  private final DataType type;
  private final Nulls nulls;
  private final Effect effect;
  private final Zone zone;

  // These three cover the arguments too, so that asking costs nothing.
  private final long heapBytes;
  private final boolean mayFail;
  private final boolean isVolatile;

  private Call(
      ScalarFunction function,
      List<Expression> arguments,
      DataType type,
      Nulls nulls,
      Effect effect,
      Zone zone) {
    this.zone = zone;
    this.function = function;
    this.arguments = List.copyOf(arguments);
    this.type = type;
    this.nulls = nulls;
    this.effect = effect;
    boolean fails = effect == Effect.MAY_FAIL;
    boolean varies = effect == Effect.VOLATILE;
    long bytes = Expressions.PART_BYTES;
    for (Expression argument : this.arguments) {
      bytes += Expressions.heapBytes(argument);
      fails |= Expressions.mayFail(argument);
      varies |= Expressions.isVolatile(argument);
    }
    mayFail = fails && function != Builtin.TRY && function != Builtin.FAILS;
    isVolatile = varies;
    heapBytes = bytes;
    Planning.step();
    Planning.requireRoom(bytes);
  }

  /** Returns a call with its function's properties. */
  public static Call of(ScalarFunction function, List<Expression> arguments, DataType type) {
    return new Call(function, arguments, type, function.nulls(), function.effect(), Zone.UTC);
  }

  /** Promises, if a condition holds, that this call is null just when an argument is. */
  public Call strictIf(boolean strict) {
    return strict ? new Call(function, arguments, type, Nulls.STRICT, effect, zone) : this;
  }

  /** Promises, unless a condition holds, that no values of these arguments are an error. */
  public Call failsOnlyIf(boolean fallible) {
    return fallible ? this : new Call(function, arguments, type, nulls, Effect.PURE, zone);
  }

  /**
   * Returns the same call, giving null where its own operation would fail. That must be a {@code
   * Scalar}, which no rule recognises.
   */
  public Call nullOnError() {
    return new Call(function, arguments, type, Nulls.NULL_ON_ERROR, Effect.PURE, zone);
  }

  /** Returns the same call on other arguments of the same types. */
  public Call withArguments(List<Expression> others) {
    return new Call(function, others, type, nulls, effect, zone);
  }

  /** Returns the same call on arguments of other types, which give it another. */
  public Call retyped(List<Expression> others, DataType result) {
    return new Call(function, others, result, nulls, effect, zone);
  }

  /** Returns the same call, reading and showing its timestamps in a zone. */
  public Call in(Zone other) {
    return other.equals(zone) ? this : new Call(function, arguments, type, nulls, effect, other);
  }

  /** Returns the zone that it computes in, which is UTC if none bears on it. */
  public Zone zone() {
    return zone;
  }

  /** Returns whether it is a cast of any kind. */
  public boolean isCast() {
    return is(Builtin.CAST)
        || is(Builtin.TRY_CAST)
        || is(Builtin.ZONED_CAST)
        || is(Builtin.ZONED_TRY_CAST);
  }

  public ScalarFunction function() {
    return function;
  }

  public boolean is(Builtin builtin) {
    return function == builtin;
  }

  public List<Expression> arguments() {
    return arguments;
  }

  public Expression argument(int position) {
    return arguments.get(position);
  }

  @Override
  public DataType type() {
    return type;
  }

  public Nulls nulls() {
    return nulls;
  }

  /** Returns the effect of this call alone, and not of its arguments. */
  public Effect effect() {
    return effect;
  }

  long heapBytes() {
    return heapBytes;
  }

  boolean mayFail() {
    return mayFail;
  }

  boolean isVolatile() {
    return isVolatile;
  }

  @Override
  public boolean nullable() {
    return switch (nulls) {
      case NEVER_NULL -> false;
      case MAY_BE_NULL, NULL_ON_ERROR -> true;
      case NULL_IF_FIRST -> arguments.getFirst().nullable();
      case NULL_IF_ALL -> !someArgumentIs(false);
      case STRICT, NULL_ONLY_IF_ANY, NULL_ONLY_IF_BRANCH -> someArgumentIs(true);
    };
  }

  /** Passes over the conditions of branches. */
  private boolean someArgumentIs(boolean nullable) {
    for (int at = 0; at < arguments.size(); at++) {
      boolean condition =
          nulls == Nulls.NULL_ONLY_IF_BRANCH && at % 2 == 0 && at + 1 < arguments.size();
      if (!condition && arguments.get(at).nullable() == nullable) {
        return true;
      }
    }
    return false;
  }

  @Override
  public String sql() {
    List<String> texts = new ArrayList<>(arguments.size());
    for (Expression argument : arguments) {
      texts.add(argument.sql());
    }
    return sql(texts);
  }

  /** Returns its text, given that of each argument. */
  String sql(List<String> texts) {
    Planning.step();
    return switch (function) {
      case Builtin.CAST, Builtin.ZONED_CAST -> SqlText.cast(texts.getFirst(), type, false);
      case Builtin.TRY_CAST, Builtin.ZONED_TRY_CAST -> SqlText.cast(texts.getFirst(), type, true);
      case Builtin.LET -> texts.getLast();
      case Builtin.LAMBDA ->
          "(" + String.join(", ", texts.subList(1, texts.size())) + ") -> " + texts.getFirst();
      default -> SqlText.call(function.sqlName(), texts);
    };
  }

  // A loop, since List.equals would take more stack frames for each level of nesting.
  @Override
  public boolean equals(@Nullable Object other) {
    Planning.step();
    if (!(other instanceof Call that)
        || !function.equals(that.function)
        || !type.equals(that.type)
        || !zone.equals(that.zone)
        || (nulls == Nulls.NULL_ON_ERROR) != (that.nulls == Nulls.NULL_ON_ERROR)
        || arguments.size() != that.arguments.size()) {
      return false;
    }
    for (int at = 0; at < arguments.size(); at++) {
      if (!arguments.get(at).equals(that.arguments.get(at))) {
        return false;
      }
    }
    return true;
  }

  @Override
  public int hashCode() {
    Planning.step();
    return 31 * function.sqlName().hashCode() + arguments.hashCode();
  }

  @Override
  public String toString() {
    return "Call[function="
        + function.sqlName()
        + ", arguments="
        + arguments
        + ", type="
        + type
        + "]";
  }
}
