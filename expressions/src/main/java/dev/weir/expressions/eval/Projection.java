package dev.weir.expressions.eval;

import dev.weir.expressions.Expression;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.types.DataType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.ColumnBounds;
import dev.weir.vectors.PackedColumn;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Computes a list of expressions for each batch. */
public final class Projection {
  private final Output output;

  public Projection(List<Expression> expressions, EvaluationContext context) {
    output = new Output(expressions, context);
  }

  /**
   * Returns a batch that is valid until the next call, and while the input is. A column is computed
   * when it is first asked for, and a plain column reference is the input's own vector.
   */
  public Batch apply(Batch input) {
    output.input = input;
    output.size = input.size();
    Arrays.fill(output.computed, null);
    return output;
  }

  /** Returns whether an expression computes nothing: it is a column, or a field of its structs. */
  public static boolean onlyPicks(Expression expression) {
    return StoredPath.of(expression) != null;
  }

  private static final class Output implements Batch {
    private final List<Expression> expressions;
    private final Workspace workspace;
    private final Evaluator[] evaluators;
    private final @Nullable StoredPath[] paths;
    private final @Nullable Vector[] computed;
    private final @Nullable Vector[] empty;
    private @Nullable Batch input;
    private int size;

    Output(List<Expression> expressions, EvaluationContext context) {
      this.expressions = expressions;
      workspace = context.workspace();
      CompileContext compiler = context.compiler();
      evaluators = new Evaluator[expressions.size()];
      Arrays.setAll(evaluators, at -> compiler.compile(expressions.get(at)));
      computed = new Vector[evaluators.length];
      paths = new StoredPath[evaluators.length];
      for (int at = 0; at < paths.length; at++) {
        paths[at] = StoredPath.of(expressions.get(at));
      }
      empty = new Vector[evaluators.length];
    }

    private Batch input() {
      return Objects.requireNonNull(input);
    }

    @Override
    public int size() {
      return size;
    }

    @Override
    public int columnCount() {
      return evaluators.length;
    }

    @Override
    public DataType type(int column) {
      return expressions.get(column).type();
    }

    @Override
    public Vector column(int column) {
      Vector vector = computed[column];
      if (vector == null) {
        vector = size() == 0 ? empty(column) : evaluate(column);
        computed[column] = vector;
      }
      return vector;
    }

    private Vector evaluate(int column) {
      Batch holder = holder(column);
      return holder == null
          ? evaluators[column].evaluate(input())
          : holder.column(position(column));
    }

    /** Returns the batch that already has a column's values, if any does. */
    private @Nullable Batch holder(int column) {
      StoredPath path = paths[column];
      return path == null ? null : path.holder(input());
    }

    private int position(int column) {
      return Objects.requireNonNull(paths[column]).position();
    }

    @Override
    public @Nullable Batch storedFields(int column) {
      Batch holder = holder(column);
      return holder == null ? null : holder.storedFields(position(column));
    }

    private Vector empty(int column) {
      Vector vector = empty[column];
      if (vector == null) {
        vector = new Vector(type(column), workspace);
        empty[column] = vector;
      }
      return vector;
    }

    @Override
    public @Nullable PackedColumn packed(int column) {
      Batch holder = holder(column);
      return holder == null ? null : holder.packed(position(column));
    }

    @Override
    public long maskedSum(int column) {
      Batch holder = holder(column);
      return holder == null ? NO_SUM : holder.maskedSum(position(column));
    }

    @Override
    public long nulls(int column) {
      Batch holder = size == 0 ? null : holder(column);
      return holder == null ? column(column).nulls() : holder.nulls(position(column));
    }

    @Override
    public @Nullable ColumnBounds bounds(int column) {
      Batch holder = holder(column);
      return holder == null ? null : holder.bounds(position(column));
    }

    @Override
    public void gather(int column, Selection rows, Vector into) {
      Batch holder = holder(column);
      if (holder != null) {
        holder.gather(position(column), rows, into);
      } else {
        into.gather(column(column), rows);
      }
    }
  }
}
