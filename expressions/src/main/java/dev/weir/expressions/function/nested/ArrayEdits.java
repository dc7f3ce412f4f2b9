package dev.weir.expressions.function.nested;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Effect.PURE;
import static dev.weir.expressions.Nulls.MAY_BE_NULL;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Definition.function;
import static dev.weir.expressions.function.Definition.rewrite;
import static dev.weir.expressions.function.nested.ArrayFunctions.array;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.NestedKeys;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.Site;
import dev.weir.memory.Raw;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.vectors.Member;
import dev.weir.vectors.NestedCursor;
import dev.weir.vectors.NestedWriter;
import dev.weir.vectors.Views;
import java.util.List;

/** The functions that make an array of some of the elements of others. */
public final class ArrayEdits {
  private static final String NULLS_LAST = "array nulls last";

  public static final String REVERSED = "array reversed";

  private ArrayEdits() {}

  public static List<Definition> functions() {
    return List.of(
        Definition.onNested(
            function("slice", STRICT, MAY_FAIL),
            3,
            all -> all.call(array(all).type(), array(all), all.integer(1), all.integer(2)),
            ArrayEdits::slice),
        Definition.onNested(
            function("flatten", MAY_BE_NULL, PURE), 1, ArrayEdits::flattened, ArrayEdits::flatten),
        Definition.onNested(
            function("array_compact", STRICT, PURE),
            1,
            all -> all.call(array(all).type(), array(all)),
            new MoveNulls(false)),
        Definition.onNested(
            function(NULLS_LAST, STRICT, PURE),
            1,
            all -> all.call(all.type(0), all.get(0)),
            new MoveNulls(true)),
        rewrite(
            "array_sort",
            1,
            1,
            all -> all.apply(NULLS_LAST, all.apply("sort_array", array(all.comparable())))),
        Definition.onNested(
            function(REVERSED, STRICT, PURE),
            1,
            all -> all.call(all.type(0), all.get(0)),
            ArrayEdits::reverse),
        Definition.onNested(
            function("array_remove", STRICT, PURE), 2, ArrayEdits::removed, ArrayEdits::remove),
        rewrite(
            "array_append",
            2,
            2,
            all -> all.apply("concat", array(all), all.apply("array", all.get(1)))),
        rewrite(
            "array_prepend",
            2,
            2,
            all -> all.apply("concat", all.apply("array", all.get(1)), array(all))),
        rewrite(
            "array_union",
            2,
            2,
            all -> all.apply("array_distinct", all.apply("concat", pair(all).all()))),
        rewrite("array_except", 2, 2, all -> except(pair(all))),
        rewrite("array_intersect", 2, 2, all -> intersect(pair(all))));
  }

  private static Arguments pair(Arguments given) {
    Expression second = array(given.with(given.function(), List.of(given.get(1))));
    return given.with(given.function(), given.unify(List.of(array(given), second))).comparable();
  }

  /** With the unwanted elements in front, the distinct ones that follow them are the rest. */
  private static Expression except(Arguments pair) {
    Expression unwanted = pair.apply("array_distinct", pair.repeated(1, 2));
    return pair.apply(
        "slice",
        pair.apply("array_distinct", pair.apply("concat", unwanted, pair.get(0))),
        pair.apply("+", pair.apply("size", unwanted), Literal.of(1)),
        Literal.of(Integer.MAX_VALUE));
  }

  private static Expression intersect(Arguments pair) {
    return except(pair.with(pair.function(), List.of(pair.repeated(0, 3), except(pair))));
  }

  private static Member element(Site site) {
    return site.attachment(Member.class).member(0);
  }

  private static boolean slice(Site site, long out, long array, long start, long length) {
    long first = Raw.getInt(start);
    int wanted = Raw.getInt(length);
    if (first == 0 || wanted < 0) {
      return site.fail(ErrorCode.INVALID_ARGUMENT);
    }
    Member element = element(site);
    if (first < 0) {
      first += 1L + site.open(array).skip(element, Integer.MAX_VALUE);
    }
    NestedWriter result = site.startNested();
    if (first > 0) {
      NestedCursor in = site.open(array);
      in.skip(element, (int) first - 1);
      long from = in.position();
      in.skip(element, wanted);
      result.addEncoded(from, in.position() - from);
    }
    result.end();
    return site.finishNested(out);
  }

  private static boolean reverse(Site site, long out, long array, long second, long third) {
    NestedWriter result = site.startNested();
    result.addEncoded(Views.data(array), Views.length(array));
    long to = result.address() + result.size() - 1;
    for (NestedCursor in = site.open(array); in.hasNext(); ) {
      site.spend(4);
      long from = in.position();
      in.skip(element(site));
      to -= in.position() - from;
      Raw.copy(from, to, in.position() - from);
    }
    return site.finishNested(out);
  }

  private static Expression flattened(Arguments arguments) {
    if (arguments.type(0).kind() == DataType.Kind.VOID) {
      return array(arguments);
    }
    if (arguments.type(0) instanceof ArrayType outer
        && outer.elementType() instanceof ArrayType inner) {
      return arguments.call(inner, arguments.get(0));
    }
    throw arguments.mismatch("needs an array of arrays, not " + arguments.type(0));
  }

  private static boolean flatten(Site site, long out, long arrays, long second, long third) {
    NestedWriter result = site.startNested();
    for (NestedCursor in = site.open(arrays); in.hasNext(); ) {
      site.spend(4);
      long inner = in.next(element(site));
      if (inner == 0) {
        return site.giveNull();
      }
      result.addEncoded(Views.data(inner), Views.length(inner) - 1L);
    }
    result.end();
    return site.finishNested(out);
  }

  /** Drops an array's nulls, or moves them to its end. */
  private record MoveNulls(boolean kept) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long array, long second, long third) {
      Member element = element(site);
      NestedWriter result = site.startNested();
      int nulls = 0;
      for (NestedCursor in = site.open(array); in.hasNext(); ) {
        site.spend(4);
        long value = in.next(element);
        if (value == 0) {
          nulls++;
        } else {
          result.add(element, value);
        }
      }
      for (; kept && nulls > 0; nulls--) {
        result.addNull();
      }
      result.end();
      return site.finishNested(out);
    }
  }

  private static Expression removed(Arguments arguments) {
    Call search = ArrayFunctions.search(arguments.comparable(), DataTypes.BooleanType);
    return arguments.call(search.argument(0).type(), search.arguments());
  }

  private static boolean remove(Site site, long out, long array, long unwanted, long third) {
    Member element = element(site);
    if (ArrayFunctions.find(site, site.open(array), element, unwanted) <= 0) {
      Views.point(out, Views.data(array), Views.length(array));
      return true;
    }
    NestedWriter result = site.startNested();
    for (NestedCursor in = site.open(array); in.hasNext(); ) {
      long value = in.next(element);
      if (value == 0 || !NestedKeys.equal(site, element, value, unwanted)) {
        result.add(element, value);
      }
    }
    result.end();
    return site.finishNested(out);
  }
}
