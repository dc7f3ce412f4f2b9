package dev.weir.vectors.table;

import dev.weir.vectors.KernelTemplate;
import dev.weir.vectors.rows.KeyShape;
import java.lang.invoke.MethodHandles;

/**
 * The loops over a {@link KeyTable}'s slots, for one shape of key. Each writes 32-bit row numbers.
 */
interface KeyProber {

  /** A fast path for many keys at once. Only the keys that it misses are probed one by one. */
  enum Shortcut {
    NONE,
    /** Looks in each key's first slot. */
    HOME_SLOT,
    /** Gives a key the row of the key before it, if they are the same. */
    RUNS
  }

  KernelTemplate<KeyShape, KeyProber> TEMPLATE =
      new KernelTemplate<>(MethodHandles.lookup(), ProbeKernel.class, KeyProber.class);

  /**
   * Writes the row with each key, or 0.
   *
   * @param homesFirst whether to try every key's first slot before any second one
   */
  void find(KeyTable table, long keys, int stride, int count, boolean homesFirst, long into);

  /** Writes the row with each key, after adding one of zeros if none has it. Returns how many. */
  int findOrAdd(KeyTable table, long keys, int stride, int count, Shortcut shortcut, long into);

  /**
   * Enters rows of the table, and writes the first row with each one's key. Returns the repeats.
   */
  int link(KeyTable table, int first, int count, long into);

  /** Like {@link #link}, with atomic writes. */
  int linkConcurrently(KeyTable table, int first, int count, long into);
}
