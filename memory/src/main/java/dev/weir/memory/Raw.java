package dev.weir.memory;

import dev.weir.core.Checked;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.agrona.UnsafeApi;

/**
 * Reads and writes native memory by address, little-endian and at any alignment. A wrong address
 * crashes the host, so in the checked mode every access must lie within one live page.
 *
 * <p>Passing a null base spares one layer of calls, which counts until the JIT has inlined them
 * all.
 */
public final class Raw {
  private static final boolean CHECKED = Checked.ENABLED;
  private static final long BYTES_BASE = UnsafeApi.arrayBaseOffset(byte[].class);

  private Raw() {}

  public static byte getByte(long address) {
    if (CHECKED) {
      LivePages.check(address, 1);
    }
    return UnsafeApi.getByte(null, address);
  }

  public static short getShort(long address) {
    if (CHECKED) {
      LivePages.check(address, 2);
    }
    return UnsafeApi.getShort(null, address);
  }

  public static int getInt(long address) {
    if (CHECKED) {
      LivePages.check(address, 4);
    }
    return UnsafeApi.getInt(null, address);
  }

  public static long getLong(long address) {
    if (CHECKED) {
      LivePages.check(address, 8);
    }
    return UnsafeApi.getLong(null, address);
  }

  public static float getFloat(long address) {
    if (CHECKED) {
      LivePages.check(address, 4);
    }
    return UnsafeApi.getFloat(null, address);
  }

  public static double getDouble(long address) {
    if (CHECKED) {
      LivePages.check(address, 8);
    }
    return UnsafeApi.getDouble(null, address);
  }

  public static void putByte(long address, byte value) {
    if (CHECKED) {
      LivePages.check(address, 1);
    }
    UnsafeApi.putByte(null, address, value);
  }

  public static void putShort(long address, short value) {
    if (CHECKED) {
      LivePages.check(address, 2);
    }
    UnsafeApi.putShort(null, address, value);
  }

  public static void putInt(long address, int value) {
    if (CHECKED) {
      LivePages.check(address, 4);
    }
    UnsafeApi.putInt(null, address, value);
  }

  public static void putLong(long address, long value) {
    if (CHECKED) {
      LivePages.check(address, 8);
    }
    UnsafeApi.putLong(null, address, value);
  }

  public static void putFloat(long address, float value) {
    if (CHECKED) {
      LivePages.check(address, 4);
    }
    UnsafeApi.putFloat(null, address, value);
  }

  public static void putDouble(long address, double value) {
    if (CHECKED) {
      LivePages.check(address, 8);
    }
    UnsafeApi.putDouble(null, address, value);
  }

  /** Reads a signed integer of 1, 2, 4 or 8 bytes. With a constant width the choice is free. */
  public static long get(long address, int width) {
    return Width.of(width).get(address);
  }

  /** Writes the low 1, 2, 4 or 8 bytes of a value. With a constant width the choice is free. */
  public static void put(long address, int width, long value) {
    Width.of(width).put(address, value);
  }

  /**
   * Returns a loop's count, after checking that it is under 2<sup>26</sup>. The JIT then knows that
   * each offset in the loop fits an int, without which it uses no vector instructions on native
   * memory. It also needs the loop to store nothing there, as it cannot tell whether two addresses
   * overlap.
   */
  public static int vectorisable(int count) {
    return Objects.checkIndex(count, 1 << 26);
  }

  /** Copies bytes; the ranges may overlap. */
  public static void copy(long from, long to, long length) {
    if (CHECKED) {
      LivePages.check(from, length);
      LivePages.check(to, length);
    }
    UnsafeApi.copyMemory(from, to, length);
  }

  public static void copyFromArray(byte[] from, int offset, long to, int length) {
    Objects.checkFromIndexSize(offset, length, from.length);
    if (CHECKED) {
      LivePages.check(to, length);
    }
    UnsafeApi.copyMemory(from, BYTES_BASE + offset, null, to, length);
  }

  public static void copyToArray(long from, byte[] to, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, to.length);
    if (CHECKED) {
      LivePages.check(from, length);
    }
    UnsafeApi.copyMemory(null, from, to, BYTES_BASE + offset, length);
  }

  public static void fill(long address, long length, byte value) {
    if (CHECKED) {
      LivePages.check(address, length);
    }
    UnsafeApi.setMemory(address, length, value);
  }

  public static void zero(long address, long length) {
    fill(address, length, (byte) 0);
  }

  /** Returns a view for a library or channel. It must not outlive the page. */
  @SuppressWarnings("restricted")
  public static MemorySegment segment(long address, long length) {
    if (CHECKED) {
      LivePages.check(address, length);
    }
    return MemorySegment.ofAddress(address).reinterpret(length);
  }
}
