package dev.weir.planner.optimizer;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.eval.IntegerBounds;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Turns an OR of ranges of one column into the range around them all, which a scan tests in place
 * and can skip pages by.
 */
final class Ranges {
  private Ranges() {}

  /** One branch's bounds, with the comparisons that set them. */
  private record Range(long least, long greatest, Expression lower, Expression upper) {}

  /**
   * Returns the same conditions with such a range ahead of each such OR. An OR that leaves no gap
   * is then dropped.
   */
  static List<Expression> merged(List<Expression> conditions) {
    List<Expression> all = new ArrayList<>();
    for (Expression condition : conditions) {
      List<Range> ranges =
          condition instanceof Call call && call.is(Builtin.OR) ? of(call.arguments()) : List.of();
      if (ranges.isEmpty() || !addAround(ranges, all)) {
        all.add(condition);
      }
    }
    return all;
  }

  /**
   * Returns the branches' ranges by their least values, or nothing unless each is a BETWEEN of the
   * same column.
   */
  private static List<Range> of(List<Expression> branches) {
    List<Range> ranges = new ArrayList<>();
    Set<Integer> columns = new HashSet<>();
    for (Expression branch : branches) {
      List<Expression> ends = Expressions.conjuncts(branch);
      List<IntegerBounds> bounds = ends.size() == 2 ? IntegerBounds.ofConstants(ends) : List.of();
      bounds.forEach(each -> columns.add(each.column()));
      if (bounds.size() != 2
          || columns.size() > 1
          || bounds.getFirst().greatest() != Long.MAX_VALUE
          || bounds.getLast().least() != Long.MIN_VALUE) {
        return List.of();
      }
      ranges.add(
          new Range(
              bounds.getFirst().least(),
              bounds.getLast().greatest(),
              ends.getFirst(),
              ends.getLast()));
    }
    ranges.sort(Comparator.comparingLong(Range::least));
    return ranges;
  }

  /**
   * Adds the two outermost comparisons, and returns whether all that lies between them is in some
   * range.
   */
  private static boolean addAround(List<Range> ranges, List<Expression> into) {
    Range furthest = ranges.getFirst();
    boolean whole = true;
    for (Range range : ranges.subList(1, ranges.size())) {
      whole &= range.least() - 1 <= furthest.greatest();
      furthest = range.greatest() > furthest.greatest() ? range : furthest;
    }
    into.add(ranges.getFirst().lower());
    into.add(furthest.upper());
    return whole;
  }
}
