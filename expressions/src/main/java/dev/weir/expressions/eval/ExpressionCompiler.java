package dev.weir.expressions.eval;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.LambdaVariable;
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
import dev.weir.vectors.compose.VectorList;
import java.time.Instant;
import java.util.BitSet;
import java.util.HashSet;
import java.util.OptionalLong;
import java.util.Set;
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
  public long salt() {
    return context.parameters.salt();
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
      case Variable _, LambdaVariable _ ->
          throw new IllegalStateException("A variable is read outside its call.");
      case Call call -> {
        Evaluator onEntries =
            !dictionaries ? null : readsNested(call) ? onField(call) : onEntries(call);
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
            && !readsNested(call)
        ? new DictionaryEvaluator(call, columns.nextSetBit(0), within(workspace), versionOf(call))
        : null;
  }

  private static boolean readsNested(Call call) {
    return Expressions.contains(
        call, part -> part instanceof ColumnRef && part.type().kind().isNested());
  }

  /** Does the same for a function of one field of a struct, which may have a dictionary too. */
  private @Nullable Evaluator onField(Call call) {
    Set<Expression> sources = new HashSet<>();
    Expression rest = readingColumnZero(call, sources);
    Evaluator onEntries = sources.size() == 1 ? onEntries(rest) : null;
    if (onEntries == null) {
      return null;
    }
    Evaluator field = compile(sources.iterator().next());
    VectorList alone = new VectorList(1);
    return input -> onEntries.evaluate(alone.set(0, field.evaluate(input)));
  }

  /** Puts column 0 in place of each column, or field of one, and gathers those. */
  private static Expression readingColumnZero(Expression value, Set<Expression> sources) {
    Expression whole = value;
    while (whole instanceof Call field && field.is(Builtin.FIELD)) {
      whole = field.argument(0);
    }
    if (whole instanceof ColumnRef) {
      sources.add(value);
      return new ColumnRef(0, value.sql(), value.type(), value.nullable());
    }
    return value instanceof Call call
        ? Expressions.mapArguments(call, part -> readingColumnZero(part, sources))
        : value;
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
