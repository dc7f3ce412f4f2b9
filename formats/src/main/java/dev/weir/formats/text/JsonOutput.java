package dev.weir.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.formats.Options;
import dev.weir.formats.output.Bytes;
import dev.weir.memory.Raw;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.MapType;
import dev.weir.types.StructType;
import dev.weir.vectors.Member;
import dev.weir.vectors.NestedCursor;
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
  void addNested(Member layout, NestedCursor value, Lines lines) {
    addMembers(layout, value, lines, lines.bytes);
  }

  /** A map is an object, whose names are the JSON text of keys that are not written as strings. */
  void addMembers(Member layout, NestedCursor in, Lines lines, Bytes out) {
    boolean isArray = layout.type instanceof ArrayType;
    out.add(isArray ? '[' : '{');
    for (int at = 0;
        layout.type instanceof StructType struct ? at < struct.size() : in.hasNext();
        at++) {
      out.add(at > 0 ? "," : "");
      if (!isArray) {
        long start = out.size();
        if (layout.type instanceof StructType struct) {
          out.add(struct.field(at).name().getBytes(UTF_8));
        } else {
          addMember(layout.member(0), in, lines, out);
        }
        if (layout.type instanceof StructType || Raw.getByte(out.address() + start) != '"') {
          quote(start, out);
        }
        out.add(':');
      }
      addMember(layout.member(layout.type instanceof MapType ? 1 : at), in, lines, out);
    }
    out.add(isArray ? ']' : '}');
  }

  private void addMember(Member member, NestedCursor in, Lines lines, Bytes out) {
    if (!member.type.kind().isNested()) {
      lines.addFlat(this, member.type, in.next(member), out);
    } else if (in.enter()) {
      addMembers(member, in, lines, out);
    } else {
      addNull(out);
    }
  }

  /** Makes a string of the bytes from an offset on. */
  private void quote(long offset, Bytes out) {
    int length = (int) (out.size() - offset);
    // With room for the longest escapes, the bytes stay where they are.
    long end = out.reserve(6L * length + 2);
    addString(end - length, length, out);
    long quoted = out.size() - offset - length;
    Raw.copy(end, end - length, quoted);
    out.endAt(end - length + quoted);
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
