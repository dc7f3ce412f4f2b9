package dev.weir.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.weir.core.Counters;
import dev.weir.memory.Budget;
import dev.weir.memory.Raw;
import dev.weir.shuffle.PageRoom;
import dev.weir.shuffle.SharedPages;
import dev.weir.shuffle.files.SharedFiles;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJJ_Result;
import org.openjdk.jcstress.infra.results.JJ_Result;

/**
 * Races between small tables that share pages and spill files. Any outcome that is not listed
 * fails.
 */
public final class SharingRaces {
  private SharingRaces() {}

  @JCStressTest
  @State
  @Outcome(
      id = "1, 2, 0",
      expect = ACCEPTABLE,
      desc = "Each has a slot of its own, and the page goes with the last.")
  public static class TakeSlotsWhileOneIsFreed {
    private final Budget budget = Shared.POOL.budget("engine");
    private final SharedPages pages = new SharedPages(budget.reservation("tables"));
    private final PageRoom earlier = pages.allocate(8);

    private long keep(long value) {
      PageRoom slot = pages.allocate(8);
      Raw.putLong(slot.address(), value);
      // This takes the monitor, so that the value is read from memory again.
      pages.allocate(8).free().run();
      long kept = Raw.getLong(slot.address());
      slot.free().run();
      return kept;
    }

    @Actor
    public void first(JJJ_Result result) {
      earlier.free().run();
      result.r1 = keep(1);
    }

    @Actor
    public void second(JJJ_Result result) {
      result.r2 = keep(2);
    }

    @Arbiter
    public void count(JJJ_Result result) {
      result.r3 = budget.usedBytes();
      budget.close();
    }
  }

  @JCStressTest
  @State
  @Outcome(
      id = "1, 2",
      expect = ACCEPTABLE,
      desc = "Each reads its own frame, while the other's is written, freed and cut off.")
  public static class WriteFramesToOneFile {
    private final Budget budget = Shared.POOL.budget("tables");
    private final long one = Shared.row(1, Shared.workspace(budget));
    private final long two = Shared.row(2, Shared.workspace(budget));

    private static long spillAndRead(long row) {
      SharedFiles.Slot frame = Shared.DIRECTORY.shared().write(row, 8, new Counters());
      frame.read(row + 8, 8);
      frame.free();
      return Raw.getLong(row + 8);
    }

    @Actor
    public void first(JJ_Result result) {
      result.r1 = spillAndRead(one);
    }

    @Actor
    public void second(JJ_Result result) {
      result.r2 = spillAndRead(two);
    }

    @Arbiter
    public void close() {
      budget.close();
    }
  }
}
