package dev.weir.formats.json;

import dev.weir.expressions.kernel.Utf8;
import dev.weir.formats.csv.cells.UsualSpellings;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.vectors.Views;
import dev.weir.vectors.nested.VectorBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Reads a run of an object's fields as programs write them, for one thread: the names in the order
 * of the last object, each with a plain string or a short number. Where a value ends is found
 * before it is converted, so the processor can start on the next field meanwhile. It stops before
 * anything else, which {@link JsonReader} then reads or refuses.
 */
final class UsualFields {
  private static final long UNUSUAL = 0;

  private final JsonNames names;

  /** For each name, where its values go, or null if they are not read here. */
  private final @Nullable Field[] fields;

  private record Field(SpelledName name, VectorBuilder values, DataType.Kind kind) {}

  UsualFields(JsonNames names, int count) {
    this.names = names;
    fields = new Field[count];
  }

  /** Has the values of a name go to a builder, if they are of a type that is read here. */
  void offer(int name, VectorBuilder values) {
    DataType.Kind kind = values.type().kind();
    switch (kind) {
      case STRING, INT, BIGINT, DOUBLE ->
          fields[name] = new Field(names.spelled(name), values, kind);
      default -> {}
    }
  }

  /**
   * Reads fields of a row from the name that the cursor is at, which it leaves after the last
   * value. Returns that value's name, or {@link JsonNames#NONE} if it read nothing.
   */
  int read(JsonCursor in, int previous, int row) {
    int last = JsonNames.NONE;
    long next = in.at;
    for (int name = names.after(previous); name != JsonNames.NONE; name = names.after(name)) {
      Field field = fields[name];
      next = afterSpace(next);
      if (field == null || field.values.size() != row || !field.name.isAt(next)) {
        break;
      }
      long start = afterSpace(next + field.name.length());
      long end =
          field.kind == DataType.Kind.STRING
              ? string(start, in.distance, field.values)
              : number(start, field, row);
      if (end == UNUSUAL) {
        break;
      }
      last = name;
      in.at = end;
      in.nameBytes += start - next;
      if (Raw.getByte(end) != ',') {
        break;
      }
      next = end + 1;
    }
    return last;
  }

  private static long afterSpace(long at) {
    return Raw.getByte(at) == ' ' ? at + 1 : at;
  }

  private static long string(long start, long distance, VectorBuilder values) {
    if (Raw.getByte(start) != '"') {
      return UNUSUAL;
    }
    long text = start + 1;
    long end = JsonCursor.plainEnd(text);
    if (Raw.getByte(end) != '"') {
      return UNUSUAL;
    }
    Views.pointPadded(values.add(1), text, end - text, text + distance);
    return end + 1;
  }

  private static long number(long start, Field field, int row) {
    int length = beforeDelimiter(start);
    if (length == Long.BYTES) {
      length += beforeDelimiter(start + Long.BYTES);
    }
    if (length == 2 * Long.BYTES || Raw.getByte(start) > '9') {
      return UNUSUAL;
    }
    long end = start + length;
    long to = field.values.add(1);
    if (field.kind == DataType.Kind.DOUBLE
        ? UsualSpellings.shortFloating(start, end, '.', to)
        : UsualSpellings.integer(
            start, end, field.kind == DataType.Kind.INT ? Integer.BYTES : Long.BYTES, to)) {
      return end;
    }
    field.values.truncate(row);
    return UNUSUAL;
  }

  /** Returns how many of eight bytes come before the first comma or closing brace. */
  private static int beforeDelimiter(long at) {
    long commas = Raw.getLong(at) ^ (',' * Utf8.ONES);
    long braces = Raw.getLong(at) ^ ('}' * Utf8.ONES);
    long found =
        (((commas - Utf8.ONES) & ~commas) | ((braces - Utf8.ONES) & ~braces)) & Utf8.TOP_BITS;
    return Long.numberOfTrailingZeros(found) >>> 3;
  }
}
