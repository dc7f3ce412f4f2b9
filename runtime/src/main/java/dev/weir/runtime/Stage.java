package dev.weir.runtime;

import dev.weir.planner.physical.PlanNode;
import java.io.Serializable;
import java.util.List;

/**
 * Work that all lanes do at once: read a source, pass its batches through some steps, and write
 * them to a sink. It is immutable, serialisable data; {@link Roles} has the running operators.
 *
 * @param sink the id of the node that takes the rows, or {@link #RESULT}
 */
record Stage(Source source, List<PlanNode> steps, int sink) implements Serializable {
  static final int RESULT = -1;

  /** One part of a node's output. Only a join has more than one. */
  record Source(PlanNode node, int part) implements Serializable {}
}
