package dev.weir.planner.optimizer;

import dev.weir.core.Planning;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.Parameter;
import dev.weir.expressions.ScalarFunction;
import dev.weir.expressions.relation.JoinType;
import dev.weir.planner.logical.Conditions;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Derives conditions that are already implied, but that can be applied sooner. */
final class Inference {
  /** A larger condition costs more to test twice than it is likely to save. */
  private static final int LARGEST = 2_000;

  private static final Set<ScalarFunction> COMPARISONS =
      Set.of(
          Builtin.EQUAL,
          Builtin.LESS,
          Builtin.LESS_OR_EQUAL,
          Builtin.GREATER,
          Builtin.GREATER_OR_EQUAL,
          Builtin.IN);

  private Inference() {}

  /** Returns a condition's conjuncts, with what all the branches of an OR share taken out of it. */
  static List<Expression> conjuncts(Expression condition) {
    List<Expression> conjuncts = new ArrayList<>();
    for (Expression conjunct :
        Expressions.conjuncts(withNotsInside(PlainConditions.of(condition)))) {
      List<Expression> branches = branches(conjunct);
      Set<Expression> shared =
          new LinkedHashSet<>(
              branches.isEmpty() ? List.of() : Expressions.conjuncts(branches.getFirst()));
      shared.removeIf(part -> !Expressions.isHarmless(part));
      branches.forEach(branch -> shared.retainAll(Expressions.conjuncts(branch)));
      List<Expression> rest = keeping(branches, part -> !shared.contains(part));
      conjuncts.addAll(shared);
      if (shared.isEmpty()) {
        conjuncts.add(conjunct);
      } else if (!rest.contains(Literal.TRUE)) {
        conjuncts.add(Expressions.or(rest));
      }
    }
    return conjuncts;
  }

  /**
   * Applies De Morgan's laws to the conjuncts, so that {@code NOT (a < lo OR a > hi)} shows its two
   * bounds.
   */
  private static Expression withNotsInside(Expression condition) {
    List<Expression> conjuncts = Expressions.conjuncts(condition);
    return conjuncts.stream().noneMatch(Inference::negatesSeveral)
        ? condition
        : Expressions.and(
            conjuncts.stream()
                .map(
                    conjunct -> negatesSeveral(conjunct) ? Conditions.is(conjunct, true) : conjunct)
                .toList());
  }

  private static boolean negatesSeveral(Expression condition) {
    return condition instanceof Call not
        && not.is(Builtin.NOT)
        && not.argument(0) instanceof Call inner
        && (inner.is(Builtin.AND) || inner.is(Builtin.OR))
        && !Expressions.isVolatile(inner)
        && Expressions.size(inner) <= LARGEST;
  }

  private static List<Expression> branches(Expression condition) {
    return condition instanceof Call call
            && call.is(Builtin.OR)
            && Expressions.size(call) <= LARGEST
        ? call.arguments()
        : List.of();
  }

  private static List<Expression> keeping(List<Expression> branches, Predicate<Expression> kept) {
    return branches.stream()
        .map(
            branch -> Expressions.and(Expressions.conjuncts(branch).stream().filter(kept).toList()))
        .toList();
  }

  /** From each OR over both sides of a join, returns what every branch demands of one side. */
  static List<Expression> fromBranches(List<Expression> conditions, Predicate<Expression> ofSide) {
    List<Expression> implied = new ArrayList<>();
    for (Expression condition : conditions) {
      List<Expression> parts =
          keeping(branches(condition), part -> Expressions.isHarmless(part) && ofSide.test(part));
      if (!parts.isEmpty() && !parts.contains(Literal.TRUE) && !ofSide.test(condition)) {
        implied.addAll(conjuncts(Expressions.or(parts.stream().distinct().toList())));
      }
    }
    return implied;
  }

  /** Carries comparisons with constants from one side of a join's equalities to the other. */
  static List<Expression> acrossKeys(
      List<Expression> joining, List<Expression> known, Predicate<Expression> ofOtherSide) {
    Map<Integer, List<Call>> comparisons = new HashMap<>();
    for (Expression condition : known) {
      if (condition instanceof Call call
          && COMPARISONS.contains(call.function())
          && call.arguments().size() <= LARGEST) {
        List<Expression> varying =
            call.arguments().stream().filter(part -> !isCarried(part)).toList();
        if (varying.size() == 1 && varying.getFirst() instanceof ColumnRef column) {
          comparisons.computeIfAbsent(column.index(), _ -> new ArrayList<>()).add(call);
        }
      }
    }
    List<Expression> implied = new ArrayList<>();
    for (Expression condition : joining) {
      Conditions.Equality key = Conditions.equality(condition);
      if (key != null && ofOtherSide.test(key.first()) != ofOtherSide.test(key.second())) {
        ColumnRef to = ofOtherSide.test(key.first()) ? key.first() : key.second();
        ColumnRef from = ofOtherSide.test(key.first()) ? key.second() : key.first();
        for (Call comparison : comparisons.getOrDefault(from.index(), List.of())) {
          implied.add(Expressions.replaceColumns(Plans.held(comparison), _ -> to));
        }
      }
    }
    return implied;
  }

  /** A caller's own parameter is not, so that the other side's hash table can be kept. */
  private static boolean isCarried(Expression operand) {
    return operand instanceof Literal
        || (operand instanceof Parameter slot && slot.standsForConstant());
  }

  /** Adds conditions that every row of a plan meets. */
  static List<Expression> addKnown(LogicalPlan plan, List<Expression> known) {
    Planning.step();
    switch (plan) {
      case LogicalPlan.Filter filter ->
          addKnown(filter.input(), known).addAll(Expressions.conjuncts(filter.condition()));
      case LogicalPlan.Unary unary -> addKnown(unary.input(), known);
      case LogicalPlan.Join join when !Plans.padsLeft(join.type()) -> {
        addKnown(join.left(), known);
        if (join.type() == JoinType.INNER) {
          addKnown(join.right(), known).addAll(Expressions.conjuncts(join.condition()));
        }
      }
      default -> {}
    }
    return known;
  }
}
