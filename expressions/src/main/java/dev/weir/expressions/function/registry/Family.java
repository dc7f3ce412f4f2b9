package dev.weir.expressions.function.registry;

import static java.util.stream.Collectors.toUnmodifiableMap;

import dev.weir.expressions.function.Definition;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The functions of one kind. They are defined when first asked for, since defining every family
 * loads hundreds of classes that a first query would wait for.
 */
final class Family {
  private final String name;
  private final Supplier<List<List<Definition>>> parts;
  private final AtomicReference<@Nullable Map<String, Definition>> defined =
      new AtomicReference<>();

  Family(String name, Supplier<List<List<Definition>>> parts) {
    this.name = name;
    this.parts = parts;
  }

  String name() {
    return name;
  }

  /**
   * Returns the definitions by name. Threads that race all get the winner's. None holds a lock,
   * which could deadlock with the initialisation of a class.
   */
  Map<String, Definition> definitions() {
    if (defined.get() == null) {
      defined.compareAndSet(
          null,
          parts.get().stream()
              .flatMap(List::stream)
              .collect(toUnmodifiableMap(Definition::name, function -> function)));
    }
    return Objects.requireNonNull(defined.get());
  }
}
