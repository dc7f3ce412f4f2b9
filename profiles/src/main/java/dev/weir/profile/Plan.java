package dev.weir.profile;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Operators, linked to their inputs and to those that read them. */
public final class Plan {
  private final List<Operator> operators;
  private final Map<Integer, Operator> byId = new HashMap<>();
  private final Map<Integer, List<Operator>> readers = new HashMap<>();

  /**
   * Links some operators, each of which must come before all of its inputs.
   *
   * @throws IllegalArgumentException if they are not a plan in that order
   */
  public Plan(List<Operator> operators) {
    this.operators = List.copyOf(operators);
    for (Operator operator : operators.reversed()) {
      for (Operator.Input input : operator.inputs()) {
        require(byId.containsKey(input.operator()));
        readers.computeIfAbsent(input.operator(), _ -> new ArrayList<>()).add(operator);
      }
      require(byId.put(operator.id(), operator) == null);
    }
    require(!operators.isEmpty());
  }

  private static void require(boolean valid) {
    if (!valid) {
      throw new IllegalArgumentException("its operators do not form a plan");
    }
  }

  /** Returns them all, each before its inputs. */
  public List<Operator> operators() {
    return operators;
  }

  /** Returns the one that gives the query's rows. */
  public Operator root() {
    return operators.getFirst();
  }

  /** Returns the one with an id. */
  public Optional<Operator> find(int id) {
    return Optional.ofNullable(byId.get(id));
  }

  /** Returns the one whose rows an input is. */
  public Operator source(Operator.Input input) {
    return find(input.operator()).orElseThrow();
  }

  /** Returns those whose rows an operator takes, the left side of a join first. */
  public List<Operator> inputs(Operator operator) {
    return operator.inputs().stream().map(this::source).toList();
  }

  /** Returns those that take an operator's rows: none for the root, and several if it is reused. */
  public List<Operator> readers(Operator operator) {
    return Collections.unmodifiableList(readers.getOrDefault(operator.id(), List.of()));
  }
}
