package dev.weir.function;

import dev.weir.core.UserCode;
import java.io.Serializable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A scalar function of 1 argument, each null or of the class that a row gives for its column. */
@FunctionalInterface
@SuppressWarnings("FunctionalInterfaceMethodChanged") // Only what it may throw differs.
public interface UDF1<T1 extends @Nullable Object, R extends @Nullable Object>
    extends Function<T1, R>, Serializable {
  /** Returns the value for one row. */
  R call(T1 t1) throws Exception;

  @Override
  default R apply(T1 t1) {
    return UserCode.unchecked(() -> call(t1));
  }
}
