package dev.weir.formats.json;

import dev.weir.formats.Leniency;
import dev.weir.formats.Options;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a parser takes beyond standard JSON, under the names of Spark's options. */
public enum JsonSyntax {
  SINGLE_QUOTES("allowSingleQuotes"),
  COMMENTS("allowComments"),
  BARE_NAMES("allowUnquotedFieldNames"),
  LEADING_ZEROS("allowNumericLeadingZeros"),
  ANY_ESCAPE("allowBackslashEscapingAnyCharacter"),
  CONTROL_CHARACTERS("allowUnquotedControlChars"),
  NOT_FINITE("allowNonNumericNumbers");

  private final String option;

  JsonSyntax(String option) {
    this.option = option;
  }

  /** Returns the names of a reader's options, given those that only it has. */
  public static List<String> options(String... others) {
    return Stream.of(
            Stream.of(others),
            Stream.of(
                "mode",
                Leniency.COLUMN_OPTION,
                "dateFormat",
                "timestampFormat",
                "timestampNTZFormat",
                "timeZone"),
            Stream.of(values()).map(each -> each.option))
        .flatMap(names -> names)
        .toList();
  }

  public static Set<JsonSyntax> of(Options options, Set<JsonSyntax> usual) {
    return Stream.of(values())
        .filter(each -> options.flag(each.option).orElse(usual.contains(each)))
        .collect(Collectors.toUnmodifiableSet());
  }
}
