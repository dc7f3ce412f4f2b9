package dev.weir.expressions.function;

import java.util.List;

/** Functions that a module above this one adds to the registry, as a service. */
public interface FunctionFamily {
  /** Returns what the manual lists them under. */
  String name();

  List<Definition> functions();
}
