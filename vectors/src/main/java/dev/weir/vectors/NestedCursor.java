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

  /** Moves past up to some number of an array's elements, but not its end. Returns how many. */
  public int skip(Member element, int most) {
    int count = 0;
    if (element.width == 0) {
      for (; count < most && at < end && Raw.getByte(at) != Member.END; count++) {
        skip(element);
      }
      return count;
    }
    long from = at;
    for (; count < most && from < end && Raw.getByte(from) != Member.END; count++) {
      if (Raw.getByte(from++) == Member.PRESENT) {
        from += element.width;
      }
    }
    at = from;
    return count;
  }

  /** Moves to the end of an array or a map, and returns how many elements or pairs that passed. */
  int count(Member list) {
    if (list.members.length == 1) {
      return skip(list.members[0], Integer.MAX_VALUE);
    }
    int count = 0;
    for (; hasNext(); count++) {
      skip(list.members[0]);
      skip(list.members[1]);
    }
    return count;
  }

  private void skipPayload(Member member) {
    if (member.width > 0) {
      take(member.width);
    } else if (member.repeats && member.members.length == 1) {
      skip(member.members[0], Integer.MAX_VALUE);
      take(1);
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

  /** Sets the top bit of a word's first byte that is 0 or 1, and perhaps of later ones. */
  static long specials(long word) {
    return (word - 2 * ONES) & ~word & ONES << 7;
  }

  private static int flags(long address) {
    return (int) ((specials(Raw.getLong(address)) * 0x0002040810204081L) >>> 56);
  }

  /** Returns the address of the first byte that is 0 or 1, or the end. */
  static long nextSpecial(long from, long end) {
    long at = from;
    // Four words at a time and no branch between them: strings' lengths cannot be predicted.
    for (; at + 4 * Long.BYTES <= end; at += 4 * Long.BYTES) {
      int found = flags(at) | flags(at + 8) << 8 | flags(at + 16) << 16 | flags(at + 24) << 24;
      if (found != 0) {
        return at + Integer.numberOfTrailingZeros(found);
      }
    }
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      long found = specials(Raw.getLong(at));
      if (found != 0) {
        return at + Long.numberOfTrailingZeros(found) / Byte.SIZE;
      }
    }
    if (at > from && at < end) {
      // The last word overlaps bytes that are known to be ordinary.
      long last = end - Long.BYTES;
      return last + Long.numberOfTrailingZeros(specials(Raw.getLong(last))) / Byte.SIZE;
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

  /**
   * Reads up to some number of an array's next elements, if they are a word wide at most, as far as
   * the first null. Returns how many it read.
   */
  public int readRun(Member element, long out, int most) {
    int width = element.width;
    if (width == 0 || width > Long.BYTES) {
      return 0;
    }
    int count = 0;
    long from = at;
    for (;
        count < most && from + 1 + width < end && Raw.getByte(from) == Member.PRESENT;
        from += 1 + width) {
      long word =
          from + 1 + Long.BYTES <= end ? Raw.getLong(from + 1) : Views.load(from + 1, width);
      Raw.put(out + (long) count++ * width, width, element.bits(Long.reverseBytes(word)));
    }
    at = from;
    return count;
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

  /** Overwrites each -0.0 with 0.0 in the member that has been entered, which must be a copy. */
  public void dropZeroSigns(Member entered) {
    for (boolean more = !entered.repeats || hasNext(); more; more = entered.repeats && hasNext()) {
      for (Member inner : entered.members) {
        if (!inner.floating && !inner.hasFloats) {
          skip(inner);
        } else if (inner.floating && enter()) {
          // The payload of -0.0 is 7F FF FF..., and that of 0.0 its complement.
          long payload = take(inner.width);
          if (Raw.get(payload, inner.width) == ~0x80L) {
            Raw.put(payload, inner.width, 0x80);
          }
        } else if (inner.hasFloats && enter()) {
          dropZeroSigns(inner);
        }
      }
    }
  }

  /** Shows the values that are neither null nor nested of the member that has been entered. */
  public void forEachLeaf(Member entered, Leaves taker) {
    for (boolean more = !entered.repeats || hasNext(); more; more = entered.repeats && hasNext()) {
      for (Member inner : entered.members) {
        long value = inner.nested ? 0 : next(inner);
        if (value != 0) {
          taker.accept(inner.storage, value);
        } else if (inner.nested && enter()) {
          forEachLeaf(inner, taker);
        }
      }
    }
  }
}
