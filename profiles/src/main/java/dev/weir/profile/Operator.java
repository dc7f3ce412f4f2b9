package dev.weir.profile;

import java.util.List;

/**
 * One step of a plan.
 *
 * @param name as Spark's users know it, such as {@code BroadcastHashJoin}; for a join, how it ran
 * @param arguments what follows the name in a plan's text
 * @param columns the names of its result's columns
 * @param stage the first stage in which it gives rows, from 1, or 0 if it never does
 */
public record Operator(
    int id,
    String name,
    String arguments,
    List<Input> inputs,
    List<String> columns,
    int stage,
    Planned planned,
    Measured measured) {

  public Operator {
    inputs = List.copyOf(inputs);
    columns = List.copyOf(columns);
  }

  /**
   * Where some of its rows come from.
   *
   * @param keys the columns by which it joins, groups, sorts or partitions them
   * @param exchange how a join moves them first, or empty if it takes them as they lie
   */
  public record Input(int operator, List<String> keys, String exchange) {
    public Input {
      keys = List.copyOf(keys);
    }
  }

  /**
   * What the planner knew and chose.
   *
   * @param reason why a join was given its strategy
   * @param notes such as why a hint was not followed
   * @param joinType such as {@code INNER}, or empty if it is no join
   * @param broadcast whether a join was to broadcast a side
   * @param dealsInput whether it shuffles its input, however that is partitioned
   * @param partitions how many the user asked an exchange for, or 0
   * @param table what a scan or range reads
   * @param files how many files that table has
   */
  public record Planned(
      long rows,
      String reason,
      List<String> notes,
      String joinType,
      boolean broadcast,
      boolean dealsInput,
      int partitions,
      String table,
      long files,
      long fileBytes) {
    public Planned {
      notes = List.copyOf(notes);
    }
  }

  /**
   * What happened.
   *
   * @param rows the rows that it gave
   * @param nanos its share of the tasks' time
   * @param peakBytes the most native memory that it held
   * @param change why it did not run as planned, or empty
   * @param broadcastNanos the time to compute a broadcast side and build its table
   * @param filteredRows about how many rows a join's filters dropped on their way to it
   * @param malformedRows how many rows of files were dropped, or given with nulls, by the option
   *     {@code mode}
   * @param testedPairs on how many pairs of rows a hash, range or nested loop join tested its
   *     condition
   * @param tasks what its partitions ran as, once small ones were merged and large ones cut
   * @param hotPartitions how many were so large that all workers shared them
   * @param splits how many did not fit in memory, and were partitioned again
   * @param partitions for each input that it partitioned, the partitions' sizes
   */
  public record Measured(
      long rows,
      long nanos,
      long peakBytes,
      Traffic traffic,
      String change,
      long broadcastBytes,
      long broadcastNanos,
      long filteredRows,
      long malformedRows,
      long testedPairs,
      long tasks,
      long hotPartitions,
      long splits,
      List<Partitions> partitions,
      List<HotKey> hotKeys) {
    /** That of an operator that has not run. */
    public static final Measured NOTHING =
        new Measured(0, 0, 0, Traffic.NONE, "", 0, 0, 0, 0, 0, 0, 0, 0, List.of(), List.of());

    public Measured {
      partitions = List.copyOf(partitions);
      hotKeys = List.copyOf(hotKeys);
    }
  }

  /** Returns whether it joins two inputs. */
  public boolean isJoin() {
    return !planned.joinType().isEmpty();
  }

  /** Returns its name and id, as findings refer to it. */
  public String label() {
    return name + " #" + id;
  }
}
