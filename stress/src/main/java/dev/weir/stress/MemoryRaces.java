package dev.weir.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.weir.core.Cancellation;
import dev.weir.core.Faults;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Budget;
import dev.weir.memory.Page;
import dev.weir.memory.Quota;
import dev.weir.memory.Raw;
import dev.weir.memory.Reservation;
import dev.weir.operators.DriverGrants;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJ_Result;
import org.openjdk.jcstress.infra.results.J_Result;
import org.openjdk.jcstress.infra.results.LLL_Result;
import org.openjdk.jcstress.infra.results.ZZZ_Result;

/** Races in the pool, and over how a query ends. Any outcome that is not listed fails. */
public final class MemoryRaces {
  private MemoryRaces() {}

  @JCStressTest
  @State
  @Outcome(id = "8192, 0", expect = ACCEPTABLE, desc = "The new page is counted and then freed.")
  public static class ReserveAgainstRelease {
    private final Budget budget = Shared.POOL.budget("query");
    private final Reservation holder = budget.reservation("holder");
    private final Page old = holder.allocate(4096);

    @Actor
    public void reserve() {
      holder.allocate(8192);
    }

    @Actor
    public void release() {
      old.close();
    }

    @Arbiter
    public void count(JJ_Result result) {
      result.r1 = budget.usedBytes();
      budget.close();
      result.r2 = budget.usedBytes();
    }
  }

  @JCStressTest
  @State
  @Outcome(id = "1, 2", expect = ACCEPTABLE, desc = "No page has two owners at once.")
  public static class PageReuse {
    private final Budget budget = Shared.POOL.budget("query");
    private final Reservation first = budget.reservation("first");
    private final Reservation second = budget.reservation("second");
    private long firstAddress;
    private long secondAddress;

    private static long freeAndTakeAgain(Reservation holder, long mark) {
      holder.allocate(4096).close();
      long address = holder.allocate(4096).address();
      Raw.putLong(address, mark);
      return address;
    }

    @Actor
    public void one() {
      firstAddress = freeAndTakeAgain(first, 1);
    }

    @Actor
    public void other() {
      secondAddress = freeAndTakeAgain(second, 2);
    }

    @Arbiter
    public void read(JJ_Result result) {
      result.r1 = Raw.getLong(firstAddress);
      result.r2 = Raw.getLong(secondAddress);
      budget.close();
    }
  }

  @JCStressTest
  @State
  @Outcome(
      id = {"true, false, 8192", "false, true, 8192"},
      expect = ACCEPTABLE,
      desc = "One gets the last room.")
  public static class LastRoom {
    private final Budget budget = Shared.POOL.budget("query", 8192);
    private final Reservation holder = budget.reservation("holder");

    private boolean tryAllocate() {
      try {
        holder.allocate(8192);
        return true;
      } catch (WeirException _) {
        return false;
      }
    }

    @Actor
    public void one(LLL_Result result) {
      result.r1 = tryAllocate();
    }

    @Actor
    public void other(LLL_Result result) {
      result.r2 = tryAllocate();
    }

    @Arbiter
    public void count(LLL_Result result) {
      result.r3 = budget.peakBytes();
      budget.close();
    }
  }

  @JCStressTest
  @State
  @Outcome(id = "0", expect = ACCEPTABLE, desc = "The page is freed with the budget, or refused.")
  public static class AllocateAgainstClose {
    private final Budget budget = Shared.POOL.budget("query");

    @Actor
    public void allocate() {
      try {
        budget.reservation("holder").allocate(4096);
      } catch (WeirException _) {
        // The budget was closed first.
      }
    }

    @Actor
    public void close() {
      budget.close();
    }

    @Arbiter
    public void count(J_Result result) {
      result.r1 = budget.usedBytes();
    }
  }

  @JCStressTest
  @State
  @Outcome(
      id = "1000",
      expect = ACCEPTABLE,
      desc = "All that the drivers and the grant took is given back.")
  public static class GrantAgainstDriver {
    private final Quota quota = new Quota(1000);
    private final DriverGrants grants = new DriverGrants(quota, 2, () -> 2);
    private long each;
    private boolean added;

    @Actor
    public void grant() {
      each = grants.open(100);
    }

    @Actor
    public void addDriver() {
      added = grants.tryAddDriver();
    }

    @Arbiter
    public void count(J_Result result) {
      boolean counted = added && quota.taken() == 2 * each;
      grants.removeDriver();
      grants.close(each);
      result.r1 = counted ? quota.available() : -1;
    }
  }

  @JCStressTest
  @State
  @Outcome(id = "true, false, true", expect = ACCEPTABLE, desc = "Cancelled.")
  @Outcome(id = "false, true, false", expect = ACCEPTABLE, desc = "Completed.")
  public static class CancelAgainstComplete {
    private final WeirException reason = new WeirException(ErrorCode.CANCELLED, "Cancelled.");

    private final Cancellation cancellation = new Cancellation(Faults.NONE);

    @Actor
    public void cancel(ZZZ_Result result) {
      result.r1 = cancellation.cancel(reason);
    }

    @Actor
    public void complete(ZZZ_Result result) {
      result.r2 = cancellation.complete();
    }

    @Arbiter
    public void look(ZZZ_Result result) {
      result.r3 = cancellation.isCancelled();
    }
  }
}
