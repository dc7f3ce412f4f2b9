package dev.weir.runtime.execution;

import dev.weir.runtime.resources.Admission;
import dev.weir.runtime.resources.Swap;
import org.jspecify.annotations.Nullable;

/**
 * Sets aside a query that waits for its consumer: it gives up its place among the running queries,
 * and all its memory may spill. For the query's thread, while none of its drivers runs.
 */
final class Suspension {
  private final QueryRun run;
  private final Admission.@Nullable Ticket ticket;
  private @Nullable Swap swap;

  Suspension(QueryRun run, Admission.@Nullable Ticket ticket) {
    this.run = run;
    this.ticket = ticket;
  }

  /** Does nothing on a system that cannot take a page's memory and leave its address. */
  void begin() {
    if (ticket != null && run.resources.memory.pool.canEvict()) {
      swap = new Swap(run.budget, run.resources, run.resultCounters);
      ticket.suspend();
    }
  }

  /** Ends it, and waits for a place and brings back the memory if the query is to go on. */
  void end(boolean goesOn) {
    try (Swap ended = swap) {
      swap = null;
      if (ended != null && ticket != null && goesOn) {
        ticket.resume(run.cancellation);
        ended.restore();
      }
    }
  }
}
