package dev.weir.planner.decorrelation;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.expressions.relation.JoinType;
import dev.weir.planner.estimation.Estimates;
import dev.weir.planner.logical.Conditions;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.LogicalPlan.Aggregate;
import dev.weir.planner.logical.LogicalPlan.Extend;
import dev.weir.planner.logical.LogicalPlan.Filter;
import dev.weir.planner.logical.LogicalPlan.Join;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Rewrite;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Takes the domain out of some inner joins in which each of its columns must equal a value of the
 * other inputs. Those values then stand for it. The result also has rows for values that the outer
 * query lacks, which the last join drops, so nothing in the subquery may fail.
 */
final class Substitution {
  /** A domain with this many times fewer rows than an input stays, as a filter of that input. */
  private static final int SELECTIVE = 8;

  private final List<LogicalPlan> inputs = new ArrayList<>();
  private final List<Expression> conditions = new ArrayList<>();

  private Substitution() {}

  /** Returns the same rows if the domain is needed, or is not among the joins at the plan's top. */
  static Unnesting.Unnested apply(Unnesting.Unnested rows, Estimates estimates) {
    Substitution joins = new Substitution();
    joins.flatten(rows.plan());
    List<ColumnRef> values = rows.values();
    Aggregate domain = joins.takeDomain(values);
    if (domain == null) {
      return rows;
    }
    List<Expression> equals = new ArrayList<>();
    for (ColumnRef value : values) {
      Expression equal = joins.takeEqual(value);
      if (equal == null) {
        return rows;
      }
      equals.add(equal);
    }
    long most = SELECTIVE * estimates.rows(domain.input());
    if (joins.inputs.stream().anyMatch(input -> estimates.rows(input) > most)) {
      return rows;
    }
    LogicalPlan others = joins.inputs.stream().reduce(Join::cross).orElseThrow();
    List<Expression> rest = Rewrite.replacing(values, equals).all(joins.conditions);
    return new Unnesting.Unnested(new Extend(Filter.of(others, rest), values, equals), values);
  }

  private void flatten(LogicalPlan plan) {
    switch (plan) {
      case Filter filter -> {
        flatten(filter.input());
        conditions.addAll(Expressions.conjuncts(filter.condition()));
      }
      case Join join when join.type() == JoinType.INNER -> {
        join.inputs().forEach(this::flatten);
        conditions.addAll(Expressions.conjuncts(join.condition()));
      }
      default -> inputs.add(plan);
    }
  }

  /** A domain of anything but a whole table stays, since a filter may have made it selective. */
  private @Nullable Aggregate takeDomain(List<ColumnRef> values) {
    for (int at = 0; at < inputs.size(); at++) {
      if (inputs.get(at) instanceof Aggregate domain
          && domain.calls().isEmpty()
          && domain.keys().equals(values)
          && (domain.input() instanceof LogicalPlan.Leaf
              || domain.input() instanceof LogicalPlan.Cached)) {
        inputs.remove(at);
        return domain;
      }
    }
    return null;
  }

  /**
   * Returns what a column of the domain must equal, and leaves of that test only its part on nulls.
   */
  private @Nullable Expression takeEqual(ColumnRef value) {
    // Equal values of these types can differ, as 0.0 and -0.0 do.
    if (value.type().kind().isFloating() || value.type().kind().isNested()) {
      return null;
    }
    Set<Integer> own = new HashSet<>();
    inputs.forEach(input -> own.addAll(Plans.columnIds(input)));
    for (int at = 0; at < conditions.size(); at++) {
      if (Conditions.mayBeKey(conditions.get(at)) && conditions.get(at) instanceof Call test) {
        for (int side = 0; side < 2; side++) {
          Expression other = test.argument(1 - side);
          if (test.argument(side) instanceof ColumnRef column
              && column.index() == value.index()
              && other.type().equals(value.type())
              && (value.nullable() || !other.nullable())
              && Plans.readsOnly(other, own)) {
            conditions.set(
                at,
                test.is(Builtin.EQUAL) ? Functions.call(Builtin.IS_NOT_NULL, other) : Literal.TRUE);
            return other;
          }
        }
      }
    }
    return null;
  }
}
