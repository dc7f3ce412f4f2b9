package dev.weir.runtime.execution;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.weir.core.Cancellation;
import dev.weir.core.Faults;
import dev.weir.runtime.resources.Admission;
import dev.weir.stress.Shared;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** Two stages of a query that may have two drivers both try to borrow the second. */
@JCStressTest
@State
@Outcome(
    id = {"true, false", "false, true"},
    expect = ACCEPTABLE,
    desc = "One gets it.")
@Outcome(id = "false, false", expect = ACCEPTABLE, desc = "No worker was idle, so it was not fair.")
public class BorrowOneSlot {
  private final Admission.Ticket ticket =
      Shared.Running.RESOURCES.memory.admission.enter(1, true, 0, new Cancellation(Faults.NONE));
  private final DriverSlots slots =
      new DriverSlots(Shared.Running.RESOURCES, ticket, ticket.quota, 2);

  @Actor
  public void one(ZZ_Result result) {
    result.r1 = slots.tryBorrow();
  }

  @Actor
  public void other(ZZ_Result result) {
    result.r2 = slots.tryBorrow();
  }

  @Arbiter
  public void close(ZZ_Result result) {
    ticket.close();
  }
}
