package dev.weir.vectors;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Buffer;
import dev.weir.memory.ByteHeap;
import dev.weir.memory.Raw;
import org.jspecify.annotations.Nullable;

/** Walks the members of an array, map or struct, and never past its bytes. For one thread. */
public final class NestedCursor {
  private static final long ONES = 0x0101010101010101L;

  private final Buffer scratch;
  private long at;
  private long end;

  /** Takes a value that is not nested, laid out as in a vector. */
  public interface Leaves {
    void accept(Storage storage, long value);
  }

  public NestedCursor(Workspace workspace) {
    scratch = workspace.buffer();
  }

  /** Starts before the first member of the value that a view holds. */
  public NestedCursor open(long view) {
    at = Views.data(view);
    end = at + Views.length(view);
    return this;
  }

  /** Returns the address of the next member. */
  public long position() {
    return at;
  }

  private long take(long bytes) {
    if (at + bytes > end) {
      throw new WeirException(ErrorCode.INTERNAL, "A nested value ends too soon.");
    }
    at += bytes;
    return at - bytes;
  }

  /** Returns whether an array or map has another member, and else moves past its end. */
  public boolean hasNext() {
    boolean more = Raw.getByte(take(1)) != Member.END;
    at -= more ? 1 : 0;
    return more;
  }

  /** Moves into the next member and returns true, or past it if it is null. */
  public boolean enter() {
    return Raw.getByte(take(1)) == Member.PRESENT;
  }

  public void skip(Member member) {
    if (enter()) {
      skipPayload(member);
    }
  }

  private void skipPayload(Member member) {
    if (member.width > 0) {
      take(member.width);
    } else if (!member.nested) {
      for (at = nextSpecial(at, end); Raw.getByte(take(1)) != Member.END; ) {
        take(1);
        at = nextSpecial(at, end);
      }
    } else {
      for (boolean more = !member.repeats || hasNext(); more; more = member.repeats && hasNext()) {
        for (Member inner : member.members) {
          skip(inner);
        }
      }
    }
  }

  /** Returns the address of the first byte that is 0 or 1, or the end. */
  static long nextSpecial(long from, long end) {
    long at = from;
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      long word = Raw.getLong(at);
      long found = (word - 2 * ONES) & ~word & ONES << 7;
      if (found != 0) {
        return at + Long.numberOfTrailingZeros(found) / Byte.SIZE;
      }
    }
    while (at < end && (Raw.getByte(at) & 0xFF) > Member.ESCAPE) {
      at++;
    }
    return at;
  }

  /**
   * Writes the next member as a vector holds it, or returns false for a null. A view points into
   * the value or else into the heap or, without one, into memory that lasts until the next call.
   */
  public boolean read(Member member, long out, @Nullable ByteHeap heap) {
    if (!enter()) {
      return false;
    }
    if (member.width > Long.BYTES) {
      long from = take(member.width);
      Raw.putLong(out + 8, Long.reverseBytes(Raw.getLong(from)) ^ Long.MIN_VALUE);
      Raw.putLong(out, Long.reverseBytes(Raw.getLong(from + 8)));
    } else if (member.width > 0) {
      long from = take(member.width);
      long word = from + Long.BYTES <= end ? Raw.getLong(from) : Views.load(from, member.width);
      Raw.put(out, member.width, member.bits(Long.reverseBytes(word)));
    } else {
      readView(member, out, heap);
    }
    return true;
  }

  private void readView(Member member, long out, @Nullable ByteHeap heap) {
    long start = at;
    long special = member.nested ? start : nextSpecial(start, end);
    at = special;
    skipPayload(member);
    if (member.nested || special == at - 1) {
      Views.point(out, start, (int) (member.nested ? at - start : special - start));
      return;
    }
    long bytes =
        heap == null
            ? scratch.grow(Views.BYTES + at - start, Views.BYTES) + Views.BYTES
            : heap.allocate(at - start);
    int length = 0;
    for (long from = start; from < at - 1; from++) {
      byte next = Raw.getByte(from);
      Raw.putByte(
          bytes + length++, next == Member.ESCAPE ? (byte) (Raw.getByte(++from) - 1) : next);
    }
    Views.point(out, bytes, length);
  }

  /** Returns the address of the next member's value, good until the next call, or 0 for a null. */
  public long next(Member member) {
    // Room for the longest string there can be, so that unescaping one does not move its view.
    long out = scratch.ensure(Views.BYTES + (member.width > 0 || member.nested ? 0 : end - at));
    return read(member, out, null) ? out : 0;
  }

  /** Shows the values that are neither null nor nested of the member that has been entered. */
  public void forEachLeaf(Member entered, Leaves taker) {
    for (boolean more = !entered.repeats || hasNext(); more; more = entered.repeats && hasNext()) {
      for (Member inner : entered.members) {
        long value = inner.nested ? 0 : next(inner);
        if (value != 0) {
          taker.accept(Storage.of(inner.type), value);
        } else if (inner.nested && enter()) {
          forEachLeaf(inner, taker);
        }
      }
    }
  }
}
