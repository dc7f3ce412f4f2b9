package dev.weir.memory;

/**
 * Reads and writes signed integers of one width.
 *
 * <p>The JIT will not inline a call that was rare when its caller was profiled, and a helper that
 * all kernels share has one profile for all widths. So the choice of width is made with no call in
 * any branch, and the one call that follows has a constant receiver in each kernel.
 */
enum Width {
  BYTE {
    @Override
    long get(long address) {
      return Raw.getByte(address);
    }

    @Override
    void put(long address, long value) {
      Raw.putByte(address, (byte) value);
    }
  },
  SHORT {
    @Override
    long get(long address) {
      return Raw.getShort(address);
    }

    @Override
    void put(long address, long value) {
      Raw.putShort(address, (short) value);
    }
  },
  INT {
    @Override
    long get(long address) {
      return Raw.getInt(address);
    }

    @Override
    void put(long address, long value) {
      Raw.putInt(address, (int) value);
    }
  },
  LONG {
    @Override
    long get(long address) {
      return Raw.getLong(address);
    }

    @Override
    void put(long address, long value) {
      Raw.putLong(address, value);
    }
  };

  /** Written to stay within 35 bytes of code, which the JIT inlines whatever the profile says. */
  static Width of(int bytes) {
    if (bytes == 8) {
      return LONG;
    }
    if (bytes == 4) {
      return INT;
    }
    return bytes == 2 ? SHORT : BYTE;
  }

  abstract long get(long address);

  abstract void put(long address, long value);
}
