package dev.weir.expressions.function.nested;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Nulls.NEVER_NULL;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Definition.ANY;
import static dev.weir.expressions.function.Definition.function;
import static dev.weir.expressions.function.Definition.rewrite;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.ScalarFunction;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Coercion;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.ListMaker;
import dev.weir.expressions.kernel.Operands;
import dev.weir.expressions.kernel.Picks;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.Site;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Spans;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.compose.VectorList;
import dev.weir.vectors.nested.ValueSizes;
import dev.weir.vectors.nested.VectorBuilder;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The functions that make an array, map or struct of values that need not be nested. */
public final class NestedMaking {
  private static final ScalarFunction MAP = function("map", NEVER_NULL, MAY_FAIL);
  private static final int STEPS_AT_ONCE = 4096;

  private NestedMaking() {}

  public static List<Definition> functions() {
    return List.of(
        new Definition(Builtin.ARRAY, 0, ANY, NestedMaking::array, Listed::new),
        new Definition(
            MAP,
            0,
            ANY,
            NestedMaking::map,
            (call, context) -> Maps.checked(call, new Listed(call, context), context)),
        new Definition(
            Builtin.STRUCT,
            0,
            ANY,
            all -> struct(all.all(), at -> "col" + (at + 1)),
            NestedMaking::compileStruct),
        rewrite(
            "named_struct",
            0,
            ANY,
            all -> struct(everyOther(all, 1), at -> all.constantText(2 * at))),
        new Definition(
            function("sequence", STRICT, MAY_FAIL),
            2,
            3,
            NestedMaking::sequence,
            (call, context) ->
                new ListMaker(
                    call, new Sequence(Coercion.width(call.argument(0).type())), context, null)));
  }

  private static DataType typeOf(List<Expression> unified) {
    return unified.isEmpty() ? DataTypes.NullType : unified.getFirst().type();
  }

  private static Expression array(Arguments arguments) {
    return array(arguments.unify(arguments.all()));
  }

  /** Makes an array of values of one type. */
  static Expression array(List<Expression> elements) {
    return Call.of(Builtin.ARRAY, elements, NestedTypes.checked(new ArrayType(typeOf(elements))));
  }

  private static List<Expression> everyOther(Arguments arguments, int first) {
    if (arguments.size() % 2 != 0) {
      throw arguments.mismatch("needs its arguments in pairs");
    }
    return IntStream.range(0, arguments.size() / 2)
        .mapToObj(pair -> arguments.get(2 * pair + first))
        .toList();
  }

  private static Expression map(Arguments arguments) {
    List<Expression> keys = arguments.unify(everyOther(arguments, 0));
    List<Expression> values = arguments.unify(everyOther(arguments, 1));
    List<Expression> pairs =
        IntStream.range(0, arguments.size())
            .mapToObj(at -> (at % 2 == 0 ? keys : values).get(at / 2))
            .toList();
    return Call.of(MAP, pairs, Maps.type(arguments, typeOf(keys), typeOf(values)));
  }

  static Expression struct(List<Expression> fields, IntFunction<String> names) {
    return Call.of(
        Builtin.STRUCT,
        fields,
        NestedTypes.checked(
            NestedTypes.struct(
                IntStream.range(0, fields.size()).mapToObj(names).toList(),
                fields.stream().map(Expression::type).toList())));
  }

  private static Evaluator compileStruct(Call call, CompileContext context) {
    List<Evaluator> operands = call.arguments().stream().map(context::compile).toList();
    VectorList fields = new VectorList(operands.size());
    Vector result = new Vector(call.type(), context.workspace());
    return input -> {
      for (int at = 0; at < operands.size(); at++) {
        fields.set(at, operands.get(at).evaluate(input));
      }
      result.wrapStructs(fields.resize(input.size()), 0);
      ValueSizes.account(result, context.workspace());
      return result;
    };
  }

  /**
   * An array or a map of a call's arguments. Each is copied whole, and then dealt out to the rows.
   */
  private static final class Listed implements Evaluator {
    private final Workspace workspace;
    private final Operands operands;
    private final int memberCount;
    private final VectorBuilder stacked;
    private final Picks picks;
    private final Buffer spans;
    private final Vector result;

    Listed(Call call, CompileContext context) {
      workspace = context.workspace();
      operands = new Operands(call.arguments(), context);
      memberCount = call.type().memberTypes().size();
      stacked = new VectorBuilder(call.type(), workspace);
      picks = new Picks(workspace);
      spans = workspace.buffer();
      result = new Vector(call.type(), workspace);
    }

    @Override
    public Vector evaluate(Batch input) {
      int rows = input.size();
      long most = workspace.maxValueBytes();
      stacked.clear();
      long bytes = 0;
      try (operands) {
        for (int at = 0; at < operands.size(); at++) {
          Vector values = operands.evaluate(at, input);
          long added = ValueSizes.of(values, 0, rows, most);
          workspace.reservation().spend(added);
          bytes += added;
          workspace.checkValueSize(bytes / rows);
          stacked.member(at % memberCount).add(values, 0, rows);
        }
      }
      int length = operands.size() / memberCount;
      long out = spans.ensure((long) rows * Spans.BYTES);
      picks.clear();
      long places = picks.reserve(rows * length);
      for (int row = 0; row < rows; row++) {
        Spans.put(out, row, Spans.of(row * length, length));
        for (int at = 0; at < length; at++, places += 4) {
          Raw.putInt(places, at * rows + row);
        }
      }
      result.wrapLists(
          rows, out, 0, length == 1 || rows == 1 ? stacked.members() : picks.of(stacked.members()));
      if (bytes > most) {
        ValueSizes.account(result, workspace);
      }
      return result;
    }
  }

  /** Dates go a day at a time. Without a step it is 1 or -1, whichever leads to the end. */
  private static Expression sequence(Arguments arguments) {
    List<Expression> given = arguments.unify(arguments.all());
    DataType type = given.getFirst().type();
    if (type.kind() == DataType.Kind.VOID) {
      return new Literal(null, new ArrayType(DataTypes.IntegerType));
    }
    if (!type.kind().isIntegral() && type.kind() != DataType.Kind.DATE) {
      throw arguments.mismatch(
          "needs integers, two dates, or two dates or timestamps and an interval");
    }
    return arguments.call(new ArrayType(type), given);
  }

  private record Sequence(int width) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long first, long last, long by) {
      long next = Raw.get(first, width);
      long end = Raw.get(last, width);
      long step = by != 0 ? Raw.get(by, width) : next <= end ? 1 : -1;
      if (next != end && Long.signum(step) != Long.compare(end, next)) {
        return site.fail(ErrorCode.INVALID_ARGUMENT);
      }
      // Both the distance and the number of steps are unsigned.
      long steps =
          next == end ? 0 : Long.divideUnsigned(step > 0 ? end - next : next - end, Math.abs(step));
      long count = 1 + (steps < 0 ? Long.MAX_VALUE - 1 : Math.min(steps, Long.MAX_VALUE - 1));
      var _ = site.startList();
      long to = site.addElements(count);
      for (int done = 0; done < count; done += STEPS_AT_ONCE) {
        int some = (int) Math.min(STEPS_AT_ONCE, count - done);
        for (int at = done; at < done + some; at++) {
          Raw.put(to + (long) at * width, width, next + at * step);
        }
        site.spend(some);
      }
      return site.finishList(out);
    }
  }
}
