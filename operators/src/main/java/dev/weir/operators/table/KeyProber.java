package dev.weir.operators.table;

import dev.weir.vectors.KernelTemplate;
import dev.weir.vectors.rows.KeyShape;
import java.lang.invoke.MethodHandles;

/**
 * The loops over a {@link KeyTable}'s slots, for one shape of key and row. Each takes, as 32-bit
 * integers, the slot at which each key starts, and writes a row number for each.
 */
interface KeyProber {
  record Shape(KeyShape key, int rowWidth) {}

  KernelTemplate<Shape, KeyProber> TEMPLATE =
      new KernelTemplate<>(MethodHandles.lookup(), ProbeKernel.class, KeyProber.class);

  /** Writes the row with each key, or 0. */
  void find(KeyTable table, long keys, int stride, int count, Lookup lookup);

  /** Writes the row with each key, after adding one of zeros if none has it. Returns how many. */
  int findOrAdd(KeyTable table, long keys, int stride, int count, Lookup lookup);

  /**
   * Enters rows of the table, and writes the first row with each one's key. Returns the repeats.
   */
  int link(KeyTable table, int first, int count, Lookup lookup);
}
