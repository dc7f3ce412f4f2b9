package dev.weir.expressions.eval;

import dev.weir.core.Settings;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.memory.Budget;
import dev.weir.memory.MemoryPool;
import dev.weir.types.StructType;
import dev.weir.vectors.Values;
import dev.weir.vectors.Vector;
import dev.weir.vectors.VectorBatch;
import dev.weir.vectors.Workspace;
import java.util.List;

/** Computes expressions that read no column, with the same code that runs on rows. */
public final class Constants {
  private final MemoryPool pool;
  private final Settings settings;

  public Constants(MemoryPool pool, Settings settings) {
    this.pool = pool;
    this.settings = settings;
  }

  /** Returns the value, or raises the error that a row would. Thread-safe. */
  public Literal evaluate(Expression constant) {
    if (constant instanceof Literal literal) {
      return literal;
    }
    try (Budget budget = pool.budget("planning")) {
      Workspace workspace = Workspace.of(budget.reservation("constant"), settings);
      Evaluator evaluator = new EvaluationContext(workspace, List.of()).lane().compile(constant);
      Vector value = evaluator.evaluate(new VectorBatch(new StructType(), workspace).resize(1));
      return new Literal(Values.get(value, 0), constant.type());
    }
  }
}
