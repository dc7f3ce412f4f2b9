package dev.weir.core;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import org.jspecify.annotations.Nullable;

/**
 * Counts the Java heap that a query's input makes it use: its plan, constants, patterns and long
 * text. The figures are estimates, taken before the objects are made, and small ones are left out.
 * All the queries of a JVM together get half of its heap. Thread-safe.
 */
public final class HeapAccount implements AutoCloseable {
  /** The size that the JVM's heap may reach. */
  public static final long HEAP = Runtime.getRuntime().maxMemory();

  private static final long LIMIT = HEAP / 2;

  /** What all queries hold. */
  static final HeapAccount PROCESS = new HeapAccount(null);

  private final @Nullable HeapAccount parent;
  private long held;

  /** Makes an account whose bytes count in another too, until it is closed. */
  HeapAccount(@Nullable HeapAccount parent) {
    this.parent = parent;
  }

  /** Opens an account that counts with those of all queries. The caller must close it. */
  public static HeapAccount open() {
    return new HeapAccount(PROCESS);
  }

  /**
   * Counts some more bytes, or throws {@code OUT_OF_MEMORY} and changes nothing.
   *
   * @param use what they are for, as the subject of a sentence
   */
  public synchronized void take(long bytes, String use) {
    if (parent != null) {
      parent.take(bytes, use);
    } else if (bytes > LIMIT - held) {
      throw new WeirException(
          ErrorCode.OUT_OF_MEMORY,
          "%s needs %s of Java heap. Queries may use half of the heap, which is %s, and hold %s. Run fewer at once, or raise -Xmx."
              .formatted(use, Sizes.format(bytes), Sizes.format(LIMIT), Sizes.format(held)));
    }
    held += bytes;
  }

  public synchronized long held() {
    return held;
  }

  public synchronized void giveBack(long bytes) {
    long returned = Math.min(bytes, held);
    held -= returned;
    if (parent != null && returned > 0) {
      parent.giveBack(returned);
    }
  }

  /** Gives back all that it holds. */
  @Override
  public void close() {
    giveBack(Long.MAX_VALUE);
  }
}
