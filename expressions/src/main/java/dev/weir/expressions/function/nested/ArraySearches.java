package dev.weir.expressions.function.nested;

import static dev.weir.expressions.Effect.PURE;
import static dev.weir.expressions.Nulls.MAY_BE_NULL;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Definition.function;

import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.ScalarFunction;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Comparisons;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.NestedKeys;
import dev.weir.expressions.function.Numbers;
import dev.weir.expressions.function.nested.ListLoop.Gives;
import dev.weir.expressions.function.nested.ListLoop.Work;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.Site;
import dev.weir.expressions.kernel.Utf8;
import dev.weir.memory.Raw;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.vectors.Spans;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Views;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The functions that look through an array's elements, and give one value. */
public final class ArraySearches {
  /** Gives the element that is repeated most often in a row, and of several the first. */
  public static final String LONGEST_RUN = "longest run";

  private ArraySearches() {}

  public static List<Definition> functions() {
    return List.of(
        search(function("array_contains", MAY_BE_NULL, PURE), DataTypes.BooleanType),
        search(function("array_position", STRICT, PURE), DataTypes.LongType),
        extreme("array_min", false),
        extreme("array_max", true),
        ListLoop.define(
            function(LONGEST_RUN, MAY_BE_NULL, PURE),
            1,
            all -> all.call(NestedTypes.first(NestedTypes.array(all)), NestedTypes.array(all)),
            _ -> Work.comparing(Gives.MEMBER, ArraySearches::longestRun)),
        new Definition(
            function("array_join", STRICT, PURE),
            2,
            3,
            ArraySearches::joined,
            (call, context) ->
                ListLoop.compile(
                    call,
                    call.arguments(),
                    Work.comparing(Gives.VALUE, ArraySearches::join),
                    context)));
  }

  /** Returns a call on an array and a value to compare its elements with. */
  static Call withValue(Arguments arguments, @Nullable DataType result) {
    List<Expression> both = NestedTypes.withElement(arguments, 1);
    return arguments.call(
        result == null ? both.getFirst().type() : result,
        both.getFirst(),
        NestedKeys.of(both.getLast()));
  }

  private static Definition search(ScalarFunction function, DataType result) {
    return ListLoop.define(
            function,
            2,
            all -> withValue(all, result),
            call ->
                Work.comparing(
                    Gives.VALUE,
                    new Search(NestedTypes.storage(call), result.equals(DataTypes.LongType))))
        .comparing();
  }

  private record Search(Storage storage, boolean givesPosition) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long array, long wanted, long third) {
      long span = Raw.getLong(array);
      int place = Elements.of(site).find(storage, span, wanted);
      if (givesPosition) {
        return Numbers.putExact(out, Long.BYTES, place < 0 ? 0 : place + 1 - Spans.start(span));
      }
      return place < -1 ? site.giveNull() : Numbers.putFlag(out, place >= 0);
    }
  }

  private static Definition extreme(String name, boolean greatest) {
    return ListLoop.define(
            function(name, MAY_BE_NULL, PURE),
            1,
            all -> all.call(NestedTypes.first(NestedTypes.array(all)), NestedTypes.array(all)),
            call -> Work.comparing(Gives.MEMBER, new Extreme(NestedTypes.storage(call), greatest)))
        .comparing();
  }

  private static boolean longestRun(Site site, long out, long array, long second, long third) {
    Elements elements = Elements.of(site);
    long span = Raw.getLong(array);
    int best = -1;
    int longest = 0;
    elements.spend(Spans.length(span));
    for (int at = Spans.start(span), first = at, end = at + Spans.length(span); at < end; at++) {
      first = elements.areEqual(first, at) ? first : at;
      if (at - first >= longest) {
        longest = at - first + 1;
        best = first;
      }
    }
    Raw.putInt(out, best + 1);
    return true;
  }

  private record Extreme(Storage storage, boolean greatest) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long array, long second, long third) {
      Elements elements = Elements.of(site);
      long span = Raw.getLong(array);
      int at = Spans.start(span);
      int end = at + Spans.length(span);
      elements.spend(end - at);
      while (at < end && elements.isNull(at)) {
        at++;
      }
      int best = at < end ? at : -1;
      while (++at < end) {
        long kept = elements.value(best, storage.width());
        long next = elements.value(at, storage.width());
        elements.spendOn(storage, next);
        long wins =
            elements.isNull(at)
                ? 0
                : Comparisons.less(storage, greatest ? kept : next, greatest ? next : kept);
        best ^= (best ^ at) & (int) -wins;
      }
      Raw.putInt(out, best + 1);
      return true;
    }
  }

  private static Expression joined(Arguments arguments) {
    List<Expression> given =
        new ArrayList<>(
            List.of(Casts.cast(NestedTypes.array(arguments), new ArrayType(DataTypes.StringType))));
    IntStream.range(1, arguments.size()).mapToObj(arguments::string).forEach(given::add);
    return arguments.call(DataTypes.StringType, given);
  }

  /** Nulls are left out unless there is text to stand for them. */
  private static boolean join(Site site, long out, long array, long separator, long none) {
    Elements elements = Elements.of(site);
    long span = Raw.getLong(array);
    int end = Spans.start(span) + Spans.length(span);
    elements.spend(Spans.length(span));
    long length = -Views.length(separator);
    for (int at = Spans.start(span); at < end; at++) {
      long value = elements.isNull(at) ? none : elements.value(at, Views.BYTES);
      length += value == 0 ? 0 : (long) Views.length(separator) + Views.length(value);
    }
    long to = site.startBytes(out, Math.max(0, length));
    int between = 0;
    for (int at = Spans.start(span); at < end; at++) {
      long value = elements.isNull(at) ? none : elements.value(at, Views.BYTES);
      if (value != 0) {
        to =
            Utf8.copy(
                Views.data(value),
                Views.length(value),
                Utf8.copy(Views.data(separator), between, to));
        between = Views.length(separator);
      }
    }
    return site.finishBytes(out);
  }
}
