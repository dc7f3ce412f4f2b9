package dev.weir.runtime;

import dev.weir.core.Cancellation;
import dev.weir.core.Counters;
import dev.weir.core.Settings;
import dev.weir.memory.Budget;
import dev.weir.memory.Quota;
import dev.weir.operators.OperatorContext;
import dev.weir.planner.physical.PlanNode;
import dev.weir.planner.physical.Query;
import dev.weir.shuffle.PageStores;
import dev.weir.shuffle.files.SpillDirectory;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.hash.HashSeed;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One attempt at a query: its memory, files and counters. Closing it, once no lane is running,
 * frees all that its operators still hold.
 */
final class QueryRun implements AutoCloseable {
  final Query query;
  final Settings settings;
  final Footprint footprint;
  final Budget budget;
  final Scheduler scheduler;
  final Cancellation cancellation;

  /** What keeping the result counts. */
  final Counters resultCounters = new Counters();

  private final Quota quota;
  private final PageStores stores;
  private final HashSeed seed;
  private final int retries;
  private final long start = System.nanoTime();
  private final Map<Integer, Counters> counters = new HashMap<>();
  private final Map<Integer, QueryProfile.JoinChoice> choices = new HashMap<>();
  private final Map<Integer, String> changes = new HashMap<>();

  QueryRun(
      Query query,
      Settings settings,
      Footprint footprint,
      Budget budget,
      Quota quota,
      SpillDirectory directory,
      Scheduler scheduler,
      HashSeed seed,
      Cancellation cancellation,
      int retries) {
    this.query = query;
    this.settings = settings;
    this.footprint = footprint;
    this.budget = budget;
    this.quota = quota;
    this.scheduler = scheduler;
    this.seed = settings.get(Settings.CONSTANT_HASH) ? HashSeed.CONSTANT : seed;
    this.cancellation = cancellation;
    this.retries = retries;
    boolean files = settings.get(Settings.SHUFFLE_MODE).equals("files");
    stores =
        new PageStores(
            budget, directory, files ? PageStores.Mode.ALWAYS : PageStores.Mode.WHEN_NEEDED);
    counters.put(Stage.RESULT, resultCounters);
  }

  String name(PlanNode node) {
    return node.operation().getClass().getSimpleName() + " #" + node.id();
  }

  Counters counters(PlanNode node) {
    return counters.computeIfAbsent(node.id(), _ -> new Counters());
  }

  Workspace newWorkspace(String name) {
    return new Workspace(
        budget.reservation(name), footprint.batchRows(), settings.maxValueBytes(), cancellation);
  }

  OperatorContext context(PlanNode node) {
    String name = name(node);
    return new OperatorContext(
        name,
        settings,
        footprint.lanes(),
        budget,
        quota,
        stores,
        counters(node),
        seed.derive(node.id()),
        List.of(),
        () -> newWorkspace(name),
        work -> StageRun.run(this, name, work));
  }

  void decided(PlanNode join, QueryProfile.JoinChoice choice) {
    choices.put(join.id(), choice);
  }

  /** Notes why a node did not run as planned, unless the reason is empty. */
  void changed(PlanNode node, String reason) {
    if (!reason.isEmpty()) {
      changes.put(node.id(), reason);
    }
  }

  /** Ends the query as a success, unless it was cancelled first. */
  QueryProfile complete() {
    if (!cancellation.complete()) {
      cancellation.check();
    }
    Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
    return new QueryProfile(
        query.root(), counters, choices, changes, elapsed, budget.peakBytes(), retries);
  }

  @Override
  public void close() {
    try (quota;
        budget) {
      stores.close();
    }
  }
}
