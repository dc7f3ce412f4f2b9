package dev.weir.expressions;

import java.io.Serializable;
import java.lang.invoke.MethodHandle;

/**
 * The descriptor of a function that a {@link Call} applies. Its properties hold for all arguments;
 * a call may promise more, for the types that it has.
 */
public sealed interface ScalarFunction extends Serializable
    permits Builtin, ScalarFunction.Library, ScalarFunction.UserDefined {

  /** Returns its name in the registry, or the one that a caller gave it. */
  String sqlName();

  Nulls nulls();

  Effect effect();

  /** A function of the registry that no rule needs to recognise. */
  record Library(String sqlName, Nulls nulls, Effect effect) implements ScalarFunction {}

  /** A function that a caller wrote. */
  record UserDefined(String sqlName, Nulls nulls, Effect effect, Code code)
      implements ScalarFunction {}

  /** A caller's own code. */
  interface Code extends Serializable {
    /**
     * Returns a handle that takes the arguments as Java values, unboxed where it can, and gives the
     * result.
     */
    MethodHandle handle();
  }
}
