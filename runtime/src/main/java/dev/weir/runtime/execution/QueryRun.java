package dev.weir.runtime.execution;

import dev.weir.core.Cancellation;
import dev.weir.core.Counters;
import dev.weir.core.Settings;
import dev.weir.memory.Budget;
import dev.weir.memory.Quota;
import dev.weir.operators.OperatorContext;
import dev.weir.planner.physical.PlanNode;
import dev.weir.planner.physical.Query;
import dev.weir.runtime.graph.Footprint;
import dev.weir.runtime.graph.PipelineGraph;
import dev.weir.runtime.profiling.MemoryTrace;
import dev.weir.runtime.profiling.PartitionCounter;
import dev.weir.runtime.profiling.QueryProfile;
import dev.weir.runtime.resources.Admission;
import dev.weir.runtime.resources.Resources;
import dev.weir.runtime.scheduler.Consumption;
import dev.weir.runtime.scheduler.Scheduler;
import dev.weir.shuffle.PageStores;
import dev.weir.tables.memory.RowStore;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.hash.HashSeed;
import dev.weir.vectors.stream.BatchSource;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a query: its memory, files and counters. Closing it stops any driver that is left,
 * and frees all that its operators still hold.
 */
public final class QueryRun implements AutoCloseable {
  public final Resources resources;
  public final Query query;
  public final PipelineGraph graph;
  public final Settings settings;
  final Footprint footprint;
  public final Budget budget;
  final Scheduler.Share share;
  final DriverSlots slots;
  final Suspension suspension;

  /** Whether it is expected to end soon. */
  final boolean isSmall;

  final Drains drains = new Drains(this);

  /** Which part of its query it is. Set before any stage runs. */
  public TaskScope scope = TaskScope.WHOLE;

  /** Whoever takes its rows as they come, if anyone does. */
  public @Nullable Consumption consumer;

  public final Cancellation cancellation;

  /** The counters that are charged for storing the result. */
  public final Counters resultCounters = new Counters();

  public final QueryProfile profile;
  public final MemoryTrace memory;

  /** Whether drivers record their tasks and times. */
  final boolean timed;

  public final Quota quota;
  public final HashSeed seed;
  private final PageStores stores;

  /** Takes the query's place among those that run, or none if it is a cluster's task. */
  public QueryRun(
      Resources resources,
      Query query,
      Settings settings,
      Footprint footprint,
      Budget budget,
      Quota quota,
      Admission.@Nullable Ticket ticket,
      HashSeed seed,
      Cancellation cancellation,
      QueryProfile profile) {
    this.resources = resources;
    this.query = query;
    graph = new PipelineGraph(query);
    this.settings = settings;
    this.footprint = footprint;
    this.budget = budget;
    this.quota = quota;
    share = resources.scheduler().newShare();
    slots = new DriverSlots(resources, ticket, quota, footprint.drivers());
    suspension = new Suspension(this, ticket);
    isSmall = ticket != null && ticket.littleWork;
    this.seed = settings.get(Settings.CONSTANT_HASH) ? HashSeed.CONSTANT : seed;
    this.cancellation = cancellation;
    this.profile = profile;
    memory = profile.begin(budget);
    timed = settings.get(Settings.PROFILE);
    boolean files = settings.get(Settings.SHUFFLE_MODE).equals("files");
    stores =
        new PageStores(
            budget,
            resources.files(),
            files ? PageStores.Mode.ALWAYS : PageStores.Mode.WHEN_NEEDED);
    profile.counters.put(QueryProfile.RESULT, resultCounters);
  }

  public Counters counters(PlanNode node) {
    return profile.counters.computeIfAbsent(node.id(), _ -> new Counters());
  }

  public Workspace newWorkspace(String name) {
    return new Workspace(
        budget.reservation(name), footprint.batchRows(), settings.maxValueBytes(), cancellation);
  }

  public OperatorContext context(PlanNode node) {
    String name = node.label();
    return new OperatorContext(
        name,
        settings,
        slots.grants,
        budget,
        stores,
        counters(node),
        seed.derive(node.id()),
        query.parameters(),
        () -> newWorkspace(name),
        work -> runInParallel(node, work));
  }

  /** Runs a source that gives no rows, for the work that reading it does. */
  private void runInParallel(PlanNode node, BatchSource work) {
    Flow flow = new Flow().from(new Pipeline(node, false, _ -> work, null));
    drains.await(drains.begin(flow, node, new PartitionCounter(), 0));
  }

  public void decided(PlanNode join, QueryProfile.JoinChoice choice) {
    profile.choices.put(join.id(), choice);
  }

  /** Notes why a node did not run as planned, unless the reason is empty. */
  public void changed(PlanNode node, String reason) {
    if (!reason.isEmpty()) {
      profile.changes.put(node.id(), reason);
    }
  }

  /**
   * Returns whether another attempt may follow this one, which it may not once a consumer has taken
   * rows.
   */
  boolean tryRewind() {
    return consumer == null || consumer.tryRewind();
  }

  /** Fills a store of the query's columns that outlives the run, and frees it if that fails. */
  public <T> T keep(Budget owner, PageStores.Mode mode, Function<RowStore, T> fill) {
    RowStore rows =
        new RowStore(
            owner,
            resources.files(),
            resources.sharedPages(),
            mode,
            query.root().schema(),
            settings,
            resultCounters,
            resources.open());
    try {
      return fill.apply(rows);
    } catch (RuntimeException | Error e) {
      rows.close();
      throw e;
    }
  }

  /** Ends the query as a success, unless it was cancelled first. */
  public QueryProfile complete() {
    if (!cancellation.complete()) {
      cancellation.check();
    }
    profile.end();
    return profile;
  }

  @Override
  public void close() {
    try (quota;
        budget;
        stores) {
      drains.close();
    }
  }
}
