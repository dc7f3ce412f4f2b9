package dev.weir.expressions.eval;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Literal;
import dev.weir.expressions.Parameter;
import dev.weir.expressions.kernel.Lane;
import dev.weir.vectors.Workspace;
import java.time.Instant;
import java.util.List;

/** What the expressions of one lane share. */
public final class EvaluationContext {
  private final Workspace workspace;
  private final List<Literal> parameters;
  private long partition;
  private long visiblePartition;

  /** Planning replaces each reading of the clock with a constant, and sets this to do so. */
  Instant now = Instant.now();

  /** Makes a context whose parameters have exactly the types of their slots. */
  public EvaluationContext(Workspace workspace, List<Literal> parameters) {
    this.workspace = workspace;
    this.parameters = parameters;
  }

  /** Says which partition users see the next batch in. */
  public void visiblePartition(long number) {
    visiblePartition = number;
  }

  long visiblePartition() {
    return visiblePartition;
  }

  /** Says which piece of its stage the next batch belongs to. */
  public void partition(long partition) {
    this.partition = partition;
  }

  long partition() {
    return partition;
  }

  public Workspace workspace() {
    return workspace;
  }

  Literal parameter(Parameter slot) {
    Literal given = parameters.get(slot.slot());
    if (given.value() != null && !given.type().equals(slot.type())) {
      throw new WeirException(
          ErrorCode.TYPE_MISMATCH,
          "Parameter " + slot.sql() + " takes " + slot.type() + ", not " + given.type() + ".");
    }
    return new Literal(given.value(), slot.type());
  }

  Lane lane() {
    return new ExpressionCompiler(this, workspace, true);
  }
}
