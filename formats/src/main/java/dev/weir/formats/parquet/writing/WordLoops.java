package dev.weir.formats.parquet.writing;

import dev.weir.vectors.KernelTemplate;
import java.lang.invoke.MethodHandles;

/** The writer's loops over integers, or floats taken as their bits, of one width up to 8 bytes. */
interface WordLoops {
  KernelTemplate<Shape, WordLoops> TEMPLATE =
      new KernelTemplate<>(MethodHandles.lookup(), WordKernel.class, WordLoops.class);

  record Shape(int width) {}

  static WordLoops of(int width) {
    return TEMPLATE.get(new Shape(width));
  }

  /** Writes the codes of values, adding new ones to a dictionary that has room for them all. */
  void encode(ValueDictionary dictionary, long values, int count, long codes);

  /** Widens the bounds at two addresses to take in some values. */
  void bound(long values, int count, long least, long greatest);

  /** Returns how many values from the first on are equal, up to some number. */
  int run(long values, int most);

  /** Packs values of up to 32 bits from the lowest bit up, and may write 8 bytes past them. */
  void pack(long values, int count, int bits, long to);
}
