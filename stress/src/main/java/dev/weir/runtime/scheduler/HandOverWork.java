package dev.weir.runtime.scheduler;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import java.util.Objects;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** A worker that is falling idle and one that rotates its task together take each item once. */
@JCStressTest
@State
@Outcome(
    id = {"1, 2", "2, 1"},
    expect = ACCEPTABLE,
    desc = "Each has one item.")
public class HandOverWork {
  private static final long FOREVER = Long.MAX_VALUE;

  private final ReadyQueue<Integer> queue = new ReadyQueue<>();

  @Actor
  public void rotate(II_Result result) {
    queue.add(new ReadyQueue.Group<>(), 1);
    result.r1 = queue.rotate(new ReadyQueue.Group<>(), 2);
  }

  /** A lost wake-up would hang here. */
  @Actor
  public void take(II_Result result) {
    result.r2 = Objects.requireNonNull(queue.take(0, FOREVER));
  }
}
