package dev.weir.expressions.eval;

import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.Parameter;
import dev.weir.expressions.Variable;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.types.DataType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Values;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import java.time.Instant;
import java.util.BitSet;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns expressions into evaluators.
 *
 * @param dictionaries whether to look for parts that can run on a dictionary's entries
 */
record ExpressionCompiler(EvaluationContext context, Workspace workspace, boolean dictionaries)
    implements CompileContext {
  @Override
  public long partition() {
    return context.partition();
  }

  @Override
  public OptionalLong runSeed() {
    return context.parameters.runSeed();
  }

  @Override
  public long visiblePartition() {
    return context.visiblePartition();
  }

  @Override
  public Instant now() {
    return context.now;
  }

  @Override
  public CompileContext within(Workspace other) {
    return new ExpressionCompiler(context, other, false);
  }

  @Override
  public Evaluator compile(Expression expression) {
    return switch (expression) {
      case ColumnRef column -> input -> input.column(column.index());
      case Literal literal -> constant(literal.type(), () -> 0, () -> literal);
      case Parameter slot ->
          constant(slot.type(), context.parameters::version, () -> context.parameters.get(slot));
      case Variable _ -> throw new IllegalStateException("A variable is read outside its call.");
      case Call call -> {
        Evaluator onEntries = dictionaries ? onEntries(call) : null;
        yield context.withChecks(onEntries != null ? onEntries : Functions.compile(call, this));
      }
    };
  }

  /**
   * Returns an evaluator that can run on a dictionary's entries, or null if the expression is no
   * function of one column.
   */
  @Nullable DictionaryEvaluator onEntries(Expression expression) {
    BitSet columns = Expressions.columns(expression);
    return expression instanceof Call call
            && columns.cardinality() == 1
            && !Expressions.isVolatile(call)
        ? new DictionaryEvaluator(call, columns.nextSetBit(0), within(workspace), versionOf(call))
        : null;
  }

  /** Returns a number that changes when an expression's values may, for the same rows. */
  private LongSupplier versionOf(Expression expression) {
    return Expressions.hasParameter(expression) ? context.parameters::version : () -> 0;
  }

  private Evaluator constant(DataType type, LongSupplier version, Supplier<Literal> literal) {
    Vector vector = new Vector(type, workspace);
    return new Evaluator() {
      // Set last, since writing a string can be stopped half way and tried again.
      private long written = -1;

      @Override
      public Vector evaluate(Batch input) {
        if (written != version.getAsLong()) {
          Values.setConstant(vector, input.size(), literal.get().value());
          if (Storage.of(type) == Storage.VIEW) {
            workspace.checkValueSize(Views.length(vector.constantValue()));
          }
          written = version.getAsLong();
        }
        vector.resizeConstant(input.size());
        return vector;
      }
    };
  }
}
