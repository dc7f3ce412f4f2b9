package dev.weir.expressions.function.nested;

import dev.weir.expressions.Expression;
import dev.weir.expressions.function.Comparisons;
import dev.weir.expressions.function.Numbers;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.MemberWise;
import dev.weir.expressions.kernel.Picks;
import dev.weir.expressions.kernel.Site;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Flags;
import dev.weir.vectors.Spans;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The elements of a vector's arrays, or the keys of its maps, as an operation compares and picks
 * them.
 */
final class Elements {
  /** Up to this many are quicker to compare each with each. */
  private static final int FEW = 10;

  private static final int STEPS_BETWEEN_CHECKS = 1 << 16;

  final Picks picks;
  private final Workspace workspace;
  private final @Nullable Evaluator keys;
  private final Storage storage;
  private final Buffer scratch;
  private final long[] words = new long[FEW];
  private final int pickBytes;
  private long values;
  private long nulls;
  private long spent;

  /** Takes what stands for an element in comparisons, or null if none is looked at. */
  Elements(DataType lists, @Nullable UnaryOperator<Expression> key, CompileContext context) {
    workspace = context.workspace();
    Expression compared = key == null ? null : key.apply(MemberWise.member(lists, 0));
    keys = compared == null ? null : context.compile(compared);
    storage = Storage.of(compared == null ? DataTypes.NullType : compared.type());
    pickBytes = 1 + Storage.of(lists.memberTypes().getFirst()).width();
    picks = new Picks(workspace);
    scratch = workspace.buffer();
  }

  static Elements of(Site site) {
    return site.attachment(Elements.class);
  }

  void open(Batch members) {
    picks.clear();
    if (keys != null && members.size() > 0) {
      Vector compared = keys.evaluate(members);
      values = compared.values();
      nulls = compared.nulls();
    }
  }

  Storage storage() {
    return storage;
  }

  boolean isNull(int at) {
    return nulls != 0 && Raw.getByte(nulls + at) != 0;
  }

  /**
   * Returns the address of what stands for an element. The caller gives its width, as a constant.
   */
  long value(int at, int width) {
    return values + (long) at * width;
  }

  long value(int at) {
    return value(at, storage.width());
  }

  void spend(long steps) {
    spent += steps;
    if (spent > STEPS_BETWEEN_CHECKS) {
      spent = 0;
      workspace.cancellation().check();
    }
  }

  /** Counts a comparison of two long values, which any number of elements may share. */
  void spendOn(Storage known, long value) {
    if (known == Storage.VIEW) {
      spend(Views.length(value) / Long.BYTES);
    }
  }

  /** Refuses an array of so many elements, before they are picked. */
  void checkLength(long length) {
    workspace.checkValueSize(length * pickBytes);
  }

  /** Makes the picks from some number on the result of a row, and returns true. */
  boolean finish(int firstPick, long out) {
    Raw.putLong(out, Spans.of(firstPick, picks.size() - firstPick));
    return true;
  }

  /**
   * Returns the place of the first element that equals a value; or else -2 if one is null, or -1.
   */
  int find(Storage known, long span, long wanted) {
    int missing = -1;
    spend(Spans.length(span));
    for (int at = Spans.start(span), end = at + Spans.length(span); at < end; at++) {
      spendOn(known, wanted);
      if (isNull(at)) {
        missing = -2;
      } else if (Comparisons.equal(known, value(at, known.width()), wanted) != 0) {
        return at;
      }
    }
    return missing;
  }

  boolean areEqual(int left, int right) {
    spendOn(storage, value(left));
    return isNull(left) == isNull(right)
        && Comparisons.equal(storage, value(left), value(right)) != 0;
  }

  /** Orders as a sort of numbers does, with -0.0 before 0.0. */
  private long word(int at) {
    if (storage != Storage.FLOAT32 && storage != Storage.FLOAT64) {
      return Comparisons.key(storage, value(at));
    }
    long bits = Double.doubleToLongBits(Numbers.getFloating(value(at), storage.width()));
    return bits ^ (bits >> 63 >>> 1);
  }

  private boolean isLess(int left, int right) {
    if (isNull(left) || isNull(right)) {
      return !isNull(right);
    }
    spendOn(storage, value(left));
    return storage.width() <= Long.BYTES
        ? word(left) < word(right)
        : Comparisons.less(storage, value(left), value(right)) != 0;
  }

  /** Returns the address of the places of a row's elements in a stable order, with nulls first. */
  long sorted(long span) {
    int start = Spans.start(span);
    int count = Spans.length(span);
    long from = scratch.ensure(12L * count);
    if (count <= FEW
        && storage.width() <= Long.BYTES
        && (nulls == 0 || !Flags.any(nulls + start, count))) {
      rank(start, count, from);
      return from;
    }
    long to = from + 4L * count;
    for (int at = 0; at < count; at++) {
      Raw.putInt(from + 4L * at, start + at);
    }
    for (long run = 1; run < count; run *= 2) {
      for (long first = 0; first < count; first += 2 * run) {
        merge(
            from,
            to,
            (int) first,
            (int) Math.min(first + run, count),
            (int) Math.min(first + 2 * run, count));
      }
      long merged = to;
      to = from;
      from = merged;
    }
    return from;
  }

  /** Puts each of a few numbers after those that are less, with no branch on their values. */
  private void rank(int start, int count, long to) {
    for (int at = 0; at < count; at++) {
      words[at] = word(start + at);
    }
    for (int at = 0; at < count; at++) {
      long own = words[at];
      long rank = at;
      for (int other = 0; other < count; other++) {
        boolean earlier = other < at;
        long moves = Comparisons.less(earlier ? own : words[other], earlier ? words[other] : own);
        rank += earlier ? -moves : moves;
      }
      Raw.putInt(to + 4 * rank, start + at);
    }
  }

  private void merge(long from, long to, int first, int middle, int end) {
    for (int at = first, left = first, right = middle; at < end; at++) {
      spend(4);
      boolean takesLeft =
          right == end
              || (left < middle
                  && !isLess(Raw.getInt(from + 4L * right), Raw.getInt(from + 4L * left)));
      Raw.putInt(to + 4L * at, Raw.getInt(from + 4L * (takesLeft ? left++ : right++)));
    }
  }

  /**
   * Returns the address of a 32-bit number for each of a row's elements: the position from 0 of the
   * first that equals it.
   */
  long firsts(long span) {
    int start = Spans.start(span);
    int count = Spans.length(span);
    long firsts = scratch.ensure(12L * count) + 8L * count;
    if (count <= FEW) {
      for (int at = 0; at < count; at++) {
        int first = 0;
        while (first < at && !areEqual(start + first, start + at)) {
          first++;
        }
        Raw.putInt(firsts + 4L * at, first);
      }
      return firsts;
    }
    long order = sorted(span);
    for (int from = 0, to; from < count; from = to) {
      // The two zeros are neighbours in the order, whichever came first.
      int first = Raw.getInt(order + 4L * from);
      for (to = from + 1; to < count && areEqual(first, Raw.getInt(order + 4L * to)); to++) {
        first = Math.min(first, Raw.getInt(order + 4L * to));
      }
      for (int at = from; at < to; at++) {
        Raw.putInt(firsts + 4L * (Raw.getInt(order + 4L * at) - start), first - start);
      }
    }
    return firsts;
  }
}
