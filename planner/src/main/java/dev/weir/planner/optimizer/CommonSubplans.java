package dev.weir.planner.optimizer;

import dev.weir.core.Planning;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.planner.estimation.Estimates;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.LogicalPlan.Aggregate;
import dev.weir.planner.logical.LogicalPlan.Shared;
import dev.weir.planner.logical.LogicalPlan.SharedScan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Rewrite;
import dev.weir.planner.optimizer.aggregation.EagerAggregation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Computes once what a query spells out more than once: an aggregation, the rows that one reads, or
 * anything made of its groups. Aggregations of the same rows by the same keys become one, with the
 * calls of all.
 *
 * <p>A subplan must keep few of the rows that it reads, or holding them would cost more than it
 * saves. The bare side of a join is left alone, so that runtime filters can still reach its scans.
 */
final class CommonSubplans {
  private static final int LEAST_REDUCTION = 8;

  private final ColumnIds ids;
  private final UnaryOperator<LogicalPlan> optimizer;
  private final Estimates estimates;

  /** The subplans that may be worth sharing, by a hash that is the same for copies. */
  private final Map<Integer, List<Candidate>> candidates = new HashMap<>();

  private final IdentityHashMap<LogicalPlan, Copies> copies = new IdentityHashMap<>();

  /**
   * What is known of a subplan. One that is not {@code repeatable} may not stand for a copy of
   * itself.
   */
  private record Outline(int hash, boolean repeatable, boolean groups, double scannedRows) {}

  private record Candidate(LogicalPlan plan, double scannedRows) {}

  /** Subplans that give the same rows. */
  private static final class Copies {
    final LogicalPlan form;
    final List<LogicalPlan> all = new ArrayList<>();

    /** Those that are not within a later copy of something larger, which will never run. */
    final List<LogicalPlan> live = new ArrayList<>();

    final Map<Aggregation, ColumnRef> results = new LinkedHashMap<>();
    @Nullable Shared shared;

    Copies(LogicalPlan form) {
      this.form = form;
    }
  }

  private CommonSubplans(ColumnIds ids, Estimates estimates, UnaryOperator<LogicalPlan> optimizer) {
    this.estimates = estimates;
    this.ids = ids;
    this.optimizer = optimizer;
  }

  /** Takes the rules that have yet to run, which do not look into a subplan once it is shared. */
  static LogicalPlan share(
      LogicalPlan plan, ColumnIds ids, Estimates estimates, UnaryOperator<LogicalPlan> optimizer) {
    CommonSubplans rule = new CommonSubplans(ids, estimates, optimizer);
    var _ = rule.survey(plan, false);
    rule.candidates.values().stream().filter(alike -> alike.size() > 1).forEach(rule::compare);
    if (rule.copies.isEmpty()) {
      return plan;
    }
    rule.findLive(plan);
    return rule.rewrite(plan);
  }

  private Outline survey(LogicalPlan plan, boolean aggregated) {
    Planning.step();
    boolean groups = plan instanceof Aggregate;
    boolean feeds = groups || (aggregated && plan instanceof LogicalPlan.Extend);
    int hash =
        plan instanceof LogicalPlan.Scan scan
            ? System.identityHashCode(scan.table())
            : plan.getClass().hashCode();
    double scanned = plan instanceof LogicalPlan.Leaf ? estimates.of(plan).rows() : 0;
    boolean repeatable =
        !(plan instanceof LogicalPlan.MapPartitions || plan instanceof LogicalPlan.Hint);
    for (LogicalPlan input : plan.inputs()) {
      Outline below = survey(input, feeds);
      hash = 31 * hash + below.hash();
      repeatable &= below.repeatable();
      groups |= below.groups();
      scanned += below.scannedRows();
    }
    if (!(plan instanceof LogicalPlan.Leaf)) {
      for (Expression value : Plans.expressions(plan)) {
        // A prepared query's plan is left whole, so that it can keep its joins' tables.
        repeatable &= !Expressions.isVolatile(value) && !Expressions.hasParameter(value);
        hash = plan instanceof Aggregate ? hash : 31 * hash + hashOf(value);
      }
    }
    boolean reduces =
        groups
            || (aggregated
                && !(plan instanceof LogicalPlan.Extend || plan instanceof LogicalPlan.Leaf));
    if (repeatable && reduces && scanned >= EagerAggregation.LEAST_ROWS) {
      candidates.computeIfAbsent(hash, _ -> new ArrayList<>()).add(new Candidate(plan, scanned));
    }
    return new Outline(hash, repeatable, groups, scanned);
  }

  private static int hashOf(Expression value) {
    int hash =
        value instanceof Literal literal && !(literal.value() instanceof byte[])
            ? Objects.hashCode(literal.value())
            : 0;
    if (value instanceof Call call) {
      for (Expression argument : call.arguments()) {
        hash = 31 * hash + hashOf(argument) + 1;
      }
    }
    return hash;
  }

  private void compare(List<Candidate> alike) {
    List<Copies> found = new ArrayList<>();
    for (Candidate candidate : alike) {
      LogicalPlan plan = candidate.plan();
      if (candidate.scannedRows() >= LEAST_REDUCTION * estimates.of(plan).rows()) {
        LogicalPlan form = form(plan);
        Copies same =
            found.stream()
                .filter(each -> each.form.equals(form))
                .findFirst()
                .orElseGet(() -> new Copies(form));
        if (same.all.isEmpty()) {
          found.add(same);
        }
        same.all.add(plan);
      }
    }
    found.stream()
        .filter(same -> same.all.size() > 1)
        .forEach(same -> same.all.forEach(plan -> copies.put(plan, same)));
  }

  /**
   * Returns whether a plan is an aggregation whose calls can be made beside others', since
   * computing their arguments raises no error.
   */
  private static boolean merges(LogicalPlan plan) {
    return plan instanceof Aggregate aggregate
        && aggregate.calls().stream()
            .allMatch(call ->
                !call.distinct() && call.arguments().stream().allMatch(Expressions::isHarmless));
  }

  /**
   * Returns a plan with its columns nameless and numbered as they come, so that copies of it are
   * equal.
   */
  private static LogicalPlan form(LogicalPlan plan) {
    Map<Integer, Integer> numbers = new HashMap<>();
    return Plans.mapAll(
        plan instanceof Aggregate aggregate && merges(plan)
            ? new Aggregate(aggregate.input(), aggregate.keys(), List.of(), List.of())
            : plan,
        Rewrite.ofColumns(column ->
            new ColumnRef(
                numbers.computeIfAbsent(column.index(), _ -> numbers.size()),
                "",
                column.type(),
                column.nullable())));
  }

  private void findLive(LogicalPlan plan) {
    Planning.step();
    Copies same = copies.get(plan);
    if (same != null) {
      same.live.add(plan);
    }
    if (same == null || same.live.size() == 1) {
      plan.inputs().forEach(this::findLive);
    }
  }

  private LogicalPlan rewrite(LogicalPlan plan) {
    Copies same = copies.get(plan);
    if (same == null || same.live.size() == 1) {
      return Plans.mapInputs(plan, this::rewrite);
    }
    LogicalPlan first = same.live.getFirst();
    if (same.shared == null) {
      LogicalPlan whole =
          Plans.mapInputs(merges(first) ? merged((Aggregate) first, same) : first, this::rewrite);
      same.shared =
          new Shared(
              optimizer.apply(whole), Plans.columns(merges(first) ? whole : first), new Object());
    }
    if (!merges(first)) {
      return new SharedScan(same.shared, Plans.columns(plan));
    }
    Aggregate own = (Aggregate) plan;
    List<ColumnRef> results = same.results.values().stream().map(ids::columnFor).toList();
    Rewrite renaming = Rewrite.replacing(List.copyOf(same.results.values()), results);
    List<Expression> picked =
        callsOver(first, own).stream()
            .map(call -> renaming.apply(Objects.requireNonNull(same.results.get(call))))
            .toList();
    return new LogicalPlan.Extend(
        new SharedScan(same.shared, Plans.joined(own.keys(), results)), own.results(), picked);
  }

  private Aggregate merged(Aggregate first, Copies same) {
    for (LogicalPlan copy : same.live) {
      Aggregate own = (Aggregate) copy;
      List<Aggregation> calls = callsOver(first, own);
      for (int at = 0; at < calls.size(); at++) {
        same.results.putIfAbsent(calls.get(at), own.results().get(at));
      }
    }
    return new Aggregate(
        first.input(),
        first.keys(),
        List.copyOf(same.results.values()),
        List.copyOf(same.results.keySet()));
  }

  /** Returns an aggregation's calls as they would read the input of its copy. */
  private static List<Aggregation> callsOver(LogicalPlan copy, Aggregate own) {
    Rewrite renaming =
        Rewrite.replacing(Plans.columns(own.input()), Plans.columns(copy.inputs().getFirst()));
    return own.calls().stream()
        .map(call -> call.withArguments(renaming.all(call.arguments())))
        .toList();
  }
}
