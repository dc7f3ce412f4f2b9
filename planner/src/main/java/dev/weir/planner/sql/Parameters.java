package dev.weir.planner.sql;

import dev.weir.core.NearMatch;
import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Literal;
import dev.weir.planner.syntax.Position;
import java.util.List;
import java.util.Map;

/** Gives the values of a statement's parameters. */
public final class Parameters {
  public static final Parameters NONE = new Parameters(List.of(), Map.of());

  private final List<Literal> positional;
  private final Map<String, Literal> named;

  /** Takes the values of each {@code ?} in the order of the text, and of each {@code :name}. */
  public Parameters(List<Literal> positional, Map<String, Literal> named) {
    this.positional = positional;
    this.named = named;
  }

  int positionalCount() {
    return positional.size();
  }

  Literal at(int index, Position position) {
    if (index >= positional.size()) {
      throw position.error(
          ErrorCode.INVALID_ARGUMENT, "No value was given for parameter " + (index + 1) + ".");
    }
    return positional.get(index);
  }

  Literal named(String name, Position position) {
    Literal value = named.get(name);
    if (value == null) {
      throw position.error(
          ErrorCode.INVALID_ARGUMENT,
          "No value was given for `:" + name + "`." + NearMatch.suggest(name, named.keySet()));
    }
    return value;
  }
}
