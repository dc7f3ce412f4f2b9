package dev.weir.runtime.execution;

import dev.weir.core.Counters;
import dev.weir.planner.physical.PlanNode;
import dev.weir.runtime.profiling.KeySampler;
import dev.weir.runtime.profiling.QueryProfile;
import dev.weir.runtime.profiling.TaskLog;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Collects what one stage's drivers measure, and charges it to plan nodes. */
final class StageMeter {
  /** The counters that are charged for the source, for each step and for the sink. */
  final List<Counters> parts = new ArrayList<>();

  private final QueryRun query;
  private final List<QueryProfile.Role> roles;
  private final int sink;
  private final List<Integer> sampledKeys;
  private final Queue<TaskLog> drivers = new ConcurrentLinkedQueue<>();
  private final Queue<KeySampler> samplers = new ConcurrentLinkedQueue<>();
  private final long start = System.nanoTime();

  /** When the latest driver ended. */
  long end = start;

  /**
   * Starts to measure a stage.
   *
   * @param roles its source and steps
   * @param taker the node whose sink it has, or null for the result's
   * @param distributes whether that sink is the node's operator, rather than a store of its rows
   */
  StageMeter(
      QueryRun query,
      List<QueryProfile.Role> roles,
      @Nullable PlanNode taker,
      boolean distributes) {
    this.query = query;
    this.roles = roles;
    sink = taker == null ? QueryProfile.RESULT : taker.id();
    sampledKeys = taker != null && distributes ? KeySampler.keysOf(taker) : List.of();
    for (QueryProfile.Role role : roles) {
      parts.add(query.counters(role.node()));
    }
    parts.add(taker == null ? query.resultCounters : query.counters(taker));
  }

  TaskLog newLog() {
    TaskLog log = TaskLog.of(query.settings);
    drivers.add(log);
    return log;
  }

  @Nullable KeySampler newSampler() {
    if (sampledKeys.isEmpty()) {
      return null;
    }
    KeySampler sampler = new KeySampler(sampledKeys);
    samplers.add(sampler);
    return sampler;
  }

  /** Returns the stage's record, once every driver has ended. */
  QueryProfile.StageRecord finish() {
    query.memory.sample(end);
    if (!samplers.isEmpty()) {
      KeySampler.report(List.copyOf(samplers), parts.getLast());
    }
    return new QueryProfile.StageRecord(roles, sink, start, end, List.copyOf(drivers));
  }
}
