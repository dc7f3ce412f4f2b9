package dev.weir.memory;

/** Where a pool gets blocks and gives them back. Thread-safe. */
sealed interface SystemMemory permits MallocMemory, LinuxMemory {
  static SystemMemory forThisSystem() {
    return System.getProperty("os.name").equals("Linux") ? new LinuxMemory() : new MallocMemory();
  }

  /** Returns an aligned block, or 0 if the system has none. */
  long acquire(long size);

  /** Gives a block back, so that it no longer counts as resident. */
  void release(long address, long size);

  /**
   * Makes a block that is in use non-resident, losing its contents, or returns false if it cannot.
   */
  default boolean empty(long address, long size) {
    return false;
  }

  /** Gives back whatever is left once every block is released. */
  void close();
}
