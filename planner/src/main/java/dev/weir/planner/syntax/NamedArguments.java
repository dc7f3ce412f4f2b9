package dev.weir.planner.syntax;

import dev.weir.core.NearMatch;
import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.LackingFunctions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Arguments that are written {@code name => value}, and the parameters that they go to. */
public final class NamedArguments {
  /** The function whose arguments are a name and its value. */
  public static final String CALL = "named argument";

  /** One parameter, with the value that it has if a call leaves it out. */
  public record Place(String name, @Nullable Term otherwise) {}

  private NamedArguments() {}

  public static Term of(String name, Term value, Position position) {
    return new Term.Apply(CALL, List.of(constant(name), value), position);
  }

  private static Term constant(@Nullable String text) {
    return new Term.Constant(Literal.of(text), Position.NONE);
  }

  private static boolean isOne(Term argument) {
    return argument instanceof Term.Apply call && call.function().equals(CALL);
  }

  /**
   * Puts in order the arguments of a built-in function whose parameters have names, and leaves any
   * other's as they are.
   */
  public static List<Term> ofBuiltIn(String function, List<Term> arguments, Position position) {
    if (arguments.stream().noneMatch(NamedArguments::isOne)) {
      return arguments;
    }
    List<Place> places =
        switch (function) {
          case "explode", "explode_outer", "posexplode", "posexplode_outer" ->
              List.of(new Place("collection", null));
          case "inline", "inline_outer" -> List.of(new Place("input", null));
          case "mask" ->
              List.of(
                  new Place("str", null),
                  new Place("upperChar", constant("X")),
                  new Place("lowerChar", constant("x")),
                  new Place("digitChar", constant("n")),
                  new Place("otherChar", constant(null)));
          default -> List.of();
        };
    return places.isEmpty() ? arguments : inOrder(function, places, arguments, position);
  }

  /** Returns a value for each parameter. */
  public static List<Term> inOrder(
      String function, List<Place> places, List<Term> arguments, Position position) {
    if (arguments.size() > places.size()) {
      throw position.error(
          ErrorCode.INVALID_ARGUMENT,
          "`%s` has %d parameters, but is given %d arguments."
              .formatted(function, places.size(), arguments.size()));
    }
    Map<String, Term> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    List<String> names = places.stream().map(Place::name).toList();
    boolean byName = false;
    for (Term argument : arguments) {
      if (!isOne(argument)) {
        if (byName) {
          throw argument
              .position()
              .error(
                  ErrorCode.INVALID_ARGUMENT,
                  "An argument of `" + function + "` that has no name follows one that has.");
        }
        given.put(names.get(given.size()), argument);
        continue;
      }
      byName = true;
      List<Term> pair = ((Term.Apply) argument).arguments();
      String name = Labels.of(pair.getFirst());
      if (names.stream().noneMatch(name::equalsIgnoreCase)) {
        throw argument
            .position()
            .error(
                ErrorCode.INVALID_ARGUMENT,
                "`%s` has no parameter `%s`.%s"
                    .formatted(function, name, NearMatch.suggest(name, names)));
      }
      if (given.put(name, pair.getLast()) != null) {
        throw argument
            .position()
            .error(
                ErrorCode.INVALID_ARGUMENT, "`%s` is given `%s` twice.".formatted(function, name));
      }
    }
    List<Term> values = new ArrayList<>();
    for (Place place : places) {
      Term value = given.getOrDefault(place.name(), place.otherwise());
      if (value == null) {
        throw position.error(
            ErrorCode.INVALID_ARGUMENT,
            "`%s` needs a value for `%s`.".formatted(function, place.name()));
      }
      values.add(value);
    }
    return values;
  }

  /** Refuses the call of a function that takes its arguments by position alone, if it names one. */
  public static void refuse(Term.Apply call) {
    for (Term argument : call.arguments()) {
      if (isOne(argument)) {
        call.position()
            .locate(() -> {
              LackingFunctions.refuse(call.function());
              return call;
            });
        throw argument
            .position()
            .error(
                ErrorCode.INVALID_ARGUMENT,
                "`" + call.function() + "` does not take named arguments.");
      }
    }
    if (isOne(call)) {
      throw call.position()
          .error(ErrorCode.SYNTAX_ERROR, "`=>` can only name an argument of a function.");
    }
  }
}
