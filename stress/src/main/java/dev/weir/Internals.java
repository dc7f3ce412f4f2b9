package dev.weir;

import dev.weir.core.Faults;
import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Budget;
import dev.weir.memory.Reservation;

/** Opens engines whose steps can be failed, and looks at what they hold. */
public final class Internals {
  private Internals() {}

  public static Weir open(Weir.Builder builder, Faults faults) {
    return builder.faults(faults).open();
  }

  public static long usedBytes(Weir weir) {
    return weir.engine().resources().usedBytes();
  }

  public static long bytesOnDisk(Weir weir) {
    return weir.engine().resources().bytesOnDisk();
  }

  /** Has all that can spill do so, and returns the bytes that are left in use. */
  public static long spillEverything(Weir weir) {
    try (Budget budget = weir.engine().resources().newBudget("A test", Long.MAX_VALUE)) {
      Reservation pages = budget.reservation("A test");
      while (true) {
        pages.allocate(Sizes.MIB / 4);
      }
    } catch (WeirException e) {
      if (e.code() != ErrorCode.OUT_OF_MEMORY) {
        throw e;
      }
    }
    return usedBytes(weir);
  }
}
