package dev.weir.tables.index;

/** Memory that a table's present version does not use, and that earlier ones may. */
public interface Garbage {
  /**
   * Frees what was made after a version, and returns whether that was all.
   *
   * @param version the newest that is still read, of those that came before this became garbage; or
   *     -1
   */
  boolean freeNewerThan(long version);

  /** Returns the garbage of something that a version made. */
  static Garbage of(long born, Runnable free) {
    return version -> {
      if (born > version) {
        free.run();
      }
      return born > version;
    };
  }
}
