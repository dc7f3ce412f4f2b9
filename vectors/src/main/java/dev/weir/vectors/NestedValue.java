package dev.weir.vectors;

import dev.weir.types.DataType;
import java.io.ByteArrayOutputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An array, map or struct on the heap. Immutable. */
public final class NestedValue implements Serializable {
  private static final long serialVersionUID = 1;

  private final DataType type;
  final byte[] bytes;

  NestedValue(DataType type, byte[] bytes) {
    this.type = type;
    this.bytes = bytes;
  }

  /** Takes members as {@link #members} gives them, each of its type's class. */
  public static NestedValue of(DataType type, List<? extends @Nullable Object> members) {
    Member layout = Member.of(type);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (int at = 0; at < members.size(); at++) {
      Object value = members.get(at);
      out.write(value == null ? Member.NULL : Member.PRESENT);
      if (value != null) {
        write(layout.member(at), value, out);
      }
    }
    if (layout.repeats) {
      out.write(Member.END);
    }
    return new NestedValue(type, out.toByteArray());
  }

  private static void write(Member member, Object value, ByteArrayOutputStream out) {
    if (member.nested) {
      out.writeBytes(((NestedValue) value).bytes);
    } else if (member.width > 0) {
      long low = Values.lowBits(member.type, value);
      long first =
          member.width > Long.BYTES
              ? Values.highBits(member.type, value) ^ Long.MIN_VALUE
              : member.ordered(low);
      out.write(
          ByteBuffer.allocate(2 * Long.BYTES).putLong(first).putLong(low).array(), 0, member.width);
    } else {
      for (byte next : Values.bytes(value)) {
        boolean special = next == Member.END || next == Member.ESCAPE;
        if (special) {
          out.write(Member.ESCAPE);
        }
        out.write(special ? next + 1 : next);
      }
      out.write(Member.END);
    }
  }

  public DataType type() {
    return type;
  }

  /** Returns an array's elements, a struct's fields, or a map's keys and values in turn. */
  public List<@Nullable Object> members() {
    return members(Member.of(type), ByteBuffer.wrap(bytes));
  }

  private static List<@Nullable Object> members(Member layout, ByteBuffer in) {
    List<@Nullable Object> members = new ArrayList<>();
    for (byte mark;
        (layout.repeats || members.size() < layout.members.length)
            && (mark = in.get()) != Member.END; ) {
      members.add(mark == Member.NULL ? null : read(layout.member(members.size()), in));
    }
    return members;
  }

  private static Object read(Member member, ByteBuffer in) {
    int start = in.position();
    if (member.nested) {
      members(member, in);
      byte[] inner = new byte[in.position() - start];
      in.get(start, inner);
      return new NestedValue(member.type, inner);
    } else if (member.width > 0) {
      ByteBuffer words = ByteBuffer.allocate(2 * Long.BYTES);
      in.get(words.array(), 0, member.width);
      return member.width > Long.BYTES
          ? Values.ofBits(member.type, words.getLong(8), words.getLong(0) ^ Long.MIN_VALUE)
          : Values.ofBits(member.type, member.bits(words.getLong(0)), 0);
    }
    ByteArrayOutputStream plain = new ByteArrayOutputStream();
    for (byte next = in.get(); next != Member.END; next = in.get()) {
      plain.write(next == Member.ESCAPE ? in.get() - 1 : next);
    }
    return Values.ofBytes(member.type, plain.toByteArray());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof NestedValue that
        && type.equals(that.type)
        && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  @Override
  public String toString() {
    return members().toString();
  }
}
