package dev.weir.expressions.function.nested;

import static dev.weir.expressions.function.Definition.function;

import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.ScalarFunction;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.NestedKeys;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.ScalarEvaluator;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Spans;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.compose.VectorList;
import dev.weir.vectors.nested.ValueSizes;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link Scalar} on each row's array or map, which it is given as a {@link Spans span}. Its
 * attachment is their {@link Elements}. No member is copied: a result says which are wanted.
 */
final class ListLoop {
  /** What the operation writes. */
  enum Gives {
    /** A value of the call's type. */
    VALUE,
    /** One more than the place of an element, or of a map's value, as an int. */
    MEMBER,
    /** A span of the same members. */
    SPAN,
    /** A span of {@link Elements#picks}. */
    PICKS
  }

  /** An operation, with what it gives and what stands for an element when it looks at one. */
  record Work(Gives gives, @Nullable UnaryOperator<Expression> key, Scalar operation) {
    static Work blind(Gives gives, Scalar operation) {
      return new Work(gives, null, operation);
    }

    static Work comparing(Gives gives, Scalar operation) {
      return new Work(gives, NestedKeys::of, operation);
    }
  }

  private final Gives gives;
  private final Workspace workspace;
  private final Elements elements;
  private final Evaluator rows;
  private final Vector spans;
  private final VectorList arguments;
  private final Vector result;

  /** Takes the types of the arrays or maps, and of up to two more arguments. */
  ListLoop(Call call, List<DataType> types, Work work, CompileContext context) {
    gives = work.gives;
    workspace = context.workspace();
    elements = new Elements(types.getFirst(), work.key, context);
    List<Expression> columns =
        IntStream.range(0, types.size())
            .<Expression>mapToObj(at ->
                new ColumnRef(at, "argument", at == 0 ? DataTypes.LongType : types.get(at), true))
            .toList();
    DataType written =
        switch (gives) {
          case VALUE -> call.type();
          case MEMBER -> DataTypes.IntegerType;
          case SPAN, PICKS -> DataTypes.LongType;
        };
    rows = new ScalarEvaluator(call.retyped(columns, written), work.operation, context, elements);
    spans = new Vector(DataTypes.LongType, workspace);
    arguments = new VectorList(types.size());
    result = new Vector(call.type(), workspace);
  }

  /** Defines a function whose first argument is the array or map. */
  static Definition define(
      ScalarFunction function,
      int arguments,
      Definition.Resolver resolver,
      Function<Call, Work> work) {
    return new Definition(
        function,
        arguments,
        arguments,
        resolver,
        (call, context) -> compile(call, call.arguments(), work.apply(call), context));
  }

  static Evaluator compile(Call call, List<Expression> given, Work work, CompileContext context) {
    List<Evaluator> operands = given.stream().map(context::compile).toList();
    ListLoop loop =
        new ListLoop(call, given.stream().map(Expression::type).toList(), work, context);
    return input -> {
      Vector lists = operands.getFirst().evaluate(input);
      for (int at = 1; at < operands.size(); at++) {
        loop.set(at, operands.get(at).evaluate(input));
      }
      return loop.apply(lists);
    };
  }

  /** Gives an argument after the first. */
  void set(int position, Vector argument) {
    arguments.set(position, argument);
  }

  Vector apply(Vector lists) {
    int count = lists.size();
    Batch members = lists.members();
    elements.open(members);
    spans.wrap(count, lists.spans(), lists.nulls());
    Vector written = rows.evaluate(arguments.set(0, spans));
    return switch (gives) {
      case VALUE -> written;
      case PICKS -> elements.picks.show(result, count, written.values(), written.nulls(), members);
      case MEMBER -> {
        long places = written.values();
        long picks = elements.picks.reserve(count);
        for (int row = 0; row < count; row++) {
          Raw.putInt(picks + 4L * row, Raw.getInt(places + 4L * row) - 1);
        }
        yield elements.picks.of(members).column(members.columnCount() - 1);
      }
      case SPAN -> {
        result.wrapLists(count, written.values(), written.nulls(), members);
        if (Spans.total(written.values(), count) > members.size()) {
          ValueSizes.account(result, workspace);
        }
        yield result;
      }
    };
  }
}
