package dev.weir.function;

import java.io.Serializable;

/** Makes one object of another. */
@FunctionalInterface
public interface MapFunction<T, U> extends Serializable {
  /** Returns what replaces an object. */
  U call(T object) throws Exception;
}
