package dev.weir.formats.text;

import dev.weir.expressions.kernel.Utf8;
import dev.weir.formats.Options;
import dev.weir.formats.TimeFormats;
import dev.weir.formats.output.Bytes;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.MapType;
import dev.weir.types.StructType;
import dev.weir.vectors.Spans;
import dev.weir.vectors.VectorTree;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes values as JSON, for files and for {@code to_json}. For one thread. */
public final class JsonWriter {
  /** For each ASCII character that a string cannot hold, what stands for it. */
  private static final @Nullable String[] ESCAPES = new String[256];

  static {
    for (char control = 0; control < ' '; control++) {
      ESCAPES[control] = "\\u" + HexFormat.of().withUpperCase().toHexDigits(control);
    }
    Map.of(
            '"', "\\\"", '\\', "\\\\", '\n', "\\n", '\r', "\\r", '\t', "\\t", '\b', "\\b", '\f',
            "\\f")
        .forEach((character, escape) -> ESCAPES[character] = escape);
  }

  /**
   * How to write.
   *
   * @param inFunction whether the text is to be that of Spark's {@code to_json}
   */
  public record Style(
      TimeFormats formats,
      boolean omitsNulls,
      boolean pretty,
      boolean sortsKeys,
      boolean inFunction) {
    public static Style of(Options options, boolean inFunction) {
      return new Style(
          TimeFormats.of(options),
          options.flag("ignoreNullFields").orElse(inFunction),
          options.flag("pretty").orElse(false),
          options.flag("sortKeys").orElse(false),
          inFunction);
    }
  }

  private final Style style;
  private final Workspace workspace;
  private final ValueText texts;
  private final Bytes scratch;
  private final Buffer names;

  /** How a struct is written. */
  private static final class Layout {
    /** The positions of its fields, as they are written. */
    final int[] order;

    /** Where in {@link #names} each field's name starts, with its quotes, and the last one ends. */
    final int[] ends;

    Layout(int[] order, int[] ends) {
      this.order = order;
      this.ends = ends;
    }
  }

  private final IdentityHashMap<StructType, Layout> layouts = new IdentityHashMap<>();
  private final KeyOrder keyOrder;

  private int namesSize;
  private int depth;

  public JsonWriter(Style style, Workspace workspace) {
    this.style = style;
    this.workspace = workspace;
    texts = new ValueText(style.formats, style.inFunction);
    scratch = new Bytes(workspace);
    names = workspace.buffer();
    keyOrder = new KeyOrder(workspace);
  }

  public void add(VectorTree values, int row, Bytes out) {
    DataType type = values.type();
    if (values.isNull(row)) {
      out.add("null");
      return;
    }
    switch (type.kind()) {
      case VOID -> out.add("null");
      case TINYINT, SMALLINT, INT, BIGINT ->
          ValueText.addInteger(Raw.get(values.value(row), values.width()), out);
      case STRING -> addString(Views.data(values.value(row)), Views.length(values.value(row)), out);
      case STRUCT -> addObject((StructType) type, values.members(), row, out);
      case ARRAY, MAP -> addList(values, row, out);
      default -> addOther(type, texts.of(type, values.value(row)), out);
    }
  }

  /** Adds one row of some columns as an object. */
  void addObject(StructType type, List<VectorTree> fields, int row, Bytes out) {
    Layout layout = layouts.get(type);
    layout = layout == null ? addNames(type) : layout;
    int[] ends = layout.ends;
    out.add('{');
    depth++;
    boolean first = true;
    for (int at : layout.order) {
      VectorTree field = fields.get(at);
      if (!style.omitsNulls || !field.isNull(row)) {
        beforeName(first, out);
        out.add(names.address() + ends[at], ends[at + 1] - ends[at]);
        add(field, row, out);
        first = false;
      }
    }
    endObject(first, out);
  }

  private Layout addNames(StructType type) {
    int[] ends = new int[type.size() + 1];
    ends[0] = namesSize;
    for (int at = 0; at < type.size(); at++) {
      scratch.clear();
      ValueText.addUnicode(type.field(at).name(), scratch);
      quote(0, scratch);
      scratch.add(style.pretty ? " : " : ":");
      Raw.copy(
          scratch.address(),
          names.grow(namesSize + scratch.size(), namesSize) + namesSize,
          scratch.size());
      namesSize += (int) scratch.size();
      ends[at + 1] = namesSize;
    }
    Comparator<Integer> order =
        style.sortsKeys
            ? Comparator.comparing(at -> type.field(at).name())
            : Comparator.naturalOrder();
    Layout layout =
        new Layout(
            IntStream.range(0, type.size()).boxed().sorted(order).mapToInt(at -> at).toArray(),
            ends);
    layouts.put(type, layout);
    return layout;
  }

  private void beforeName(boolean first, Bytes out) {
    if (!first) {
      out.add(',');
    }
    if (style.pretty) {
      out.add("\n" + "  ".repeat(depth));
    }
  }

  private void endObject(boolean empty, Bytes out) {
    depth--;
    if (style.pretty) {
      out.add(empty ? " " : "\n" + "  ".repeat(depth));
    }
    out.add('}');
  }

  private void addList(VectorTree lists, int row, Bytes out) {
    boolean isMap = lists.type() instanceof MapType;
    long span = lists.span(row);
    long start = out.size();
    out.add(isMap ? '{' : '[');
    depth += isMap ? 1 : 0;
    long order = isMap && style.sortsKeys ? sortKeys(lists.member(0), span) : -1;
    for (int at = 0; at < Spans.length(span); at++) {
      int member = Spans.start(span) + (order < 0 ? at : keyOrder.get(order, at));
      if (isMap) {
        beforeName(at == 0, out);
        addKey(lists.member(0), member, out);
      } else if (at > 0 || style.pretty) {
        out.add(!style.pretty ? "," : at > 0 ? ", " : " ");
      }
      add(lists.member(isMap ? 1 : 0), member, out);
      if (out.size() - start > Workspace.BATCH_STRING_BYTES) {
        workspace.cancellation().check();
        workspace.checkValueSize(style.inFunction ? out.size() - start : 0);
      }
    }
    if (order >= 0) {
      keyOrder.drop(order);
    }
    if (isMap) {
      endObject(Spans.length(span) == 0, out);
    } else {
      out.add(style.pretty ? " ]" : "]");
    }
  }

  /** Strings go by their own text, not by that with escapes. */
  private long sortKeys(VectorTree keys, long span) {
    return keyOrder.sort(
        Spans.length(span),
        (text, at) -> {
          int row = Spans.start(span) + at;
          if (keys.type().kind() == DataType.Kind.STRING) {
            text.add(Views.data(keys.value(row)), Views.length(keys.value(row)));
          } else {
            add(keys, row, text);
          }
        });
  }

  /** A name is the JSON text of a key that is not written as a string. */
  private void addKey(VectorTree keys, int row, Bytes out) {
    long start = out.size();
    if (style.inFunction && keys.type() instanceof StructType) {
      out.add('[');
      for (VectorTree field : keys.members()) {
        out.add(out.size() == start + 1 ? "" : ",");
        if (field.type().equals(DataTypes.StringType) && !field.isNull(row)) {
          out.add(Views.data(field.value(row)), Views.length(field.value(row)));
        } else {
          add(field, row, out);
        }
      }
      out.add(']');
    } else {
      add(keys, row, out);
    }
    if (Raw.getByte(out.address() + start) != '"') {
      quote(start, out);
    }
    out.add(style.pretty ? " : " : ":");
  }

  /** Makes a string of the bytes from an offset on. */
  private static void quote(long offset, Bytes out) {
    int length = (int) (out.size() - offset);
    // With room for the longest escapes, the bytes stay where they are.
    long end = out.reserve(6L * length + 2);
    addString(end - length, length, out);
    long quoted = out.size() - offset - length;
    Raw.copy(end, end - length, quoted);
    out.endAt(end - length + quoted);
  }

  public static void addString(long data, int length, Bytes out) {
    out.add('"');
    int start = 0;
    for (int at = plainLength(data, length); at < length; at++) {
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

  /** Returns how many first bytes, in whole words, need no escape. */
  private static int plainLength(long data, int length) {
    for (int at = 0; at < length; at += Long.BYTES) {
      long word =
          length - at >= Long.BYTES
              ? Raw.getLong(data + at)
              : Views.load(data + at, length - at) | ('a' * Utf8.ONES) << (8 * (length - at));
      if ((specials(word) & ~word) != 0) {
        return at;
      }
    }
    return length;
  }

  /**
   * Sets the top bit of a word's first byte that is a quote, a backslash or a control character, if
   * it is ASCII; and perhaps of later ones.
   */
  public static long specials(long word) {
    return (((word ^ ('"' * Utf8.ONES)) - Utf8.ONES)
            | ((word ^ ('\\' * Utf8.ONES)) - Utf8.ONES)
            | (word - ' ' * Utf8.ONES))
        & Utf8.TOP_BITS;
  }

  private void addOther(DataType type, CharSequence text, Bytes out) {
    DataType.Kind kind = type.kind();
    // JSON has no number for NaN or the infinities.
    if (kind == DataType.Kind.BOOLEAN
        || (kind.isNumeric() && Character.isDigit(text.charAt(text.length() - 1)))) {
      out.add(text);
    } else if (texts.isPatterned(type)) {
      long start = out.size();
      ValueText.addUnicode(text, out);
      quote(start, out);
    } else {
      out.add('"');
      out.add(text);
      out.add('"');
    }
  }
}
