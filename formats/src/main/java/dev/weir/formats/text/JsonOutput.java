package dev.weir.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.formats.Options;
import dev.weir.formats.output.Bytes;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** JSON Lines: an object for each row, with every column. */
public final class JsonOutput extends TextOutput {
  public static final List<String> OPTIONS = List.of("compression");

  /** For each ASCII character that a string cannot hold, what stands for it. */
  private static final Map<Character, String> SHORT_ESCAPES =
      Map.of('"', "\\\"", '\\', "\\\\", '\n', "\\n", '\r', "\\r", '\t', "\\t");

  private static final @Nullable String[] ESCAPES = new String[256];

  static {
    for (char control = 0; control < ' '; control++) {
      ESCAPES[control] = "\\u" + HexFormat.of().withUpperCase().toHexDigits(control);
    }
    SHORT_ESCAPES.forEach((character, escape) -> ESCAPES[character] = escape);
  }

  private final byte[][] delimiters;

  public JsonOutput(StructType schema, Options options) {
    super(schema, ".json", options);
    delimiters = new byte[schema.size() + 1][];
    for (int column = 0; column < schema.size(); column++) {
      StringBuilder key = new StringBuilder(column == 0 ? "{\"" : ",\"");
      schema
          .field(column)
          .name()
          .chars()
          .forEach(next ->
              key.append(
                  next < 128 && ESCAPES[next] != null
                      ? ESCAPES[next]
                      : String.valueOf((char) next)));
      delimiters[column] = (key + "\":").getBytes(UTF_8);
    }
    delimiters[schema.size()] = "}\n".getBytes(UTF_8);
  }

  @Override
  byte[] preamble() {
    return new byte[0];
  }

  @Override
  void delimit(int column, Bytes out) {
    out.add(delimiters[column]);
  }

  @Override
  void addNull(Bytes out) {
    out.add("null");
  }

  @Override
  void addString(long data, int length, Bytes out) {
    out.add('"');
    int start = 0;
    for (int at = 0; at < length; at++) {
      String escape = ESCAPES[Raw.getByte(data + at) & 0xFF];
      if (escape != null) {
        out.add(data + start, at - start);
        out.add(escape);
        start = at + 1;
      }
    }
    out.add(data + start, length - start);
    out.add('"');
  }

  @Override
  void addOther(DataType.Kind kind, CharSequence text, Bytes out) {
    // JSON has no number for NaN or the infinities.
    boolean bare =
        kind == DataType.Kind.BOOLEAN
            || (kind.isNumeric() && Character.isDigit(text.charAt(text.length() - 1)));
    String quote = bare ? "" : "\"";
    out.add(quote);
    out.add(text);
    out.add(quote);
  }
}
