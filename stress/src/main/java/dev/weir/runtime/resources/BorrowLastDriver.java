package dev.weir.runtime.resources;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.weir.core.Cancellation;
import dev.weir.core.Faults;
import dev.weir.memory.Quota;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/**
 * One query borrows the room for a second driver while another arrives, which never has to wait.
 */
@JCStressTest
@State
@Outcome(
    id = {"0, 1", "1, 1"},
    expect = ACCEPTABLE,
    desc = "Borrowed or not, each then has a share of one driver.")
public class BorrowLastDriver {
  private static final long DRIVER_BYTES = 100;

  /** Three quarters hold three drivers, and two queries one each. */
  private final Admission admission = new Admission(4 * DRIVER_BYTES, new Quota(0));

  private final Admission.Ticket first = enter();

  private Admission.Ticket enter() {
    return admission.enter(DRIVER_BYTES, false, 0, new Cancellation(Faults.NONE));
  }

  @Actor
  public void borrow(II_Result result) {
    result.r1 = first.tryBorrow() ? 1 : 0;
  }

  @Actor
  public void arrive() {
    var _ = enter();
  }

  @Arbiter
  public void look(II_Result result) {
    result.r2 = first.tryBorrow() ? -1 : first.fairDrivers();
  }
}
