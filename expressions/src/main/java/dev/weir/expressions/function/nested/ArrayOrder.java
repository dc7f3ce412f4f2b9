package dev.weir.expressions.function.nested;

import static dev.weir.expressions.Effect.PURE;
import static dev.weir.expressions.Effect.VOLATILE;
import static dev.weir.expressions.Nulls.NULL_IF_FIRST;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Definition.function;
import static java.util.Objects.requireNonNull;

import dev.weir.expressions.Call;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.nested.ListLoop.Gives;
import dev.weir.expressions.function.nested.ListLoop.Work;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.Picks;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.Site;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Spans;
import dev.weir.vectors.Vector;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** The functions that put an array's elements in another order. */
public final class ArrayOrder {
  /** Sorts an array of structs by their first fields, whatever else they hold. */
  public static final String BY_POSITION = "sort by position";

  public static final String REVERSED = "array reversed";

  /** What {@code array_sort} is without a comparator. */
  static final String NULLS_LAST = "sort nulls last";

  private ArrayOrder() {}

  public static List<Definition> functions() {
    return List.of(
        new Definition(
                function("sort_array", STRICT, PURE),
                1,
                2,
                all ->
                    all.call(
                        NestedTypes.array(all).type(),
                        NestedTypes.array(all),
                        all.size() == 2 ? all.condition(1) : Literal.TRUE),
                (call, context) ->
                    ListLoop.compile(
                        call,
                        call.arguments(),
                        Work.comparing(Gives.PICKS, new Sort(false)),
                        context))
            .comparing(),
        define(NULLS_LAST, Work.comparing(Gives.PICKS, new Sort(true))),
        define(
            BY_POSITION,
            new Work(Gives.PICKS, element -> NestedAccess.field(element, 0), new Sort(false))),
        define(REVERSED, Work.blind(Gives.PICKS, ArrayOrder::reverse)),
        new Definition(
            function("shuffle", NULL_IF_FIRST, VOLATILE),
            1,
            2,
            all ->
                all.call(
                    NestedTypes.array(all).type(), NestedTypes.array(all), Literal.of(all.seed(1))),
            Shuffle::new));
  }

  static Definition define(String name, Work work) {
    return ListLoop.define(
        function(name, STRICT, PURE),
        1,
        all -> all.call(NestedTypes.array(all).type(), NestedTypes.array(all)),
        _ -> work);
  }

  private record Sort(boolean nullsLast) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long array, long ascending, long third) {
      Elements elements = Elements.of(site);
      int count = Spans.length(Raw.getLong(array));
      long order = elements.sorted(Raw.getLong(array));
      int nulls = 0;
      while (nullsLast && nulls < count && elements.isNull(Raw.getInt(order + 4L * nulls))) {
        nulls++;
      }
      boolean up = ascending == 0 || Raw.getByte(ascending) != 0;
      int first = elements.picks.size();
      long to = elements.picks.reserve(count);
      for (int at = 0; at < count; at++) {
        int from = at + nulls < count ? at + nulls : at + nulls - count;
        Raw.putInt(to + 4L * at, Raw.getInt(order + 4L * (up ? from : count - 1 - from)));
      }
      return elements.finish(first, out);
    }
  }

  private static boolean reverse(Site site, long out, long array, long second, long third) {
    Elements elements = Elements.of(site);
    long span = Raw.getLong(array);
    int first = elements.picks.size();
    long to = elements.picks.reserve(Spans.length(span));
    elements.spend(Spans.length(span));
    for (int at = Spans.start(span) + Spans.length(span) - 1;
        at >= Spans.start(span);
        at--, to += 4) {
      Raw.putInt(to, at);
    }
    return elements.finish(first, out);
  }

  /** A seed and a partition give the same orders each time. */
  private static final class Shuffle implements Evaluator {
    private final CompileContext context;
    private final Evaluator operand;
    private final long seed;
    private final Picks picks;
    private final Buffer spans;
    private final Vector result;
    private @Nullable SplittableRandom random;
    private long partition;

    Shuffle(Call call, CompileContext context) {
      this.context = context;
      operand = context.compile(call.argument(0));
      seed = context.salt() + (Long) requireNonNull(((Literal) call.argument(1)).value());
      picks = new Picks(context.workspace());
      spans = context.workspace().buffer();
      result = new Vector(call.type(), context.workspace());
    }

    @Override
    public Vector evaluate(Batch input) {
      if (random == null || partition != context.partition()) {
        partition = context.partition();
        random = new SplittableRandom(seed + partition);
      }
      Vector arrays = operand.evaluate(input);
      long out = spans.ensure((long) input.size() * Spans.BYTES);
      picks.clear();
      for (int row = 0; row < input.size(); row++) {
        long span = Spans.get(arrays.spans(), row);
        Spans.put(out, row, Spans.of(picks.size(), Spans.length(span)));
        long to = picks.reserve(Spans.length(span));
        for (int at = 0; at < Spans.length(span); at++) {
          long other = to + 4L * random.nextInt(at + 1);
          Raw.putInt(to + 4L * at, Raw.getInt(other));
          Raw.putInt(other, Spans.start(span) + at);
          if ((at & 0xFFFF) == 0xFFFF) {
            context.workspace().cancellation().check();
          }
        }
      }
      return picks.show(result, input.size(), out, arrays.nulls(), arrays.members());
    }
  }
}
