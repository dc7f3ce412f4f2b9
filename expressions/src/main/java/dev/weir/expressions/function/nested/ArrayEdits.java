package dev.weir.expressions.function.nested;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Effect.PURE;
import static dev.weir.expressions.Nulls.MAY_BE_NULL;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Definition.ANY;
import static dev.weir.expressions.function.Definition.function;
import static dev.weir.expressions.function.Definition.rewrite;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.ScalarFunction;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Comparisons;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.nested.ListLoop.Gives;
import dev.weir.expressions.function.nested.ListLoop.Work;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.Picks;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.Site;
import dev.weir.memory.Raw;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.StructType;
import dev.weir.vectors.Flags;
import dev.weir.vectors.NestedValue;
import dev.weir.vectors.PickedBatch;
import dev.weir.vectors.Spans;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import java.util.List;
import java.util.stream.IntStream;

/** The functions that cut, extend and combine arrays. */
public final class ArrayEdits {
  private static final ScalarFunction CONCAT = function("array concat", STRICT, PURE);

  private ArrayEdits() {}

  public static List<Definition> functions() {
    return List.of(
        ListLoop.define(
            Builtin.SLICE,
            3,
            all ->
                all.call(
                    NestedTypes.array(all).type(),
                    NestedTypes.array(all),
                    all.integer(1),
                    all.integer(2)),
            _ -> Work.blind(Gives.SPAN, ArrayEdits::slice)),
        new Definition(
            function("flatten", MAY_BE_NULL, PURE),
            1,
            1,
            ArrayEdits::flattened,
            ArrayEdits::compileFlatten),
        ArrayOrder.define(
            "array_compact",
            new Work(
                Gives.PICKS,
                element -> Call.of(Builtin.IS_NULL, List.of(element), DataTypes.BooleanType),
                ArrayEdits::compact)),
        ListLoop.define(
                function("array_remove", STRICT, PURE),
                2,
                all -> ArraySearches.withValue(all, null),
                call -> Work.comparing(Gives.PICKS, new Remove(NestedTypes.storage(call))))
            .comparing(),
        new Definition(
            CONCAT,
            1,
            ANY,
            all -> all.call(all.unify(all.all()).getFirst().type(), all.unify(all.all())),
            Concatenation::compile),
        rewrite(
            "array_append",
            2,
            2,
            all -> all.apply("concat", NestedTypes.array(all), all.apply("array", all.get(1)))),
        rewrite(
            "array_prepend",
            2,
            2,
            all -> all.apply("concat", all.apply("array", all.get(1)), NestedTypes.array(all))),
        new Definition(
            function("array_insert", MAY_BE_NULL, MAY_FAIL),
            3,
            3,
            ArrayEdits::inserted,
            ArrayEdits::compileInsert),
        new Definition(
            function("array_repeat", MAY_BE_NULL, MAY_FAIL),
            2,
            2,
            all ->
                all.call(
                    NestedTypes.checked(new ArrayType(all.type(0))), all.get(0), all.integer(1)),
            (call, context) ->
                ListLoop.compile(
                    call,
                    List.of(NestedMaking.array(List.of(call.argument(0))), call.argument(1)),
                    Work.blind(Gives.PICKS, ArrayEdits::repeat),
                    context)),
        new Definition(function("arrays_zip", STRICT, PURE), 0, ANY, ArrayEdits::zipped, Zip::new));
  }

  private static boolean slice(Site site, long out, long array, long start, long length) {
    long span = Raw.getLong(array);
    int from = Raw.getInt(start);
    int wanted = Raw.getInt(length);
    if (from == 0 || wanted < 0) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "slice counts from 1, and needs a length of 0 or more, but was given %d and %d."
              .formatted(from, wanted));
    }
    int skipped = from > 0 ? from - 1 : Spans.length(span) + from;
    boolean empty = skipped < 0 || skipped >= Spans.length(span);
    Raw.putLong(
        out,
        empty
            ? 0
            : Spans.of(
                Spans.start(span) + skipped, Math.min(wanted, Spans.length(span) - skipped)));
    return true;
  }

  private static Expression flattened(Arguments arguments) {
    if (arguments.type(0).kind() == DataType.Kind.VOID) {
      return NestedTypes.array(arguments);
    }
    if (arguments.type(0) instanceof ArrayType outer
        && outer.elementType() instanceof ArrayType inner) {
      return arguments.call(inner, arguments.get(0));
    }
    throw arguments.mismatch("needs an array of arrays, not " + arguments.type(0));
  }

  private static Evaluator compileFlatten(Call call, CompileContext context) {
    Workspace workspace = context.workspace();
    Evaluator operand = context.compile(call.argument(0));
    Picks picks = new Picks(workspace);
    Vector spans = new Vector(DataTypes.LongType, workspace);
    Vector result = new Vector(call.type(), workspace);
    return input -> {
      Vector outer = operand.evaluate(input);
      Vector inner = outer.members().column(0);
      long out = spans.start(input.size());
      picks.clear();
      for (int row = 0; row < input.size(); row++) {
        long span = Spans.get(outer.spans(), row);
        if (outer.isNull(row)
            || (inner.nulls() != 0
                && Flags.any(inner.nulls() + Spans.start(span), Spans.length(span)))) {
          spans.setNull(row);
          continue;
        }
        int first = picks.size();
        for (int at = Spans.start(span); at < Spans.start(span) + Spans.length(span); at++) {
          long part = Spans.get(inner.spans(), at);
          picks.addRange(Spans.start(part), Spans.length(part));
        }
        Spans.put(out, row, Spans.of(first, picks.size() - first));
      }
      return picks.show(result, input.size(), out, spans.nulls(), inner.members());
    };
  }

  private static boolean compact(Site site, long out, long array, long second, long third) {
    Elements areNull = Elements.of(site);
    long span = Raw.getLong(array);
    int first = areNull.picks.size();
    areNull.spend(Spans.length(span));
    for (int at = Spans.start(span), end = at + Spans.length(span); at < end; at++) {
      if (Raw.getByte(areNull.value(at, 1)) == 0) {
        areNull.picks.add(at);
      }
    }
    return areNull.finish(first, out);
  }

  private record Remove(Storage storage) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long array, long unwanted, long third) {
      Elements elements = Elements.of(site);
      long span = Raw.getLong(array);
      int first = elements.picks.size();
      elements.spend(Spans.length(span));
      for (int at = Spans.start(span), end = at + Spans.length(span); at < end; at++) {
        elements.spendOn(storage, unwanted);
        if (elements.isNull(at)
            || Comparisons.equal(storage, elements.value(at, storage.width()), unwanted) == 0) {
          elements.picks.add(at);
        }
      }
      return elements.finish(first, out);
    }
  }

  private static Expression inserted(Arguments arguments) {
    List<Expression> both = NestedTypes.withElement(arguments, 2);
    return arguments.call(
        both.getFirst().type(), both.getFirst(), arguments.integer(1), both.getLast());
  }

  private static Evaluator compileInsert(Call call, CompileContext context) {
    Expression appended =
        Call.of(
            CONCAT,
            List.of(call.argument(0), NestedMaking.array(List.of(call.argument(2)))),
            call.type());
    return ListLoop.compile(
        call,
        List.of(appended, call.argument(1)),
        Work.blind(Gives.PICKS, ArrayEdits::moveLast),
        context);
  }

  /**
   * Moves the last element to a position from 1, or back from -1, with nulls in any gap that
   * leaves.
   */
  private static boolean moveLast(Site site, long out, long array, long position, long third) {
    Elements elements = Elements.of(site);
    long wanted = Raw.getInt(position);
    if (wanted == 0) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT, "array_insert counts from 1, and was given the index 0.");
    }
    int start = Spans.start(Raw.getLong(array));
    int others = Spans.length(Raw.getLong(array)) - 1;
    elements.checkLength(Math.abs(wanted));
    int gap = (int) Math.max(0, Math.abs(wanted) - 1 - others);
    int before = Math.clamp(wanted > 0 ? wanted - 1 : others + wanted + 1, 0, others);
    Picks picks = elements.picks;
    int first = picks.size();
    picks.addRange(start, before);
    picks.addRepeats(PickedBatch.NONE, wanted > 0 ? gap : 0);
    picks.add(start + others);
    picks.addRepeats(PickedBatch.NONE, wanted > 0 ? 0 : gap);
    picks.addRange(start + before, others - before);
    elements.spend(picks.size() - first);
    return elements.finish(first, out);
  }

  private static boolean repeat(Site site, long out, long alone, long times, long third) {
    Elements elements = Elements.of(site);
    int count = Math.max(0, Raw.getInt(times));
    elements.checkLength(count);
    elements.spend(count);
    int first = elements.picks.size();
    elements.picks.addRepeats(Spans.start(Raw.getLong(alone)), count);
    return elements.finish(first, out);
  }

  /** Each field is named after its column or field, or else its position from 0. */
  private static Expression zipped(Arguments arguments) {
    if (arguments.size() == 0) {
      DataType type = new ArrayType(new StructType());
      return new Literal(NestedValue.of(type, List.of()), type);
    }
    List<Expression> arrays =
        IntStream.range(0, arguments.size())
            .mapToObj(at -> NestedTypes.array(arguments, at))
            .toList();
    List<String> names =
        IntStream.range(0, arrays.size())
            .mapToObj(at ->
                switch (arrays.get(at)) {
                  case ColumnRef column -> column.name();
                  case Call field when field.is(Builtin.FIELD) ->
                      ((Literal) field.argument(1)).label();
                  default -> Integer.toString(at);
                })
            .toList();
    return zip(arguments, arrays, names);
  }

  static Expression zip(Arguments arguments, List<Expression> arrays, List<String> names) {
    return arguments
        .with("arrays_zip", arrays)
        .call(
            NestedTypes.checked(
                new ArrayType(
                    NestedTypes.struct(names, arrays.stream().map(NestedTypes::first).toList()))),
            arrays);
  }
}
