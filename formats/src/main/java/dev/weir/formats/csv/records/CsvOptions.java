package dev.weir.formats.csv.records;

import dev.weir.formats.Leniency;
import dev.weir.formats.Options;
import dev.weir.formats.TimeFormats;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the user said of the files. An empty Optional leaves the matter to what the files show. */
public final class CsvOptions implements Serializable {
  /** Stands for a character that is not in use. It is not valid in text. */
  public static final char NONE = '\uFFFF';

  private static final List<String> NAMES =
      List.of(
          "header",
          "inferSchema",
          "enforceSchema",
          "sep",
          "quote",
          "escape",
          "nullValue",
          "encoding",
          "comment",
          "dateFormat",
          "timestampFormat",
          "timestampNTZFormat",
          "timeZone",
          "decimalMark",
          "skipRows",
          "skipRowsAfterHeader",
          "skipEmptyRows",
          "skipLastRow",
          "sampleSize",
          "ignoreLeadingWhiteSpace",
          "ignoreTrailingWhiteSpace",
          "delimiter",
          "charset",
          "multiLine",
          "mode",
          Leniency.COLUMN_OPTION);

  public final boolean header;
  public final boolean headerIsStated;
  public final Optional<Boolean> enforceSchema;
  public final boolean inferSchema;
  public final long sampleSize;
  public final Optional<String> separator;
  public final char quote;
  public final char escape;
  public final char comment;
  public final String nullValue;
  public final Charset encoding;
  public final Optional<Character> decimalMark;
  public final TimeFormats timeFormats;
  public final Optional<Integer> skipRows;
  public final Optional<Integer> skipRowsAfterHeader;
  public final Optional<Boolean> skipEmptyRows;
  public final Optional<Boolean> skipLastRow;
  public final Optional<Boolean> trimStart;
  public final boolean trimEnd;
  public final Leniency leniency;

  /** Whether inferred columns are to be followed by one for malformed records. */
  public final boolean namesCorruptColumn;

  /** Whether a stray quote could otherwise have a file cut within a value of several lines. */
  public final boolean readsWhole;

  private final Map<String, String> given;

  /** What another process is sent, since an Optional has no serial form. */
  private record Sent(Map<String, String> given) implements Serializable {
    private Object readResolve() {
      return new CsvOptions(given);
    }
  }

  private Object writeReplace() {
    return new Sent(given);
  }

  public CsvOptions(Map<String, String> given) {
    this.given = Map.copyOf(given);
    Options options = new Options("CSV", given, NAMES);
    header = options.flag("header").orElse(true);
    headerIsStated = options.flag("header").isPresent();
    enforceSchema = options.flag("enforceSchema");
    inferSchema = options.flag("inferSchema").orElse(true);
    leniency = Leniency.of(options);
    namesCorruptColumn = options.text(Leniency.COLUMN_OPTION).isPresent();
    sampleSize = options.sampleSize(leniency);
    quote = character(options, "quote").orElse('"');
    escape = character(options, "escape").filter(mark -> mark != quote).orElse(NONE);
    comment = character(options, "comment").orElse(NONE);
    if (comment != NONE && comment == quote) {
      throw options.invalid("comment", "different from the quote");
    }
    separator = separator(options, "sep").or(() -> separator(options, "delimiter"));
    nullValue = options.text("nullValue").orElse("");
    encoding =
        charset(options, "encoding")
            .or(() -> charset(options, "charset"))
            .orElse(StandardCharsets.UTF_8);
    decimalMark = options.oneOf("decimalMark", ".", ",").map(mark -> mark.charAt(0));
    timeFormats = TimeFormats.of(options);
    skipRows = rowCount(options, "skipRows");
    skipRowsAfterHeader = rowCount(options, "skipRowsAfterHeader");
    skipEmptyRows = options.flag("skipEmptyRows");
    skipLastRow = options.flag("skipLastRow");
    trimStart = options.flag("ignoreLeadingWhiteSpace");
    trimEnd = options.flag("ignoreTrailingWhiteSpace").orElse(false);
    readsWhole = options.flag("multiLine").orElse(false) && !leniency.fails();
  }

  /** Returns whether a text can separate fields, given the other characters in use. */
  public boolean canSeparate(String text) {
    return !text.isEmpty()
        && text.chars().noneMatch(c -> c == '\n' || c == '\r' || c == quote || c == comment);
  }

  private Optional<String> separator(Options options, String name) {
    return options.find(
        name,
        "some text with no quote, comment character or line end in it",
        text -> require(canSeparate(text), text.replace("\\t", "\t")));
  }

  private static Optional<Character> character(Options options, String name) {
    return options.find(
        name,
        "one character, or empty for none",
        text -> require(text.matches("[^\r\n]?") && text.length() < 2, (text + NONE).charAt(0)));
  }

  private static Optional<Charset> charset(Options options, String name) {
    return options.find(name, "an encoding such as UTF-8 or windows-1252", Charset::forName);
  }

  private static Optional<Integer> rowCount(Options options, String name) {
    return options.find(
        name,
        "a number from 0 to 1000000",
        text -> {
          int rows = Integer.parseInt(text.strip());
          return require(rows >= 0 && rows <= 1_000_000, rows);
        });
  }

  private static <T> T require(boolean valid, T value) {
    if (!valid) {
      throw new IllegalArgumentException();
    }
    return value;
  }
}
