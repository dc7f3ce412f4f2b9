package dev.weir.expressions.eval;

import dev.weir.core.Cancellation;
import dev.weir.expressions.ParameterValues;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import java.time.Instant;

/** What the expressions of one driver share. */
public final class EvaluationContext {
  private static final int CALLS_BETWEEN_CHECKS = 32;

  private final Workspace workspace;
  final ParameterValues parameters;
  private long partition;
  private long visiblePartition;
  private long compiledCalls;

  /** Planning replaces each reading of the clock with a constant, and sets this to do so. */
  Instant now = Instant.now();

  public EvaluationContext(Workspace workspace) {
    this(workspace, new ParameterValues());
  }

  public EvaluationContext(Workspace workspace, ParameterValues parameters) {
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

  /** Says which morsel of its stage the next batch belongs to. */
  public void partition(long partition) {
    this.partition = partition;
  }

  long partition() {
    return partition;
  }

  public Workspace workspace() {
    return workspace;
  }

  /**
   * Makes one call in every few check for cancellation, since a batch may pass through thousands.
   */
  Evaluator withChecks(Evaluator call) {
    if (++compiledCalls % CALLS_BETWEEN_CHECKS != 0) {
      return call;
    }
    Cancellation cancellation = workspace.cancellation();
    cancellation.check();
    return input -> {
      Vector result = call.evaluate(input);
      cancellation.check();
      return result;
    };
  }

  CompileContext compiler() {
    return new ExpressionCompiler(this, workspace, true);
  }
}
