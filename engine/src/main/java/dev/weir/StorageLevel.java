package dev.weir;

/**
 * Spark's ways to keep rows. Weir has one, which is in memory while there is room and else on disk.
 */
@SuppressWarnings("IdentifierName")
public final class StorageLevel {
  private static final StorageLevel ONLY = new StorageLevel();

  private StorageLevel() {}

  /** Returns the one level. */
  public static StorageLevel MEMORY_ONLY() {
    return ONLY;
  }

  /** Returns the one level. */
  public static StorageLevel MEMORY_ONLY_SER() {
    return ONLY;
  }

  /** Returns the one level. */
  public static StorageLevel MEMORY_AND_DISK() {
    return ONLY;
  }

  /** Returns the one level. */
  public static StorageLevel MEMORY_AND_DISK_SER() {
    return ONLY;
  }

  /** Returns the one level. */
  public static StorageLevel DISK_ONLY() {
    return ONLY;
  }

  /** Returns the one level. */
  public static StorageLevel OFF_HEAP() {
    return ONLY;
  }
}
