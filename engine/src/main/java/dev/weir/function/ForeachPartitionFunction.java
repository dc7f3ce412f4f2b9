package dev.weir.function;

import java.io.Serializable;
import java.util.Iterator;

/** Acts on the objects of a partition. */
@FunctionalInterface
public interface ForeachPartitionFunction<T> extends Serializable {
  /** Takes the objects in their order. */
  void call(Iterator<T> objects) throws Exception;
}
