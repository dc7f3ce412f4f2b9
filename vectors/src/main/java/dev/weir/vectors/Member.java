package dev.weir.vectors;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import java.util.List;
import java.util.stream.Stream;

/**
 * How values of a type lie within the row form of an array, map or struct. That is one run of
 * bytes, held as a binary value is, and those bytes are equal and ordered just as the values are.
 * So joins, sorts, aggregations and shuffles need know nothing of nesting.
 *
 * <pre>
 * member  1 for a null, or 2 and then its payload
 * number  big-endian with the sign bit flipped; a negative float has every bit flipped
 * bytes   with 0 and 1 written as 1 1 and 1 2, and then 0
 * array   a member for each element, and then 0
 * map     a member for each key and value in turn, and then 0
 * struct  a member for each field
 * </pre>
 *
 * A vector holds the payload. Every NaN is kept as one. The exception is -0.0, which keeps its
 * sign, so a value that {@link #hasFloats} is compared only once {@link NestedCursor#dropZeroSigns}
 * has been over a copy.
 */
public final class Member {
  static final byte END = 0;
  static final byte NULL = 1;
  static final byte PRESENT = 2;
  static final byte ESCAPE = 1;

  private static final int DEEPEST = 50;
  private static final int MOST_PARTS = 10_000;

  public final DataType type;
  public final Storage storage;

  /** Whether it is nested, with a float or a double somewhere inside. */
  public final boolean hasFloats;

  /** The bytes of the payload, or 0 if they vary. */
  final int width;

  final boolean floating;
  final boolean nested;

  /** Whether its members repeat until an end. */
  final boolean repeats;

  final Member[] members;
  private final int parts;

  private Member(DataType type, int depth) {
    this.type = type;
    storage = Storage.of(type);
    width = storage == Storage.VIEW ? 0 : storage.width();
    floating = type.kind().isFloating();
    nested = type.kind().isNested();
    repeats = nested && type.kind() != DataType.Kind.STRUCT;
    List<DataType> types = type.memberTypes();
    members = new Member[types.size()];
    int count = 1;
    for (int at = 0; at < members.length && count <= MOST_PARTS && depth < DEEPEST; at++) {
      members[at] = new Member(types.get(at), depth + 1);
      count += members[at].parts;
    }
    parts = count;
    hasFloats =
        Stream.of(members)
            .anyMatch(member -> member != null && (member.floating || member.hasFloats));
    if (count > MOST_PARTS || (nested && depth == DEEPEST)) {
      throw new WeirException(
          ErrorCode.LIMIT_EXCEEDED, "A type may nest 50 deep, and have 10,000 parts.");
    }
  }

  /** Refuses a type that is past the stated limits. */
  public static Member of(DataType type) {
    return new Member(type, 0);
  }

  /** Returns its member at a position, counting on through an array's or a map's. */
  public Member member(int position) {
    return members[repeats ? position & (members.length - 1) : position];
  }

  /**
   * Returns the bytes that a value which is not null takes as a member, given its address in a
   * vector.
   */
  public long size(long value) {
    if (width > 0) {
      return 1L + width;
    }
    long size = (nested ? 1L : 2L) + Views.length(value);
    long end = Views.data(value) + Views.length(value);
    for (long at = Views.data(value);
        !nested && (at = NestedCursor.nextSpecial(at, end)) < end;
        at++) {
      size++;
    }
    return size;
  }

  /** Writes such a value as a member, and perhaps up to 8 bytes more. */
  public void write(long value, long to) {
    Raw.putByte(to, PRESENT);
    if (width > Long.BYTES) {
      Raw.putLong(to + 1, Long.reverseBytes(Raw.getLong(value + 8) ^ Long.MIN_VALUE));
      Raw.putLong(to + 9, Long.reverseBytes(Raw.getLong(value)));
    } else if (width > 0) {
      Raw.putLong(to + 1, Long.reverseBytes(ordered(Raw.get(value, width))));
    } else if (nested) {
      Raw.copy(Views.data(value), to + 1, Views.length(value));
    } else {
      writeEscaped(Views.data(value), Views.length(value), to + 1);
    }
  }

  private static void writeEscaped(long data, int length, long to) {
    long end = data + length;
    long next = to;
    for (long at = data, special; at < end; at = special + 1) {
      special = NestedCursor.nextSpecial(at, end);
      int plain = (int) (special - at);
      if (plain >= Long.BYTES) {
        Views.copyLong(at, next, plain);
      } else {
        Raw.putLong(next, Views.load(at, plain));
      }
      next += plain;
      if (special < end) {
        Raw.putByte(next++, ESCAPE);
        Raw.putByte(next++, (byte) (Raw.getByte(special) + 1));
      }
    }
    Raw.putByte(next, END);
  }

  /** Returns the word whose top bytes are the payload of a value of up to 8 bytes. */
  long ordered(long bits) {
    if (!floating) {
      return bits << (Long.SIZE - 8 * width) ^ Long.MIN_VALUE;
    }
    long same =
        width == Long.BYTES
            ? Double.doubleToLongBits(Double.longBitsToDouble(bits))
            : (long) Float.floatToIntBits(Float.intBitsToFloat((int) bits)) << Integer.SIZE;
    return same ^ (same >> 63 | Long.MIN_VALUE);
  }

  /** Undoes {@link #ordered}, whatever lies below the payload. */
  long bits(long ordered) {
    return (ordered ^ (floating && ordered >= 0 ? -1 : Long.MIN_VALUE)) >> (Long.SIZE - 8 * width);
  }
}
