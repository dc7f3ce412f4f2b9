package dev.weir.memory;

import dev.weir.core.Checked;
import org.agrona.UnsafeApi;

/**
 * Updates native words that several threads write at once. Each address must be a multiple of its
 * word's size. Accesses are checked as those of {@link Raw} are.
 */
public final class Atomics {
  private Atomics() {}

  /** Stores a value if the word is 0, and returns what the word then holds. */
  public static int setIfZero(long address, int value) {
    // Reading first leaves the cache line shared when many threads meet one word.
    int held = Raw.getInt(address);
    if (held != 0) {
      return held;
    }
    return UnsafeApi.compareAndSetInt(null, address, 0, value)
        ? value
        : UnsafeApi.getIntVolatile(null, address);
  }

  /** Adds to a word, and returns the sum. */
  public static int add(long address, int amount) {
    if (Checked.ENABLED) {
      LivePages.check(address, Integer.BYTES);
    }
    return UnsafeApi.getAndAddInt(null, address, amount) + amount;
  }

  /** Sets some bits of a 64-bit word. It does not write if they are set already. */
  public static void setBits(long address, long bits) {
    long held = Raw.getLong(address);
    while ((bits & ~held) != 0 && !UnsafeApi.compareAndSetLong(null, address, held, held | bits)) {
      held = UnsafeApi.getLongVolatile(null, address);
    }
  }
}
