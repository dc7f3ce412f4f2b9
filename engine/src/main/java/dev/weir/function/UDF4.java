package dev.weir.function;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A scalar function of 4 arguments, each null or of the class that a row gives for its column. */
@FunctionalInterface
public interface UDF4<
        T1 extends @Nullable Object,
        T2 extends @Nullable Object,
        T3 extends @Nullable Object,
        T4 extends @Nullable Object,
        R extends @Nullable Object>
    extends Serializable {
  /** Returns the value for one row. */
  R call(T1 t1, T2 t2, T3 t3, T4 t4) throws Exception;
}
