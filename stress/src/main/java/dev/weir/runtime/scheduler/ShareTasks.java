package dev.weir.runtime.scheduler;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.weir.core.Cancellation;
import dev.weir.core.Faults;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** Two callers share one helper. Each sees what all its tasks wrote, once each. */
@JCStressTest
@State
@Outcome(id = "111, 111", expect = ACCEPTABLE, desc = "Every task ran once.")
public class ShareTasks {
  private static final Scheduler SCHEDULER = new Scheduler(2, 1, () -> {});

  private final SharedWorkers workers = new SharedWorkers(SCHEDULER, 2);

  private int runThree() {
    int[] runs = new int[3];
    workers.forEach(runs.length, new Cancellation(Faults.NONE), task -> runs[task]++);
    return 100 * runs[0] + 10 * runs[1] + runs[2];
  }

  @Actor
  public void one(II_Result result) {
    result.r1 = runThree();
  }

  @Actor
  public void other(II_Result result) {
    result.r2 = runThree();
  }
}
