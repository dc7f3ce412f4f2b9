package dev.weir.profile;

import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * One run of a query.
 *
 * @param id its number among the engine's queries, from 1
 * @param name the session's {@code query.name}, or empty
 * @param sql its text, or empty if a DataFrame method or a command made it
 * @param hasValues whether constants, hot keys and the failure's message are shown
 * @param failure the error that ended it, or empty
 * @param queuedNanos the wait for memory, which {@code elapsedNanos} leaves out
 * @param memoryLimit the most native memory that it could have held
 * @param retries how often it started again because a shuffle file was lost; the rest is of the
 *     last try
 * @param operators the plan, from its root down, with each operator once
 * @param stages in the order in which they ran, one after another
 */
public record Profile(
    long id,
    String name,
    String sql,
    boolean hasValues,
    Instant started,
    String failure,
    long planningNanos,
    long queuedNanos,
    long elapsedNanos,
    int threads,
    long memoryLimit,
    long peakBytes,
    Traffic traffic,
    int retries,
    Map<String, String> settings,
    List<Operator> operators,
    List<Stage> stages,
    List<MemorySample> memory) {

  /** Checks that the operators are a plan: each input is one of them, and none is its own. */
  public Profile {
    settings = Collections.unmodifiableMap(new LinkedHashMap<>(settings));
    operators = List.copyOf(operators);
    stages = List.copyOf(stages);
    memory = List.copyOf(memory);
    var _ = new Plan(operators);
  }

  /** Returns the operators with their links. */
  public Plan plan() {
    return new Plan(operators);
  }

  /** Returns whether the query ended with an error. */
  public boolean failed() {
    return !failure.isEmpty();
  }

  /** Returns the rows of the result. */
  public long rows() {
    return operators.getFirst().measured().rows();
  }

  /** Returns the time that all tasks worked, summed over the workers. */
  public long taskNanos() {
    return stages.stream().mapToLong(Stage::taskNanos).sum();
  }

  /** Returns the number of tasks in all stages. */
  public long taskCount() {
    return stages.stream().mapToLong(stage -> stage.tasks().size()).sum();
  }

  /** Returns its name, or else its SQL, or else the tables that it reads. */
  public String title() {
    if (!name.isEmpty() || !sql.isEmpty()) {
      return name.isEmpty() ? sql.strip().replaceAll("\\s+", " ") : name;
    }
    return operators.stream()
        .filter(operator -> operator.inputs().isEmpty())
        .map(operator -> operator.planned().table())
        .distinct()
        .sorted()
        .collect(Collectors.joining(", ", "Query of ", ""));
  }
}
