package dev.weir.function;

import dev.weir.core.UserCode;
import java.io.Serializable;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A scalar function of 2 arguments, each null or of the class that a row gives for its column. */
@FunctionalInterface
@SuppressWarnings("FunctionalInterfaceMethodChanged") // Only what it may throw differs.
public interface UDF2<
        T1 extends @Nullable Object, T2 extends @Nullable Object, R extends @Nullable Object>
    extends BiFunction<T1, T2, R>, Serializable {
  /** Returns the value for one row. */
  R call(T1 t1, T2 t2) throws Exception;

  @Override
  default R apply(T1 t1, T2 t2) {
    return UserCode.unchecked(() -> call(t1, t2));
  }
}
