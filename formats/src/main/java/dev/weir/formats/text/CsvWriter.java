package dev.weir.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.Options;
import dev.weir.formats.TimeFormats;
import dev.weir.formats.output.Bytes;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.vectors.VectorTree;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes rows as CSV, for files and for {@code to_csv}. For one thread. */
public final class CsvWriter {
  /**
   * How to write. In a function it is as Spark does, which trims strings and escapes with a
   * backslash.
   */
  public static final class Style {
    /** What starts a formula in a spreadsheet. */
    private static final String FORMULA = "=+-@\t\r";

    final char separator;
    final boolean spreadsheet;
    private final boolean inFunction;

    /** The quote, or 0 if nothing may be quoted. */
    private final char quote;

    private final char escape;
    private final boolean quotesAll;
    private final boolean trimsStart;
    private final boolean trimsEnd;

    /** What stands for an empty string, if not two quotes. */
    private final byte @Nullable [] emptyValue;

    private final byte[] nullValue;
    private final boolean[] needsQuotes = new boolean[256];
    private final TimeFormats formats;

    public Style(Options options, boolean inFunction) {
      this.inFunction = inFunction;
      formats = TimeFormats.of(options);
      spreadsheet = options.flag("spreadsheet").orElse(false);
      separator = separator(options, "sep").or(() -> separator(options, "delimiter")).orElse(',');
      quote = mark(options, "quote", '"');
      char given = mark(options, "escape", inFunction ? '\\' : quote);
      escape = given == 0 ? quote : given;
      quotesAll = quote != 0 && options.flag("quoteAll").orElse(false);
      trimsStart = options.flag("ignoreLeadingWhiteSpace").orElse(inFunction);
      trimsEnd = options.flag("ignoreTrailingWhiteSpace").orElse(inFunction);
      if (quote == separator) {
        throw options.invalid("quote", "another character than the separator");
      }
      if (!options.flag("escapeQuotes").orElse(true)) {
        throw options.invalid(
            "escapeQuotes", "true; to write text as it is, give an empty `quote`");
      }
      // In a file the other usual separators too, so that no reader's guess at it can go wrong.
      (separator
              + "\r\n"
              + (quote == 0
                  ? ""
                  : quote
                      + (inFunction ? "" : ",;|\t")
                      + (inFunction || escape == quote ? "" : escape)))
          .chars()
          .forEach(special -> needsQuotes[special] = true);
      String none = plain(options, "nullValue").orElse("");
      nullValue = (quotesAll ? quoted(none) : none).getBytes(UTF_8);
      emptyValue =
          options
              .text("emptyValue")
              .filter(text -> !text.equals(quoted("")))
              .flatMap(_ -> plain(options, "emptyValue"))
              .map(text -> (quotesAll ? quoted(text) : text).getBytes(UTF_8))
              .orElse(null);
    }

    private Optional<String> plain(Options options, String name) {
      Optional<String> text = options.text(name);
      if (text.isPresent() && hasSpecial(text.get())) {
        throw options.invalid(name, "text with no separator, quote or line end");
      }
      return text;
    }

    /** Reads a character, which is 0 if the option turns it off. */
    private static char mark(Options options, String name, char otherwise) {
      String text = options.text(name).orElse(String.valueOf(otherwise));
      if (!text.matches("[\\p{Punct}\\x00]?")) {
        throw options.invalid(name, "one ASCII punctuation mark, or nothing");
      }
      return text.isEmpty() ? 0 : text.charAt(0);
    }

    /** Returns a name, or other text that is not a string column's, as a cell. */
    String cell(String text) {
      return quotesAll
              || hasSpecial(text)
              || (quote != 0 && (text.isEmpty() || text.startsWith("\uFEFF")))
          ? quoted(text)
          : text;
    }

    private String quoted(String text) {
      if (quote == 0) {
        return text.isEmpty() ? text : unquotable();
      }
      String escaped = escape == quote ? text : text.replace("" + escape, "" + escape + escape);
      return quote + escaped.replace("" + quote, "" + escape + quote) + quote;
    }

    private static String unquotable() {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "A value holds the separator or a line end, and with no `quote` could not be read back.");
    }

    private static Optional<Character> separator(Options options, String name) {
      Optional<String> text = options.text(name).map(given -> given.replace("\\t", "\t"));
      if (text.isPresent() && !text.get().matches("[\\p{ASCII}&&[^\\p{Alnum}\"\r\n]]")) {
        throw options.invalid(
            name, "one ASCII character that is not a letter, digit, quote or line end");
      }
      return text.map(given -> given.charAt(0));
    }

    boolean hasSpecial(CharSequence text) {
      for (int at = 0; at < text.length(); at++) {
        if (text.charAt(at) < 128 && needsQuotes[text.charAt(at)]) {
          return true;
        }
      }
      return false;
    }

    boolean isFormula(int first) {
      return spreadsheet && FORMULA.indexOf(first) >= 0;
    }
  }

  private final Style style;
  private final ValueText texts;

  /** A cell holds a nested value as JSON. */
  private final JsonWriter json;

  /** Room for text that has still to be quoted. */
  private final Bytes inner;

  public CsvWriter(Style style, Workspace workspace) {
    this.style = style;
    texts = new ValueText(style.formats, style.inFunction);
    json =
        new JsonWriter(new JsonWriter.Style(style.formats, false, false, false, false), workspace);
    inner = new Bytes(workspace);
  }

  public void add(List<VectorTree> columns, int row, Bytes out) {
    for (int column = 0; column < columns.size(); column++) {
      if (column > 0) {
        out.add(style.separator);
      }
      addCell(columns.get(column), row, out);
    }
  }

  private void addCell(VectorTree values, int row, Bytes out) {
    DataType type = values.type();
    DataType.Kind kind = type.kind();
    if (values.isNull(row) || kind == DataType.Kind.VOID) {
      out.add(style.nullValue);
    } else if (kind == DataType.Kind.STRING) {
      addString(Views.data(values.value(row)), Views.length(values.value(row)), out);
    } else if (kind.isIntegral() && style.separator != '-' && !style.quotesAll) {
      ValueText.addInteger(Raw.get(values.value(row), values.width()), out);
    } else if (kind == DataType.Kind.BINARY && style.inFunction) {
      addOther(kind, texts.spelledOut(values.value(row)), out);
    } else if (kind.isNested() || texts.isPatterned(type)) {
      inner.clear();
      if (kind.isNested()) {
        json.add(values, row, inner);
      } else {
        ValueText.addUnicode(texts.of(type, values.value(row)), inner);
      }
      addString(inner.address(), Math.toIntExact(inner.size()), out);
    } else {
      addOther(kind, texts.of(type, values.value(row)), out);
    }
  }

  private void addString(long first, int size, Bytes out) {
    long data = first;
    long end = first + size;
    while (style.trimsStart && data < end && (Raw.getByte(data) & 0xFF) <= ' ') {
      data++;
    }
    while (style.trimsEnd && data < end && (Raw.getByte(end - 1) & 0xFF) <= ' ') {
      end--;
    }
    byte[] empty = style.emptyValue;
    if (data == end && empty != null) {
      out.add(empty);
      return;
    }
    boolean formula = data < end && style.isFormula(Raw.getByte(data));
    // Some readers trim spaces, and take a line that starts with # for a comment.
    boolean quoted =
        style.quote != 0
            && (style.quotesAll
                || data == end
                || formula
                || Raw.getByte(data) == ' '
                || Raw.getByte(end - 1) == ' '
                || (!style.inFunction && (Raw.getByte(data) == '#' || startsWithMark(data, end))));
    for (long at = data; at < end && !quoted; at++) {
      quoted = style.needsQuotes[Raw.getByte(at) & 0xFF];
    }
    if (quoted && style.quote == 0) {
      var _ = Style.unquotable();
    }
    if (quoted) {
      out.add(style.quote);
    }
    if (formula) {
      out.add(style.quote == '\'' ? style.escape + "'" : "'");
    }
    if (!quoted) {
      out.add(data, end - data);
      return;
    }
    char escape = style.escape;
    long start = data;
    for (long at = data; at < end; at++) {
      if (Raw.getByte(at) == style.quote || Raw.getByte(at) == escape) {
        out.add(start, at - start);
        out.add(escape);
        start = at;
      }
    }
    out.add(start, end - start);
    out.add(style.quote);
  }

  /** Bare at the start of a file, U+FEFF would be taken for a byte-order mark and dropped. */
  private static boolean startsWithMark(long data, long end) {
    return Raw.getByte(data) == (byte) 0xEF
        && end - data >= 3
        && Raw.getByte(data + 1) == (byte) 0xBB
        && Raw.getByte(data + 2) == (byte) 0xBF;
  }

  private void addOther(DataType.Kind kind, CharSequence text, Bytes out) {
    boolean formula =
        kind == DataType.Kind.BINARY && !text.isEmpty() && style.isFormula(text.charAt(0));
    if (formula && style.quote != 0) {
      out.add(style.quoted("'" + text));
    } else if (formula
        || style.quotesAll
        || text.isEmpty()
        || (style.separator != ',' && style.hasSpecial(text))) {
      out.add(style.cell(formula ? "'" + text : text.toString()));
    } else {
      out.add(text);
    }
  }
}
