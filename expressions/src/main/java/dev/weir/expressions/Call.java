package dev.weir.expressions;

import dev.weir.types.DataType;
import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A function or operator applied to arguments of exactly the types that it computes on. The
 * function registry makes these.
 *
 * @param function its name in the registry
 * @param code the caller's own function, or null for one of the registry's
 */
public record Call(
    String function,
    List<Expression> arguments,
    DataType type,
    Nulls nulls,
    Effect effect,
    @Nullable Code code)
    implements Expression {
  /** A scalar function that a caller wrote. */
  public interface Code extends Serializable {
    /**
     * Returns a handle that takes the arguments as Java values, unboxed where it can, and gives the
     * result.
     */
    MethodHandle handle();
  }

  /** When the result may be null. */
  public enum Nulls {
    NEVER,
    IF_ANY_ARGUMENT,
    IF_ALL_ARGUMENTS,
    /** The arguments are pairs of a condition and a result, and then one more result. */
    IF_ANY_BRANCH,
    ANY_TIME
  }

  /** What limits where and when the call may be computed, from least to most. */
  public enum Effect {
    NONE,
    /** Some arguments raise an error, so it must not see rows that the query would have dropped. */
    MAY_FAIL,
    /** The arguments do not decide the result, so it must not be moved, repeated or folded. */
    VOLATILE
  }

  public Call {
    arguments = List.copyOf(arguments);
  }

  /** Returns a call that cannot fail, and is null only if an argument is. */
  public static Call of(String function, List<Expression> arguments, DataType type) {
    return new Call(function, arguments, type, Nulls.IF_ANY_ARGUMENT, Effect.NONE, null);
  }

  public Call with(Nulls other) {
    return new Call(function, arguments, type, other, effect, code);
  }

  public Call with(Effect other) {
    return new Call(function, arguments, type, nulls, other, code);
  }

  public Call mayFailIf(boolean fallible) {
    return fallible ? with(Effect.MAY_FAIL) : this;
  }

  /** Returns the same call on other arguments of the same types. */
  public Call withArguments(List<Expression> others) {
    return new Call(function, others, type, nulls, effect, code);
  }

  public boolean is(String name) {
    return function.equals(name);
  }

  public Expression argument(int position) {
    return arguments.get(position);
  }

  @Override
  public boolean nullable() {
    if (nulls == Nulls.NEVER || nulls == Nulls.ANY_TIME) {
      return nulls == Nulls.ANY_TIME;
    }
    boolean all = nulls == Nulls.IF_ALL_ARGUMENTS;
    for (int at = 0; at < arguments.size(); at++) {
      boolean condition = nulls == Nulls.IF_ANY_BRANCH && at % 2 == 0 && at + 1 < arguments.size();
      if (!condition && arguments.get(at).nullable() != all) {
        return !all;
      }
    }
    return all;
  }

  @Override
  public String sql() {
    List<String> texts = new ArrayList<>(arguments.size());
    for (Expression argument : arguments) {
      texts.add(argument.sql());
    }
    return is("cast") || is("try_cast")
        ? SqlText.cast(texts.getFirst(), type, is("try_cast"))
        : SqlText.call(function, texts);
  }

  // Written out because the generated methods use several stack frames for each level of nesting.
  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof Call that)
        || !function.equals(that.function)
        || !type.equals(that.type)
        || !Objects.equals(code, that.code)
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
    return 31 * function.hashCode() + arguments.hashCode();
  }
}
