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

  final QueryProfile profile;
  final MemoryTrace memory;

  /** Whether lanes record their tasks and times. */
  final boolean timed;

  final Quota quota;
  final HashSeed seed;
  private final PageStores stores;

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
      QueryProfile profile) {
    this.query = query;
    this.settings = settings;
    this.footprint = footprint;
    this.budget = budget;
    this.quota = quota;
    this.scheduler = scheduler;
    this.seed = settings.get(Settings.CONSTANT_HASH) ? HashSeed.CONSTANT : seed;
    this.cancellation = cancellation;
    this.profile = profile;
    memory = profile.begin(budget);
    timed = settings.get(Settings.PROFILE);
    boolean files = settings.get(Settings.SHUFFLE_MODE).equals("files");
    stores =
        new PageStores(
            budget, directory, files ? PageStores.Mode.ALWAYS : PageStores.Mode.WHEN_NEEDED);
    profile.counters.put(Stage.RESULT, resultCounters);
  }

  static String name(PlanNode node) {
    return node.operation().getClass().getSimpleName() + " #" + node.id();
  }

  Counters counters(PlanNode node) {
    return profile.counters.computeIfAbsent(node.id(), _ -> new Counters());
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
        query.parameters(),
        () -> newWorkspace(name),
        work -> StageRun.run(this, node, work));
  }

  void decided(PlanNode join, QueryProfile.JoinChoice choice) {
    profile.choices.put(join.id(), choice);
  }

  /** Notes why a node did not run as planned, unless the reason is empty. */
  void changed(PlanNode node, String reason) {
    if (!reason.isEmpty()) {
      profile.changes.put(node.id(), reason);
    }
  }

  /** Ends the query as a success, unless it was cancelled first. */
  QueryProfile complete() {
    if (!cancellation.complete()) {
      cancellation.check();
    }
    profile.end();
    return profile;
  }

  @Override
  public void close() {
    try (quota;
        budget) {
      stores.close();
    }
  }
}
