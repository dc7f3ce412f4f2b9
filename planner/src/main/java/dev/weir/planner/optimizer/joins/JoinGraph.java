package dev.weir.planner.optimizer.joins;

import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.expressions.relation.JoinType;
import dev.weir.planner.estimation.ColumnEstimate;
import dev.weir.planner.estimation.Estimate;
import dev.weir.planner.estimation.Estimates;
import dev.weir.planner.estimation.Selectivity;
import dev.weir.planner.logical.Conditions;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.LogicalPlan.Join;
import dev.weir.planner.logical.Plans;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Adjacent inner, left outer, semi and anti joins, taken apart into inputs and conditions. A set of
 * inputs is a bit mask.
 */
final class JoinGraph {
  private static final int MOST_JOINS = Long.SIZE - 2;

  /**
   * One input.
   *
   * @param directed the left outer, semi or anti join whose right side it is, if any
   * @param needs the inputs that must be joined before that join can be made
   * @param share how many rows that join gives for each of its left rows
   */
  record Input(
      LogicalPlan plan, Estimate estimate, @Nullable Join directed, long needs, double share) {}

  /** A condition that applies once some inputs are joined. */
  private record Condition(Expression test, long needs, double share) {}

  /** A column that must equal the others of its class. */
  private record Member(ColumnRef column, long input, ColumnEstimate spread, double rows) {}

  private final Estimates estimates;
  private final UnaryOperator<LogicalPlan> optimizer;
  private final List<Input> inputs = new ArrayList<>();
  private final Map<Integer, Integer> owners = new HashMap<>();
  private final List<Condition> conditions = new ArrayList<>();

  /** In each, the column of the largest input is first: a filter on it saves the most. */
  private final List<List<Member>> classes = new ArrayList<>();

  private int joins;

  JoinGraph(Join top, Estimates estimates, UnaryOperator<LogicalPlan> optimizer) {
    this.estimates = estimates;
    this.optimizer = optimizer;
    add(top);
    classes.forEach(members -> members.sort(Comparator.comparingDouble(Member::rows).reversed()));
  }

  /**
   * An anti join with no condition may be a check of {@link FallibleKeys}, which must run first.
   */
  static boolean isMovable(LogicalPlan plan) {
    return plan instanceof Join join
        && (join.type() == JoinType.INNER
            || join.type() == JoinType.LEFT_SEMI
            || (join.type() == JoinType.LEFT_ANTI && !join.condition().equals(Literal.TRUE)))
        && !Expressions.isVolatile(join.condition());
  }

  /**
   * Returns whether a graph takes in a step: a movable or left outer join, or a filter that had to
   * wait for the latter.
   */
  static boolean takes(LogicalPlan plan) {
    return plan instanceof LogicalPlan.Filter filter
        ? Expressions.isHarmless(filter.condition()) && isLeftOuter(filter.input())
        : isMovable(plan) || isLeftOuter(plan);
  }

  /** A hint is meant for the join that it was written with. */
  private static boolean isLeftOuter(LogicalPlan plan) {
    return plan instanceof Join join
        && join.type() == JoinType.LEFT_OUTER
        && !Expressions.isVolatile(join.condition())
        && !(join.left() instanceof LogicalPlan.Hint);
  }

  List<Input> inputs() {
    return inputs;
  }

  private long add(LogicalPlan plan) {
    if (!takes(plan) || joins++ >= MOST_JOINS) {
      LogicalPlan input = optimizer.apply(plan);
      Plans.columns(input).forEach(column -> owners.put(column.index(), inputs.size()));
      inputs.add(new Input(input, estimates.of(input), null, 0, 1));
      return 1L << (inputs.size() - 1);
    }
    return plan instanceof LogicalPlan.Filter filter ? add(filter) : add((Join) plan);
  }

  private long add(LogicalPlan.Filter filter) {
    long written = add((Join) filter.input());
    for (Expression test : Expressions.conjuncts(filter.condition())) {
      conditions.add(
          new Condition(
              test,
              withPadded(needs(test, written) | Long.highestOneBit(written)),
              estimates.keptShare(filter.input(), test)));
    }
    return written;
  }

  /**
   * Adds to some inputs those that their outer joins need, so that a condition on padded columns
   * falls due only above its join.
   */
  private long withPadded(long read) {
    long all = read;
    for (long rest = read; rest != 0; rest &= rest - 1) {
      all |= inputs.get(Long.numberOfTrailingZeros(rest)).needs();
    }
    return all;
  }

  private long add(Join join) {
    long left = add(join.left());
    List<Expression> conjuncts = Expressions.conjuncts(join.condition());
    if (join.type() == JoinType.INNER) {
      long both = left | add(join.right());
      conjuncts.forEach(conjunct -> addCondition(conjunct, both));
      return both;
    }
    long needs =
        conjuncts.stream().mapToLong(conjunct -> needs(conjunct, left)).reduce(0, (a, b) -> a | b);
    LogicalPlan right = optimizer.apply(join.right());
    if (join.type() == JoinType.LEFT_OUTER) {
      Plans.columns(right).forEach(column -> owners.put(column.index(), inputs.size()));
    }
    inputs.add(
        new Input(
            right,
            estimates.of(right),
            join,
            needs == 0 ? Long.lowestOneBit(left) : needs,
            estimates.keptShare(join)));
    return left | 1L << (inputs.size() - 1);
  }

  /** A condition that can fail waits for every join that it followed. */
  private long needs(Expression condition, long written) {
    return Expressions.isHarmless(condition) ? reads(condition) & written : written;
  }

  private long reads(Expression value) {
    long read = 0;
    for (Integer id : Plans.ids(List.of(value))) {
      Integer owner = owners.get(id);
      read |= owner == null ? 0 : 1L << owner;
    }
    return read;
  }

  private Estimate estimate(Expression value) {
    return inputs.get(Long.numberOfTrailingZeros(reads(value))).estimate();
  }

  private void addCondition(Expression test, long written) {
    long needs = needs(test, written);
    Conditions.Equality equality = Conditions.equality(test);
    if (Long.bitCount(needs) < 2) {
      conditions.add(new Condition(test, written, Selectivity.USUAL));
    } else if (equality != null && isPlain(equality.first()) && isPlain(equality.second())) {
      List<Member> first = takeClass(equality.first());
      boolean known =
          first.stream().anyMatch(member -> member.column().index() == equality.second().index());
      classes.add(known ? first : Plans.joined(first, takeClass(equality.second())));
    } else if (Conditions.mayBeKey(test) && test instanceof Call call) {
      List<ColumnEstimate> sides =
          call.arguments().stream().map(side -> estimate(side).spread(side)).toList();
      conditions.add(
          new Condition(
              test,
              needs,
              Selectivity.ofKeys(List.of(new Selectivity.Key(sides.getFirst(), sides.getLast())))));
    } else {
      conditions.add(new Condition(test, needs, Selectivity.USUAL));
    }
  }

  private boolean isPlain(ColumnRef column) {
    return inputs.get(Long.numberOfTrailingZeros(reads(column))).directed() == null;
  }

  private List<Member> takeClass(ColumnRef column) {
    for (int at = 0; at < classes.size(); at++) {
      if (classes.get(at).stream().anyMatch(member -> member.column().index() == column.index())) {
        return classes.remove(at);
      }
    }
    Estimate input = estimate(column);
    return new ArrayList<>(
        List.of(new Member(column, reads(column), input.spread(column), input.rows())));
  }

  private static boolean isDue(Condition condition, long left, long right) {
    long needs = condition.needs();
    return (needs & ~(left | right)) == 0 && (needs & left) != 0 && (needs & right) != 0;
  }

  private static @Nullable Member first(List<Member> members, long side) {
    for (Member member : members) {
      if ((member.input() & side) != 0) {
        return member;
      }
    }
    return null;
  }

  /** Returns the share of pairs that a join of two sets keeps, or NaN if nothing links them. */
  double share(long left, long right) {
    List<Selectivity.Key> keys = new ArrayList<>();
    for (List<Member> members : classes) {
      Member first = first(members, left);
      Member second = first == null ? null : first(members, right);
      if (first != null && second != null) {
        keys.add(new Selectivity.Key(first.spread(), second.spread()));
      }
    }
    boolean linked = !keys.isEmpty();
    double share = linked ? Selectivity.ofKeys(keys) : 1;
    for (Condition condition : conditions) {
      if (isDue(condition, left, right)) {
        linked = true;
        share *= condition.share();
      }
    }
    return linked ? share : Double.NaN;
  }

  /** Returns whether a join of two sets {@link Selectivity#findsFew}. */
  boolean findsFew(long left, long right) {
    return !conditions.isEmpty()
        && Selectivity.findsFew(
            conditions.stream()
                .filter(condition -> isDue(condition, left, right))
                .map(Condition::test)
                .toList());
  }

  /** Returns whether a join of two sets has a key, and so need not try every pair. */
  boolean isKeyed(long left, long right) {
    for (List<Member> members : classes) {
      if (first(members, left) != null && first(members, right) != null) {
        return true;
      }
    }
    return conditions.stream()
        .anyMatch(
            condition -> isDue(condition, left, right) && Conditions.mayBeKey(condition.test()));
  }

  /** Returns the conditions that fall due when two sets are joined. */
  List<Expression> conditions(long left, long right) {
    List<Expression> due = new ArrayList<>();
    for (List<Member> members : classes) {
      List<ColumnRef> first = unequated(members, left);
      List<ColumnRef> second = unequated(members, right);
      if (!first.isEmpty() && !second.isEmpty()) {
        first.forEach(column -> due.add(Functions.call("=", column, second.getFirst())));
        second.stream()
            .skip(1)
            .forEach(column -> due.add(Functions.call("=", first.getFirst(), column)));
      }
    }
    conditions.stream()
        .filter(condition -> isDue(condition, left, right))
        .forEach(condition -> due.add(condition.test()));
    return due;
  }

  /** One member stands for a side's others, unless all are of one input and have met no join. */
  private static List<ColumnRef> unequated(List<Member> members, long side) {
    List<Member> own = members.stream().filter(member -> (member.input() & side) != 0).toList();
    boolean oneInput = own.stream().allMatch(member -> member.input() == own.getFirst().input());
    return own.stream().limit(oneInput ? own.size() : 1).map(Member::column).toList();
  }
}
