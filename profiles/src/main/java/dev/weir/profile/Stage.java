package dev.weir.profile;

import java.util.List;

/**
 * Work that all workers do at once: they read a source, and take its rows through some steps to a
 * sink.
 *
 * @param id from 1
 * @param operators the ids of the source and of each step
 * @param sink the id of the operator that takes the rows, or {@link #RESULT}. A stage in which an
 *     operator rearranges rows that it holds has that operator as both source and sink.
 * @param tasks in the order in which they started
 */
public record Stage(
    int id,
    List<Integer> operators,
    int sink,
    long startNanos,
    long endNanos,
    long peakBytes,
    List<Task> tasks) {
  /** The sink of a stage that gives the query's rows. */
  public static final int RESULT = -1;

  public Stage {
    operators = List.copyOf(operators);
    tasks = List.copyOf(tasks);
  }

  /** Returns the rows that its tasks read from the source. */
  public long rowsIn() {
    return tasks.stream().mapToLong(Task::rowsIn).sum();
  }

  /** Returns the rows that reached the sink. */
  public long rowsOut() {
    return tasks.stream().mapToLong(Task::rowsOut).sum();
  }

  /** Returns the time for which its tasks were busy, added up. */
  public long taskNanos() {
    return tasks.stream().mapToLong(Task::busyNanos).sum();
  }

  /** Returns the bytes that its tasks moved, added up. */
  public Traffic traffic() {
    return tasks.stream().map(Task::traffic).reduce(Traffic.NONE, Traffic::plus);
  }

  /** Returns the spread of the tasks' times. */
  public Spread taskTimes() {
    return Spread.of(tasks.stream().mapToLong(Task::busyNanos));
  }

  /** Returns the spread of the rows that the tasks read. */
  public Spread taskRows() {
    return Spread.of(tasks.stream().mapToLong(Task::rowsIn));
  }
}
