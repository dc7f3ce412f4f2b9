package dev.weir.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.formats.Options;
import dev.weir.formats.output.Bytes;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import dev.weir.vectors.Member;
import dev.weir.vectors.NestedCursor;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** CSV as in RFC 4180, but for its line ends. A null is nothing, and an empty string is quoted. */
public final class CsvOutput extends TextOutput {
  public static final List<String> OPTIONS =
      List.of("header", "sep", "nullValue", "compression", "spreadsheet", "delimiter");

  /** What starts a formula in a spreadsheet. */
  private static final String FORMULA = "=+-@\t\r";

  /** A cell holds a nested value as JSON. */
  private static final JsonOutput JSON =
      new JsonOutput(new StructType(), new Options("JSON", Map.of(), List.of()));

  private final boolean header;
  private final boolean spreadsheet;
  private final char separator;
  private final byte[] nullValue;
  private final boolean[] needsQuotes = new boolean[256];

  public CsvOutput(StructType schema, Options options) {
    super(schema, ".csv", options);
    header = options.flag("header").orElse(true);
    spreadsheet = options.flag("spreadsheet").orElse(false);
    separator = separator(options, "sep").or(() -> separator(options, "delimiter")).orElse(',');
    // The other usual separators too, so that no reader's guess at it can go wrong.
    (separator + "\",;|\t\r\n").chars().forEach(special -> needsQuotes[special] = true);
    String none = options.text("nullValue").orElse("");
    if (hasSpecial(none)) {
      throw options.invalid("nullValue", "text with no separator, quote or line end");
    }
    nullValue = none.getBytes(UTF_8);
  }

  private static Optional<Character> separator(Options options, String name) {
    Optional<String> text = options.text(name).map(given -> given.replace("\\t", "\t"));
    if (text.isPresent() && !text.get().matches("[\\p{ASCII}&&[^\\p{Alnum}\"\r\n]]")) {
      throw options.invalid(
          name, "one ASCII character that is not a letter, digit, quote or line end");
    }
    return text.map(given -> given.charAt(0));
  }

  private boolean hasSpecial(CharSequence text) {
    for (int at = 0; at < text.length(); at++) {
      if (text.charAt(at) < 128 && needsQuotes[text.charAt(at)]) {
        return true;
      }
    }
    return false;
  }

  @Override
  byte[] preamble() {
    String names =
        Stream.of(schema.fieldNames())
            .map(this::name)
            .collect(Collectors.joining(String.valueOf(separator), "", "\n"));
    // Without the mark, Excel takes the text for the system's old encoding.
    return ((spreadsheet ? "\uFEFF" : "") + (header ? names : "")).getBytes(UTF_8);
  }

  private String name(String name) {
    String text = !name.isEmpty() && isFormula(name.charAt(0)) ? "'" + name : name;
    return text.isEmpty() || hasSpecial(text) ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }

  private boolean isFormula(int first) {
    return spreadsheet && FORMULA.indexOf(first) >= 0;
  }

  @Override
  void delimit(int column, Bytes out) {
    if (column > 0) {
      out.add(column == schema.size() ? '\n' : separator);
    }
  }

  @Override
  void addNull(Bytes out) {
    out.add(nullValue);
  }

  @Override
  void addNested(Member layout, NestedCursor value, Lines lines) {
    lines.inner.clear();
    JSON.addMembers(layout, value, lines, lines.inner);
    addString(lines.inner.address(), Math.toIntExact(lines.inner.size()), lines.bytes);
  }

  @Override
  void addString(long data, int length, Bytes out) {
    boolean formula = length > 0 && isFormula(Raw.getByte(data));
    // Some readers trim spaces, and take a line that starts with # for a comment.
    boolean quoted =
        length == 0
            || formula
            || Raw.getByte(data) == ' '
            || Raw.getByte(data) == '#'
            || Raw.getByte(data + length - 1) == ' ';
    for (int at = 0; at < length && !quoted; at++) {
      quoted = needsQuotes[Raw.getByte(data + at) & 0xFF];
    }
    if (!quoted) {
      out.add(data, length);
      return;
    }
    out.add(formula ? "\"'" : "\"");
    int start = 0;
    for (int at = 0; at < length; at++) {
      if (Raw.getByte(data + at) == '"') {
        out.add(data + start, at + 1 - start);
        start = at;
      }
    }
    out.add(data + start, length - start);
    out.add('"');
  }

  @Override
  void addOther(DataType.Kind kind, CharSequence text, Bytes out) {
    boolean formula = kind == DataType.Kind.BINARY && !text.isEmpty() && isFormula(text.charAt(0));
    if (formula || text.isEmpty() || (separator != ',' && hasSpecial(text))) {
      out.add(formula ? "\"'" : "\"");
      out.add(text);
      out.add('"');
    } else {
      out.add(text);
    }
  }
}
