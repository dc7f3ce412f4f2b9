package dev.weir.function;

import dev.weir.core.UserCode;
import java.io.Serializable;
import java.util.function.Consumer;

/** Acts on each object. */
@FunctionalInterface
@SuppressWarnings("FunctionalInterfaceMethodChanged") // Only what it may throw differs.
public interface ForeachFunction<T> extends Consumer<T>, Serializable {
  /** Takes one object. */
  void call(T object) throws Exception;

  @Override
  default void accept(T object) {
    var _ =
        UserCode.unchecked(() -> {
          call(object);
          return this;
        });
  }
}
