package dev.weir.runtime.execution;

import dev.weir.core.Counter;
import dev.weir.operators.join.BroadcastRule;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.PlanNode;
import dev.weir.runtime.graph.ClusteredProbes;
import dev.weir.runtime.graph.Operators;
import dev.weir.runtime.profiling.QueryProfile;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Decides from measured sizes how a hash join runs: by skipping the probe side, by broadcasting
 * either side, or by shuffling both. An {@link Execution} carries that out, in one process or on a
 * cluster.
 */
public final class AdaptiveJoin {
  /** A side whose stages have run. */
  public record Measured(long rows, long bytes) {
    long tableBytes() {
      return BroadcastRule.size(rows, bytes);
    }
  }

  /**
   * One run of a join. The methods are called in this order, as far as the decision needs.
   *
   * @param <F> the join's rows, before they have run
   */
  public interface Execution<F> {
    /** Returns whether a side's table may be shared by all who probe it. */
    boolean mayBroadcast(boolean left);

    Measured holdBuild();

    /** Returns the result when no row of the probe side can be in it. */
    F withoutProbe();

    /**
     * Pushes down runtime filters and runs the probe side's earlier stages, before a hash table
     * takes its memory.
     */
    default void prepareProbe() {}

    /** Makes one table of the build side, or returns false if there is no memory for it. */
    boolean tryShareBuild();

    F probeSharedBuild();

    Measured holdProbe();

    boolean tryShareProbe();

    F probeSharedProbe();

    /** Returns which side a shuffled join takes for its tables. */
    boolean shuffleBuildsLeft();

    F shuffle();
  }

  private final QueryRun run;
  private final PlanNode node;
  private final Operation.Join plan;
  private final BroadcastRule rule;
  private final List<String> reasons = new ArrayList<>();

  /** Decides a join that runs in this process. */
  AdaptiveJoin(QueryRun run, PlanNode node, Operation.Join plan) {
    this(
        run,
        node,
        plan,
        ClusteredProbes.threshold(node, plan, run.query, run.settings, run.budget.cap()));
  }

  /** Takes the built size up to which the build side is broadcast unasked. */
  public AdaptiveJoin(QueryRun run, PlanNode node, Operation.Join plan, long buildThreshold) {
    this.run = run;
    this.node = node;
    this.plan = plan;
    rule =
        new BroadcastRule(
            Operators.wish(plan),
            plan.keys().isEmpty(),
            buildThreshold,
            run.settings,
            node.label());
  }

  public BroadcastRule rule() {
    return rule;
  }

  /** Notes a reason why the join is not as planned. */
  public void because(String reason) {
    reasons.add(reason);
  }

  public <F> F run(Execution<F> execution) {
    boolean left = plan.buildLeft();
    boolean allowed = execution.mayBroadcast(left);
    BroadcastClock clock = new BroadcastClock(run, rule.isPlanned() && allowed);
    Measured build = clock.time(execution::holdBuild);
    if (!Operators.spec(node, plan).needsProbe(left, build.rows(), run.settings)) {
      run.changed(node, "the build side has no key, so the other was not read");
      return execution.withoutProbe();
    }
    execution.prepareProbe();
    BroadcastRule.Verdict verdict =
        allowed
            ? rule.forBuild(build.rows(), build.bytes(), () -> clock.time(execution::tryShareBuild))
            : new BroadcastRule.Verdict(
                false,
                rule.expectsShuffle()
                    ? ""
                    : "a cluster cannot broadcast a side whose rows are kept or dropped by whether they match");
    if (verdict.broadcasts()) {
      broadcast(left, verdict, clock);
      return execution.probeSharedBuild();
    }
    Measured probe = execution.holdProbe();
    BroadcastRule.Verdict swap =
        rule.forProbe(
            build.tableBytes(),
            probe.tableBytes(),
            () -> execution.mayBroadcast(!left) && execution.tryShareProbe());
    if (swap.broadcasts()) {
      broadcast(!left, swap, clock);
      return execution.probeSharedProbe();
    }
    decided(Operation.Join.Strategy.SHUFFLE, execution.shuffleBuildsLeft(), verdict);
    return execution.shuffle();
  }

  private void broadcast(boolean left, BroadcastRule.Verdict verdict, BroadcastClock clock) {
    run.counters(node).add(Counter.BROADCAST_NANOS, clock.spentNanos());
    decided(Operation.Join.Strategy.BROADCAST, left, verdict);
  }

  private void decided(
      Operation.Join.Strategy strategy, boolean buildLeft, BroadcastRule.Verdict verdict) {
    because(verdict.reason());
    run.decided(node, new QueryProfile.JoinChoice(strategy, buildLeft));
    run.changed(
        node, reasons.stream().filter(text -> !text.isEmpty()).collect(Collectors.joining("; ")));
  }
}
