package dev.weir.expressions.function.registry;

import dev.weir.expressions.function.aggregate.Aggregates;
import dev.weir.expressions.function.aggregate.Windows;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What users are told of the built-in functions. */
public final class FunctionList {
  /** The functions that give rows, which the planner resolves. */
  public static final Set<String> TABLE_FUNCTIONS =
      Set.of(
          "range",
          "explode",
          "explode_outer",
          "posexplode",
          "posexplode_outer",
          "inline",
          "inline_outer",
          "stack",
          "json_tuple");

  private FunctionList() {}

  /** Returns the kind of each function, by its name. */
  public static Map<String, String> kinds() {
    Map<String, String> kinds = new TreeMap<>();
    Functions.families()
        .forEach((family, names) -> names.forEach(name -> kinds.put(name, "scalar, " + family)));
    Aggregates.names().forEach(name -> kinds.put(name, "aggregate"));
    Stream.of("grouping", "grouping_id").forEach(name -> kinds.put(name, "aggregate"));
    Windows.names().forEach(name -> kinds.putIfAbsent(name, "window"));
    TABLE_FUNCTIONS.forEach(name -> kinds.put(name, "table"));
    return kinds;
  }

  /** Returns how many arguments a function takes, as in {@code 2 to 3}, if its definition says. */
  public static Optional<String> argumentCounts(String name) {
    return Functions.argumentCounts(name).or(() -> Aggregates.argumentCounts(name));
  }
}
