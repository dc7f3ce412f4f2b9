package dev.weir.function;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A scalar function of 0 arguments. */
@FunctionalInterface
public interface UDF0<R extends @Nullable Object> extends Serializable {
  /** Returns the value for one row. */
  R call() throws Exception;
}
