package dev.weir.function;

import java.io.Serializable;
import java.util.Iterator;

/** Makes any number of objects of one. */
@FunctionalInterface
public interface FlatMapFunction<T, U> extends Serializable {
  /** Returns what replaces an object. */
  Iterator<U> call(T object) throws Exception;
}
