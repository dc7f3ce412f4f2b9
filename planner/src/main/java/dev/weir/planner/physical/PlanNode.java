package dev.weir.planner.physical;

import dev.weir.expressions.relation.SortKey;
import dev.weir.types.StructType;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * An operation with its inputs, and what is known of its result.
 *
 * @param id unique within the plan; a node that is an input more than once is computed once
 * @param schema the result's columns; one that is not nullable must never hold a null
 * @param estimatedRows a guess, which sizes the first level of partitions and never affects rows
 * @param order how the whole result is sorted, if it is
 * @param notes what to tell the user, such as why a hint was not followed
 * @param reason why a join has its strategy, in words that follow "planned"; or empty
 */
public record PlanNode(
    int id,
    Operation operation,
    List<PlanNode> inputs,
    StructType schema,
    long estimatedRows,
    Partitioning partitioning,
    List<SortKey> order,
    List<String> notes,
    String reason)
    implements Serializable {
  /** Returns what budgets and errors call it. */
  public String label() {
    return operation.getClass().getSimpleName() + " #" + id;
  }

  /** Returns this node and those beneath it, each once and after its inputs. */
  public List<PlanNode> all() {
    Map<Integer, PlanNode> found = new LinkedHashMap<>();
    collect(found);
    return List.copyOf(found.values());
  }

  private void collect(Map<Integer, PlanNode> found) {
    if (!found.containsKey(id)) {
      for (PlanNode input : inputs) {
        input.collect(found);
      }
      found.put(id, this);
    }
  }

  /** Returns the same node with another operation and inputs, which give the same result. */
  public PlanNode with(Operation other, List<PlanNode> others) {
    return new PlanNode(
        id, other, others, schema, estimatedRows, partitioning, order, notes, reason);
  }

  public PlanNode because(String why) {
    return new PlanNode(
        id, operation, inputs, schema, estimatedRows, partitioning, order, notes, why);
  }

  public PlanNode withNotes(List<String> more) {
    List<String> all = Stream.concat(notes.stream(), more.stream()).distinct().toList();
    return new PlanNode(
        id, operation, inputs, schema, estimatedRows, partitioning, order, all, reason);
  }
}
