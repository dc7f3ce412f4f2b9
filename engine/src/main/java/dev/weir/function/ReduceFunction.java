package dev.weir.function;

import dev.weir.core.UserCode;
import java.io.Serializable;
import java.util.function.BinaryOperator;

/** Combines two objects. */
@FunctionalInterface
@SuppressWarnings("FunctionalInterfaceMethodChanged") // Only what it may throw differs.
public interface ReduceFunction<T> extends BinaryOperator<T>, Serializable {
  /** Returns the combination. */
  T call(T first, T second) throws Exception;

  @Override
  default T apply(T first, T second) {
    return UserCode.unchecked(() -> call(first, second));
  }
}
