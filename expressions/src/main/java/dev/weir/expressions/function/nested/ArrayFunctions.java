package dev.weir.expressions.function.nested;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Effect.PURE;
import static dev.weir.expressions.Nulls.MAY_BE_NULL;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Definition.function;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Coercion;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.NestedKeys;
import dev.weir.expressions.function.Numbers;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.RowEvaluator;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.ScalarEvaluator;
import dev.weir.expressions.kernel.Site;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.StructType;
import dev.weir.vectors.Member;
import dev.weir.vectors.NestedCursor;
import dev.weir.vectors.NestedWriter;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The functions that search, order, join and count out arrays. */
public final class ArrayFunctions {
  /**
   * Sorts an array of structs whose first fields are distinct integers, whatever else they hold.
   */
  public static final String BY_POSITION = "sort by position";

  private static final Member STRINGS = Member.of(DataTypes.StringType);

  private static final int STEPS_AT_ONCE = 1024;

  private ArrayFunctions() {}

  public static List<Definition> functions() {
    return List.of(
        Definition.onNested(
                function("array_contains", MAY_BE_NULL, PURE),
                2,
                all -> search(all, DataTypes.BooleanType),
                new Search(false))
            .comparing(),
        Definition.onNested(
                function("array_position", STRICT, PURE),
                2,
                all -> search(all, DataTypes.LongType),
                new Search(true))
            .comparing(),
        new Definition(
                function("sort_array", STRICT, PURE),
                1,
                2,
                ArrayFunctions::sorted,
                (call, context) -> ordering(call, context, Ordered::sort))
            .comparing(),
        new Definition(
            function(BY_POSITION, STRICT, PURE),
            1,
            1,
            ArrayFunctions::sorted,
            (call, context) ->
                new ScalarEvaluator(
                    call,
                    Ordered::sort,
                    context,
                    new Ordered(Member.of(call.type()).member(0), false, context.workspace()))),
        new Definition(
                function("array_distinct", STRICT, PURE),
                1,
                1,
                all -> all.call(array(all).type(), NestedKeys.of(array(all))),
                (call, context) -> ordering(call, context, Ordered::distinct))
            .comparing(),
        Definition.onNested(
                function("array_min", MAY_BE_NULL, PURE),
                1,
                ArrayFunctions::element,
                new Extreme(false))
            .comparing(),
        Definition.onNested(
                function("array_max", MAY_BE_NULL, PURE),
                1,
                ArrayFunctions::element,
                new Extreme(true))
            .comparing(),
        new Definition(
            function("array concat", STRICT, PURE),
            1,
            Definition.ANY,
            ArrayFunctions::concat,
            ArrayFunctions::compileConcat),
        new Definition(
            function("array_join", STRICT, PURE),
            2,
            3,
            ArrayFunctions::joined,
            (call, context) -> new ScalarEvaluator(call, ArrayFunctions::join, context)),
        new Definition(
            function("sequence", STRICT, MAY_FAIL),
            2,
            3,
            ArrayFunctions::sequence,
            (call, context) ->
                new ScalarEvaluator(
                    call, ArrayFunctions::countOut, context, Member.of(call.type()))));
  }

  /** Returns the first argument, which must be an array or a bare null. */
  static Expression array(Arguments arguments) {
    if (arguments.type(0).kind() != DataType.Kind.ARRAY
        && arguments.type(0).kind() != DataType.Kind.VOID) {
      throw arguments.mismatch("needs an array, not " + arguments.type(0));
    }
    return arguments.type(0) instanceof ArrayType
        ? arguments.get(0)
        : Casts.cast(arguments.get(0), new ArrayType(DataTypes.NullType));
  }

  private static DataType elementType(Arguments arguments) {
    return ((ArrayType) array(arguments).type()).elementType();
  }

  static void copy(NestedCursor in, Member member, NestedWriter out) {
    long start = in.position();
    in.skip(member);
    out.addEncoded(start, in.position() - start);
  }

  static Call search(Arguments arguments, DataType result) {
    DataType common = Coercion.common(elementType(arguments), arguments.type(1));
    if (common == null) {
      throw arguments.mismatch(
          "cannot look for " + arguments.type(1) + " among " + elementType(arguments));
    }
    return arguments.call(
        result,
        Casts.cast(array(arguments), new ArrayType(common)),
        Casts.cast(arguments.get(1), common));
  }

  private record Search(boolean givesPosition) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long array, long wanted, long third) {
      Member element = site.attachment(Member.class).member(0);
      int position = find(site, site.open(array), element, wanted);
      if (givesPosition) {
        return Numbers.putExact(out, Long.BYTES, Math.max(0, position));
      }
      return position < 0 ? site.giveNull() : Numbers.putFlag(out, position > 0);
    }
  }

  /** Answers as {@link NestedCursor#find} does, for elements of any type. */
  static int find(Site site, NestedCursor in, Member element, long wanted) {
    if (element.isWord()) {
      return in.find(element, wanted);
    }
    int missing = 0;
    for (int position = 1; in.hasNext(); position++) {
      long value = in.next(element);
      if (value == 0) {
        missing = -1;
      } else if (NestedKeys.equal(site, element, value, wanted)) {
        return position;
      }
    }
    return missing;
  }

  private static Expression element(Arguments arguments) {
    return arguments.call(elementType(arguments), array(arguments));
  }

  private record Extreme(boolean greatest) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long array, long second, long third) {
      Member element = site.attachment(Member.class).member(0);
      if (element.isWord()) {
        return site.open(array).readExtreme(element, greatest, out) || site.giveNull();
      }
      long next = site.scratch();
      boolean found = false;
      for (NestedCursor in = site.open(array); in.hasNext(); ) {
        if (!site.finishMember(in, element, next)) {
          site.takeFailure();
        } else if (!found
            || NestedKeys.less(site, element, greatest ? out : next, greatest ? next : out)) {
          Raw.copy(next, out, element.storage.width());
          found = true;
        }
      }
      return found || site.giveNull();
    }
  }

  private static Expression sorted(Arguments arguments) {
    return arguments.call(
        array(arguments).type(),
        array(arguments),
        arguments.size() == 2 ? arguments.condition(1) : Literal.TRUE);
  }

  private static Evaluator ordering(Call call, CompileContext context, Scalar operation) {
    Member element = Member.of(call.type()).member(0);
    return new ScalarEvaluator(
        call, operation, context, new Ordered(element, element.hasFloats, context.workspace()));
  }

  /** Views of an array's members, whose bytes order as they do, with the nulls first. */
  private static final class Ordered {
    private final Member element;
    private final boolean comparesFloats;

    /** A struct of one element has the bytes that the element has in an array. */
    private final DataType wrapped;

    private final Buffer views;
    private final Buffer places;
    private int count;

    Ordered(Member element, boolean comparesFloats, Workspace workspace) {
      this.comparesFloats = comparesFloats;
      this.element = element;
      wrapped = new StructType().add("element", element.type);
      views = workspace.buffer();
      places = workspace.buffer();
    }

    private long view(int position) {
      return views.address() + (long) position * Views.BYTES;
    }

    /** Returns the address of the members' positions, in a stable order. */
    private long order(Site site, long array) {
      count = 0;
      for (NestedCursor in = site.open(array); in.hasNext(); count++) {
        site.spend(4);
        views.grow((count + 1L) * Views.BYTES, (long) count * Views.BYTES);
        long start = in.position();
        in.skip(element);
        Views.point(view(count), start, (int) (in.position() - start));
      }
      long from = places.ensure(8L * count);
      long to = from + 4L * count;
      for (int at = 0; at < count; at++) {
        Raw.putInt(from + 4L * at, at);
      }
      for (int run = 1; run < count; run *= 2) {
        for (int first = 0; first < count; first += 2 * run) {
          merge(
              site,
              from,
              to,
              first,
              Math.min(first + run, count),
              Math.min(first + 2 * run, count));
        }

        long merged = to;
        to = from;
        from = merged;
      }
      return from;
    }

    private int compare(Site site, long left, long right) {
      site.spend(4 + Math.min(Views.length(left), Views.length(right)) / 8);
      return comparesFloats
          ? NestedKeys.compare(site, wrapped, left, right)
          : Views.compare(left, right);
    }

    private void merge(Site site, long from, long to, int first, int middle, int end) {
      for (int at = first, left = first, right = middle; at < end; at++) {
        boolean takesLeft =
            right == end
                || (left < middle
                    && compare(
                            site,
                            view(Raw.getInt(from + 4L * left)),
                            view(Raw.getInt(from + 4L * right)))
                        <= 0);
        Raw.putInt(to + 4L * at, Raw.getInt(from + 4L * (takesLeft ? left++ : right++)));
      }
    }

    private boolean finish(Site site, long out, IntUnaryOperator position) {
      NestedWriter result = site.startNested();
      for (int at = 0; at < count; at++) {
        site.spend(8);
        long view = view(position.applyAsInt(at));
        result.addEncoded(Views.data(view), Views.length(view));
      }
      result.end();
      return site.finishNested(out);
    }

    static boolean sort(Site site, long out, long array, long ascending, long third) {
      Ordered members = site.attachment(Ordered.class);
      long order = members.order(site, array);
      boolean up = Raw.getByte(ascending) != 0;
      return members.finish(
          site, out, at -> Raw.getInt(order + 4L * (up ? at : members.count - 1 - at)));
    }

    static boolean distinct(Site site, long out, long array, long second, long third) {
      Ordered members = site.attachment(Ordered.class);
      long order = members.order(site, array);
      for (int at = members.count - 1; at > 0; at--) {
        site.spend(8);
        long view = members.view(Raw.getInt(order + 4L * at));
        if (Views.equal(view, members.view(Raw.getInt(order + 4L * (at - 1))))) {
          Raw.putInt(view, 0);
        }
      }
      return members.finish(site, out, at -> at);
    }
  }

  private static Expression concat(Arguments arguments) {
    List<Expression> arrays = arguments.unify(arguments.all());
    return arguments.call(arrays.getFirst().type(), arrays);
  }

  private static Evaluator compileConcat(Call call, CompileContext context) {
    return new RowEvaluator(
        call,
        (site, out, arrays) -> {
          NestedWriter all = site.startNested();
          for (long array : arrays) {
            if (array == 0) {
              return false;
            }
            all.addEncoded(Views.data(array), Views.length(array) - 1L);
          }
          all.end();
          return site.finishNested(out);
        },
        context);
  }

  private static Expression joined(Arguments arguments) {
    List<Expression> given =
        new ArrayList<>(List.of(Casts.cast(array(arguments), new ArrayType(DataTypes.StringType))));
    IntStream.range(1, arguments.size()).mapToObj(arguments::string).forEach(given::add);
    return arguments.call(DataTypes.StringType, given);
  }

  /** Nulls are left out unless there is text to stand for them. */
  private static boolean join(Site site, long out, long array, long separator, long none) {
    NestedWriter text = site.startNested();
    boolean first = true;
    for (NestedCursor in = site.open(array); in.hasNext(); ) {
      site.spend(4);
      long value = in.next(STRINGS);
      value = value == 0 ? none : value;
      if (value != 0) {
        text.addEncoded(Views.data(separator), first ? 0 : Views.length(separator));
        text.addEncoded(Views.data(value), Views.length(value));
        first = false;
      }
    }
    return site.finishNested(out);
  }

  /** Dates go a day at a time. Without a step it is 1 or -1, whichever leads to the end. */
  private static Expression sequence(Arguments arguments) {
    List<Expression> given = arguments.unify(arguments.all());
    DataType type = given.getFirst().type();
    if (type.kind() == DataType.Kind.VOID) {
      return new Literal(null, new ArrayType(DataTypes.IntegerType));
    }
    if (!type.kind().isIntegral() && type.kind() != DataType.Kind.DATE) {
      throw arguments.mismatch("needs integers, or two dates");
    }
    return arguments.call(new ArrayType(type), given);
  }

  private static boolean countOut(Site site, long out, long first, long last, long by) {
    Member element = site.attachment(Member.class).member(0);
    int width = element.storage.width();
    long next = Raw.get(first, width);
    long end = Raw.get(last, width);
    long step = by != 0 ? Raw.get(by, width) : next <= end ? 1 : -1;
    if (next != end && Long.signum(step) != Long.compare(end, next)) {
      return site.fail(ErrorCode.INVALID_ARGUMENT);
    }
    NestedWriter elements = site.startNested();
    // Both the distance and the number of steps are unsigned.
    long steps =
        next == end ? 0 : Long.divideUnsigned(step > 0 ? end - next : next - end, Math.abs(step));
    for (; Long.compareUnsigned(steps, STEPS_AT_ONCE) >= 0; steps -= STEPS_AT_ONCE) {
      elements.addSequence(element, next, step, STEPS_AT_ONCE);
      next += step * STEPS_AT_ONCE;
      site.spend(STEPS_AT_ONCE);
    }
    elements.addSequence(element, next, step, (int) steps + 1);
    elements.end();
    return site.finishNested(out);
  }
}
