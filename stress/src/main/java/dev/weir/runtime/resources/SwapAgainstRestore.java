package dev.weir.runtime.resources;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.weir.core.Counters;
import dev.weir.memory.Budget;
import dev.weir.memory.Page;
import dev.weir.memory.Raw;
import dev.weir.stress.Shared;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJ_Result;

/** One thread spills a suspended query's page while the query resumes. */
@JCStressTest
@State
@Outcome(
    id = "42, 4096",
    expect = ACCEPTABLE,
    desc = "The page has its bytes, and is counted once.")
public class SwapAgainstRestore {
  private final Budget budget = Shared.Running.RESOURCES.newBudget("query", Long.MAX_VALUE);
  private final Page page = budget.reservation("table").allocate(4096);
  private final Swap swap = new Swap(budget, Shared.Running.RESOURCES, new Counters());

  public SwapAgainstRestore() {
    Raw.putLong(page.address(), 42);
  }

  @Actor
  public void spill() {
    swap.spill(Long.MAX_VALUE);
  }

  @Actor
  public void resume(JJ_Result result) {
    swap.restore();
    result.r1 = Raw.getLong(page.address());
  }

  @Arbiter
  public void count(JJ_Result result) {
    result.r2 = budget.usedBytes();
    swap.close();
    budget.close();
  }
}
