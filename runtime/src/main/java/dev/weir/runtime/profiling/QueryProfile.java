package dev.weir.runtime.profiling;

import dev.weir.core.Counter;
import dev.weir.core.Counters;
import dev.weir.core.Settings;
import dev.weir.errors.WeirException;
import dev.weir.memory.Budget;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.PlanNode;
import dev.weir.planner.physical.Query;
import dev.weir.planner.syntax.Limits;
import dev.weir.profile.Profile;
import dev.weir.tables.LiteralTable;
import dev.weir.tables.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one attempt at a query recorded, as plain counts. The query's thread fills it in, and it
 * does not change once the query has ended. It keeps no table alive.
 */
public final class QueryProfile {
  /** How a join ran. */
  public record JoinChoice(Operation.Join.Strategy strategy, boolean buildLeft) {}

  /** What stands for the result where a node's id is wanted. */
  public static final int RESULT = -1;

  /**
   * A node's part in a stage, as its source or one of its steps.
   *
   * @param givesOutput whether the rows that come out count as the node's
   */
  public record Role(PlanNode node, boolean givesOutput) {}

  /** A stage that has run, with its raw clock readings. */
  public record StageRecord(
      List<Role> roles, int sink, long start, long end, List<TaskLog> drivers) {}

  public final long id;
  final PlanNode root;
  final String sql;
  final long planningNanos;
  final List<Table.Extent> extents;
  final Settings settings;
  final long startedMillis;
  final long thread = Thread.currentThread().threadId();
  public final Map<Integer, Counters> counters = new HashMap<>();
  public final Map<Integer, JoinChoice> choices = new HashMap<>();
  public final Map<Integer, String> changes = new HashMap<>();
  public final List<StageRecord> stages = new ArrayList<>();
  private final long submitted = System.nanoTime();
  long admitted;
  long queuedNanos;
  int retries = -1;
  @Nullable MemoryTrace memory;
  @Nullable String failureCode;
  String failureDetail = "";

  /** On a cluster: how many tasks ran at once, and the memory of each executor. Else 0. */
  int slots;

  long executorMemory;

  /** The most memory that one of a cluster's tasks held, and by a node's id the most for that. */
  public long taskPeak;

  public final Map<Integer, Long> taskPeaks = new HashMap<>();

  private boolean reply;
  private long elapsedNanos;
  private long peakBytes;

  public QueryProfile(long id, Query query, Settings settings, long startedMillis) {
    this.id = id;
    this.settings = settings;
    root = query.root();
    sql = query.sql();
    planningNanos = query.planningNanos();
    extents = new ArrayList<>(query.tables().size());
    for (Table table : query.tables()) {
      extents.add(table.extent());
      reply = query.tables().size() == 1 && table instanceof LiteralTable rows && rows.isReply();
    }
    this.startedMillis = startedMillis;
  }

  /** Starts an attempt, and forgets the counts of any before it. */
  public MemoryTrace begin(Budget budget) {
    if (++retries == 0) {
      admitted = System.nanoTime();
      queuedNanos = admitted - submitted;
    } else {
      counters.clear();
      choices.clear();
      changes.clear();
      stages.clear();
    }
    memory = new MemoryTrace(budget, admitted);
    return memory;
  }

  public void spreadOver(int clusterSlots, long memoryOfEach) {
    slots = clusterSlots;
    executorMemory = memoryOfEach;
  }

  public void end() {
    if (memory == null) {
      queuedNanos = System.nanoTime() - submitted;
    } else {
      elapsedNanos = System.nanoTime() - admitted;
      peakBytes = Math.max(memory.budget.peakBytes(), taskPeak);
    }
  }

  void ranDirectly(long nanos, long bytes) {
    elapsedNanos = nanos;
    peakBytes = bytes;
  }

  public void fail(Throwable cause) {
    end();
    failureCode =
        cause instanceof WeirException known
            ? known.code().name()
            : cause.getClass().getSimpleName();
    failureDetail =
        cause instanceof WeirException known ? known.detail() : String.valueOf(cause.getMessage());
  }

  /** Returns whether it only read a command's output, and so does not count as a query. */
  public boolean isReply() {
    return reply;
  }

  /** Makes the profile's records, with or without the user's values. */
  public Profile describe(boolean values) {
    return Limits.withinStack(() -> new ProfileDescription(this, values).describe());
  }

  /** Makes the profile's records, with values if the query's settings asked for them. */
  public Profile describe() {
    return describe(settings.get(Settings.PROFILE_VALUES));
  }

  /** Returns the time from admission to the last row. */
  public Duration elapsed() {
    return Duration.ofNanos(elapsedNanos);
  }

  /** Returns the most native memory that the query's operators held at once. */
  public long peakBytes() {
    return peakBytes;
  }

  /** Returns how often the query started again because a shuffle file was lost. */
  public int retries() {
    return Math.max(0, retries);
  }

  /** Returns a count summed over all operators. */
  public long total(Counter counter) {
    return counters.values().stream().mapToLong(counts -> counts.get(counter)).sum();
  }
}
