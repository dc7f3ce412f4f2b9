package dev.weir.function;

import java.io.Serializable;

/** Chooses objects. */
@FunctionalInterface
public interface FilterFunction<T> extends Serializable {
  /** Returns whether to keep an object. */
  boolean call(T object) throws Exception;
}
