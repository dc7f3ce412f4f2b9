package dev.weir.runtime;

import dev.weir.core.Counter;
import dev.weir.core.Counters;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.PlanNode;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** What happened when a query ran. */
public final class QueryProfile {
  /** How a join ran. */
  record JoinChoice(Operation.Join.Strategy strategy, boolean buildLeft) {}

  private final PlanNode root;
  private final Map<Integer, Counters> counters;
  private final Map<Integer, JoinChoice> choices;
  private final Map<Integer, String> changes;
  private final Duration elapsed;
  private final long peakBytes;
  private final int retries;

  QueryProfile(
      PlanNode root,
      Map<Integer, Counters> counters,
      Map<Integer, JoinChoice> choices,
      Map<Integer, String> changes,
      Duration elapsed,
      long peakBytes,
      int retries) {
    this.changes = changes;
    this.root = root;
    this.counters = counters;
    this.choices = choices;
    this.elapsed = elapsed;
    this.peakBytes = peakBytes;
    this.retries = retries;
  }

  /** Returns the plan as it ran, with each operator's counts. */
  public String plan() {
    return PlanText.of(root, this);
  }

  /** Returns the time from admission to the last row. */
  public Duration elapsed() {
    return elapsed;
  }

  /** Returns the most native memory that the query's operators held at once. */
  public long peakBytes() {
    return peakBytes;
  }

  /** Returns how often the query started again because a shuffle file was lost. */
  public int retries() {
    return retries;
  }

  /** Returns a count summed over all operators. */
  public long total(Counter counter) {
    return counters.values().stream().mapToLong(counts -> counts.get(counter)).sum();
  }

  long count(PlanNode node, Counter counter) {
    Counters counts = counters.get(node.id());
    return counts == null ? 0 : counts.get(counter);
  }

  /** Returns why a node did not run as planned, if it did not. */
  Optional<String> change(PlanNode node) {
    return Optional.ofNullable(changes.get(node.id()));
  }

  Optional<JoinChoice> choice(PlanNode join) {
    return Optional.ofNullable(choices.get(join.id()));
  }
}
