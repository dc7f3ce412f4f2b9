package dev.weir.expressions.function.nested;

import static dev.weir.expressions.Effect.PURE;
import static dev.weir.expressions.Nulls.MAY_BE_NULL;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Definition.function;
import static dev.weir.expressions.function.Definition.rewrite;

import dev.weir.expressions.Expression;
import dev.weir.expressions.ScalarFunction;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.NestedKeys;
import dev.weir.expressions.function.Numbers;
import dev.weir.expressions.function.nested.ListLoop.Gives;
import dev.weir.expressions.function.nested.ListLoop.Work;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.Site;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.vectors.Spans;
import dev.weir.vectors.Vector;
import java.util.List;

/** The functions that take arrays for sets, in which a null equals a null. */
public final class ArraySets {
  /** Marks an element of the first array that the second has too. */
  private static final int SHARED = -1;

  private ArraySets() {}

  public static List<Definition> functions() {
    return List.of(
        ListLoop.define(
                function("array_distinct", STRICT, PURE),
                1,
                all ->
                    all.call(NestedTypes.array(all).type(), NestedKeys.of(NestedTypes.array(all))),
                _ -> Work.comparing(Gives.PICKS, new Keep(false)))
            .comparing(),
        rewrite(
            "array_union",
            2,
            2,
            all -> all.apply("array_distinct", all.apply("concat", pair(all)))),
        ofPair(
            function("array_except", STRICT, PURE), Work.comparing(Gives.PICKS, new Keep(false))),
        ofPair(
            function("array_intersect", STRICT, PURE), Work.comparing(Gives.PICKS, new Keep(true))),
        ofPair(
            function("arrays_overlap", MAY_BE_NULL, PURE),
            Work.comparing(Gives.VALUE, ArraySets::overlap)));
  }

  private static List<Expression> pair(Arguments given) {
    return NestedKeys.of(
        given
            .comparable()
            .unify(List.of(NestedTypes.array(given, 0), NestedTypes.array(given, 1))));
  }

  /** The operation gets the two arrays joined, and then the span of the first alone. */
  private static Definition ofPair(ScalarFunction function, Work work) {
    return new Definition(
        function,
        2,
        2,
        all ->
            all.call(
                work.gives() == Gives.VALUE ? DataTypes.BooleanType : pair(all).getFirst().type(),
                pair(all)),
        (call, context) -> {
          Evaluator first = context.compile(call.argument(0));
          Evaluator second = context.compile(call.argument(1));
          DataType type = call.argument(0).type();
          Concatenation both = new Concatenation(type, context.workspace());
          Vector spans = new Vector(DataTypes.LongType, context.workspace());
          ListLoop loop = new ListLoop(call, List.of(type, DataTypes.LongType), work, context);
          return input -> {
            Vector left = first.evaluate(input);
            Vector joined = both.of(left, second.evaluate(input));
            spans.wrap(input.size(), left.spans(), 0);
            loop.set(1, spans);
            return loop.apply(joined);
          };
        });
  }

  /**
   * Returns {@link Elements#firsts}, with the mark on each first that also comes after some
   * position.
   */
  private static long marked(Elements elements, long span, int own) {
    long firsts = elements.firsts(span);
    for (int at = own; at < Spans.length(span); at++) {
      int first = Raw.getInt(firsts + 4L * at);
      if (first < own) {
        Raw.putInt(firsts + 4L * first, SHARED);
      }
    }
    return firsts;
  }

  /**
   * Keeps the first of equal elements, either where the second array has it or where there is none
   * that does.
   */
  private record Keep(boolean shared) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long both, long firstAlone, long third) {
      Elements elements = Elements.of(site);
      long span = Raw.getLong(both);
      int own = Spans.length(firstAlone == 0 ? span : Raw.getLong(firstAlone));
      long firsts = marked(elements, span, own);
      int first = elements.picks.size();
      for (int at = 0; at < own; at++) {
        if (Raw.getInt(firsts + 4L * at) == (shared ? SHARED : at)) {
          elements.picks.add(Spans.start(span) + at);
        }
      }
      return elements.finish(first, out);
    }
  }

  /** Here a null equals nothing, but might have. */
  private static boolean overlap(Site site, long out, long both, long firstAlone, long third) {
    Elements elements = Elements.of(site);
    long span = Raw.getLong(both);
    int own = Spans.length(Raw.getLong(firstAlone));
    long firsts = marked(elements, span, own);
    boolean anyNull = false;
    for (int at = 0; at < Spans.length(span); at++) {
      boolean isNull = elements.isNull(Spans.start(span) + at);
      if (!isNull && Raw.getInt(firsts + 4L * at) == SHARED) {
        return Numbers.putFlag(out, true);
      }
      anyNull |= isNull;
    }
    return (anyNull && own > 0 && own < Spans.length(span))
        ? site.giveNull()
        : Numbers.putFlag(out, false);
  }
}
