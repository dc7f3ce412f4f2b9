package dev.weir.planner;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.Parameter;
import dev.weir.expressions.ParameterValues;
import dev.weir.expressions.eval.Constants;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Sharing;
import java.util.IdentityHashMap;

/**
 * An analysed plan with slots for the constants that its filters compare values with. Queries that
 * differ only in those have equal plans. Types are settled by now, so a slot changes no result.
 */
public final class LiftedConstants {
  private final ParameterValues values = new ParameterValues();
  private final IdentityHashMap<Object, Integer> uses = new IdentityHashMap<>();
  private final Constants constants;
  private final LogicalPlan plan;

  LiftedConstants(LogicalPlan analysed, Constants constants) {
    this.constants = constants;
    Sharing.countUses(analysed, uses);
    plan = lift(analysed);
  }

  public LogicalPlan plan() {
    return plan;
  }

  public ParameterValues values() {
    return values;
  }

  /**
   * A plan that is cached or has several uses stays as it is, since it is known by its identity.
   */
  private LogicalPlan lift(LogicalPlan step) {
    if (step instanceof LogicalPlan.Shared mark && uses.getOrDefault(mark.identity(), 0) == 1) {
      return lift(mark.input());
    }
    if (step instanceof LogicalPlan.Cached || step instanceof LogicalPlan.Shared) {
      return step;
    }
    LogicalPlan above = Plans.mapInputs(step, this::lift);
    return above instanceof LogicalPlan.Filter filter
        ? new LogicalPlan.Filter(filter.input(), lift(filter.condition()))
        : above;
  }

  private Expression lift(Expression condition) {
    if (!(condition instanceof Call call && call.function() instanceof Builtin operator)) {
      return condition;
    }
    if (operator == Builtin.AND || operator == Builtin.OR || operator == Builtin.NOT) {
      return Expressions.mapArguments(call, this::lift);
    }
    return operator.isComparison() && Plans.readsColumns(call)
        ? Expressions.mapArguments(call, this::slot)
        : call;
  }

  /** TRUE stays, since a slot in place of that of IS TRUE would hide the keys of a join. */
  private Expression slot(Expression operand) {
    if (!(folded(operand) instanceof Literal constant)
        || constant.nullable()
        || constant.equals(Literal.TRUE)
        || constant.type().kind().isNested()) {
      return operand;
    }
    Parameter slot = Parameter.forConstant(values.size() + 1, constant.type());
    values.set(slot.name(), constant);
    return slot;
  }

  /** Does the cast that a comparison gave a constant, as when a date is written as a string. */
  private Expression folded(Expression operand) {
    return operand instanceof Call cast
            && (cast.is(Builtin.CAST) || cast.is(Builtin.ZONED_CAST))
            && cast.argument(0) instanceof Literal
        ? constants.fold(cast)
        : operand;
  }
}
