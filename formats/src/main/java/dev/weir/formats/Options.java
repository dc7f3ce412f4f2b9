package dev.weir.formats;

import dev.weir.core.NearMatch;
import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.types.MapType;
import dev.weir.vectors.NestedValue;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A reader's or writer's options, whose names match in any case. */
public final class Options {
  private final String format;
  private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** Refuses a name that is not known, with its near match. */
  public Options(String format, Map<String, String> given, List<String> known) {
    this.format = format;
    values.putAll(given);
    for (String name : values.keySet()) {
      if (known.stream().noneMatch(name::equalsIgnoreCase)) {
        throw new WeirException(
            ErrorCode.INVALID_ARGUMENT,
            "There is no " + format + " option `" + name + "`." + NearMatch.suggest(name, known));
      }
    }
  }

  /** Returns an option, parsed by a function that throws IllegalArgumentException on bad text. */
  public <T> Optional<T> find(String name, String expected, Function<String, T> parser) {
    try {
      return text(name).map(parser);
    } catch (IllegalArgumentException e) {
      throw invalid(name, expected);
    }
  }

  public Optional<String> text(String name) {
    return Optional.ofNullable(values.get(name));
  }

  public Optional<Boolean> flag(String name) {
    return oneOf(name, "true", "false").map(Boolean::parseBoolean);
  }

  /** Returns an option as whichever of the choices it is, in any case. */
  public Optional<String> oneOf(String name, String... choices) {
    return find(
        name,
        "'" + String.join("' or '", choices) + "'",
        text ->
            Stream.of(choices)
                .filter(text.strip()::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(IllegalArgumentException::new));
  }

  /**
   * Returns the options that a function was given, as a constant map at a position among its
   * arguments.
   */
  public static Map<String, String> given(List<Expression> arguments, int position) {
    Map<String, String> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    if (position < arguments.size()) {
      if (!(arguments.get(position) instanceof Literal(NestedValue map, MapType _))
          || !map.members().stream().allMatch(String.class::isInstance)) {
        throw new WeirException(
            ErrorCode.TYPE_MISMATCH,
            "Options must be a constant map of strings, such as map('mode', 'FAILFAST').");
      }
      List<@Nullable Object> pairs = map.members();
      for (int at = 0; at < pairs.size(); at += 2) {
        given.put(String.valueOf(pairs.get(at)), String.valueOf(pairs.get(at + 1)));
      }
    }
    return given;
  }

  /**
   * Returns how much text types are inferred from. Where malformed rows are no error that is all of
   * it, or a sound row that differs from the first ones would be taken for one.
   */
  public long sampleSize(Leniency leniency) {
    return find(
            "sampleSize",
            "a size such as 64m, or 'all'",
            text -> text.equalsIgnoreCase("all") ? Long.MAX_VALUE : Sizes.parse(text))
        .orElse(leniency.fails() ? 4 * Sizes.MIB : Long.MAX_VALUE);
  }

  public WeirException invalid(String name, String expected) {
    return new WeirException(
        ErrorCode.INVALID_ARGUMENT,
        "The %s option `%s` must be %s, not '%s'."
            .formatted(format, name, expected, values.get(name)));
  }
}
