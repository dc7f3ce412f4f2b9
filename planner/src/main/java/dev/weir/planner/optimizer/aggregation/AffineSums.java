package dev.weir.planner.optimizer.aggregation;

import dev.weir.core.Planning;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Effect;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.aggregate.AggregateCall.Function;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Coercion;
import dev.weir.expressions.function.aggregate.Aggregates;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.LogicalPlan.Aggregate;
import dev.weir.planner.logical.Plans;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Computes many sums of {@code a * x + b}, for one integer or decimal {@code x}, from its sum and
 * count. Each step of such an expression is monotonic, so it overflows for some row just when it
 * does for the least or greatest {@code x}. It is computed for those, which raises the error that a
 * row would have.
 */
public record AffineSums(ColumnIds ids) {

  /** Up to this scale, arithmetic on decimals of 38 digits does not round. */
  private static final int MOST_SCALE = 6;

  /** This leaves a total room for more rows than the sum's own type has. */
  private static final int MOST_DIGITS = 26;

  /**
   * An expression that equals {@code factor * base + offset}.
   *
   * @param steps computes it from a value of the base
   * @param checked the ends of the base's range at which it may overflow, as MIN and MAX
   */
  private record Affine(
      Expression base,
      BigDecimal factor,
      BigDecimal offset,
      UnaryOperator<Expression> steps,
      Set<Function> checked) {}

  public LogicalPlan rewrite(LogicalPlan plan) {
    if (!(plan instanceof Aggregate aggregate) || aggregate.calls().size() < leastSums(aggregate)) {
      return plan;
    }
    Map<Aggregation, Affine> sums = new HashMap<>();
    Map<Expression, Integer> uses = new HashMap<>();
    for (Aggregation call : aggregate.calls()) {
      if (call.function() == Function.SUM
          && !call.distinct()
          && isExact(call.arguments().getFirst())
          && !Expressions.isVolatile(call.arguments().getFirst())) {
        Affine affine = affine(call.arguments().getFirst());
        sums.put(call, affine);
        uses.merge(affine.base(), 1, Integer::sum);
      }
    }
    sums.values().removeIf(affine -> uses.getOrDefault(affine.base(), 0) < leastSums(aggregate));
    if (sums.isEmpty()) {
      return aggregate;
    }
    Map<Aggregation, ColumnRef> states = new LinkedHashMap<>();
    List<ColumnRef> columns = new ArrayList<>();
    List<Expression> totals = new ArrayList<>();
    for (int at = 0; at < aggregate.calls().size(); at++) {
      Aggregation call = aggregate.calls().get(at);
      Affine affine = sums.get(call);
      if (affine != null) {
        columns.add(aggregate.results().get(at));
        totals.add(total(affine, call.type(), states));
      }
    }
    Aggregate others = Aggregations.keeping(aggregate, call -> !sums.containsKey(call));
    return new LogicalPlan.Extend(
        new Aggregate(
            aggregate.input(),
            aggregate.keys(),
            Plans.joined(others.results(), List.copyOf(states.values())),
            Plans.joined(others.calls(), List.copyOf(states.keySet()))),
        columns,
        totals);
  }

  /**
   * Fewer sums cost less than the states that would replace them. With no groups, a least or
   * greatest value is nearly free.
   */
  private static int leastSums(Aggregate aggregate) {
    return aggregate.keys().isEmpty() ? 2 : 4;
  }

  private Expression total(Affine affine, DataType type, Map<Aggregation, ColumnRef> states) {
    Expression base = affine.base();
    DataType wide =
        new DecimalType(DecimalType.MAX_PRECISION, Coercion.asDecimal(base.type()).scale());
    Expression total = times(state(Function.SUM, base, wide, states), affine.factor());
    if (affine.offset().signum() != 0) {
      total =
          Functions.call(
              "+",
              total,
              times(state(Function.COUNT, base, DataTypes.LongType, states), affine.offset()));
    }
    List<Expression> checks = new ArrayList<>();
    for (Function end : affine.checked()) {
      checks.add(
          Functions.call(
              Builtin.IS_NOT_NULL, affine.steps().apply(state(end, base, base.type(), states))));
    }
    return Aggregates.when(Expressions.and(checks), Casts.cast(total, type));
  }

  private static Expression times(Expression value, BigDecimal factor) {
    return factor.compareTo(BigDecimal.ONE) == 0
        ? value
        : Functions.call("*", value, Literal.of(factor));
  }

  /** A least or greatest value keeps the base's name, for the message of an overflow. */
  private ColumnRef state(
      Function function, Expression base, DataType type, Map<Aggregation, ColumnRef> states) {
    return states.computeIfAbsent(
        new Aggregation(function, List.of(base), false, type),
        call ->
            function == Function.MIN || function == Function.MAX
                ? ids.columnFor(base).asNullable()
                : Aggregations.result(call, ids));
  }

  private static boolean isExact(Expression value) {
    return value.type().kind().isIntegral()
        || (value.type() instanceof DecimalType(int precision, int scale)
            && precision <= MOST_DIGITS
            && scale <= MOST_SCALE);
  }

  private static Affine affine(Expression value) {
    Planning.step();
    Affine found =
        value instanceof Call call && call.arguments().size() > 0 ? throughLastStep(call) : null;
    return found != null
            && Math.max(found.factor().precision(), found.offset().precision()) <= MOST_DIGITS
        ? found
        : new Affine(value, BigDecimal.ONE, BigDecimal.ZERO, UnaryOperator.identity(), Set.of());
  }

  private static @Nullable Affine throughLastStep(Call call) {
    if (call.is(Builtin.CASE) && call.equals(Aggregates.when(call.argument(0), call.argument(1)))) {
      // This is a FILTER, which the base takes over.
      Affine inner = affine(call.argument(1));
      return new Affine(
          Aggregates.when(call.argument(0), inner.base()),
          inner.factor(),
          inner.offset(),
          inner.steps(),
          inner.checked());
    }
    if (!call.arguments().stream().allMatch(AffineSums::isExact)) {
      return null;
    }
    if (call.is(Builtin.CAST)) {
      boolean widens =
          call.effect() == Effect.PURE
              && Coercion.asDecimal(call.type()).scale()
                  >= Coercion.asDecimal(call.argument(0).type()).scale();
      return widens ? step(call, 0, BigDecimal.ONE, BigDecimal.ZERO) : null;
    }
    int varying = call.argument(0) instanceof Literal ? 1 : 0;
    if (call.arguments().size() != 2
        || !(call.argument(1 - varying) instanceof Literal(Number number, DataType _))) {
      return null;
    }
    BigDecimal constant =
        number instanceof BigDecimal exact ? exact : BigDecimal.valueOf(number.longValue());
    return switch (call.function()) {
      case Builtin.ADD -> step(call, varying, BigDecimal.ONE, constant);
      case Builtin.MULTIPLY -> step(call, varying, constant, BigDecimal.ZERO);
      case Builtin.SUBTRACT ->
          varying == 0
              ? step(call, 0, BigDecimal.ONE, constant.negate())
              : step(call, 1, BigDecimal.ONE.negate(), constant);
      default -> null;
    };
  }

  /** Describes a call that multiplies one of its arguments by a factor, and then adds an offset. */
  private static Affine step(Call call, int varying, BigDecimal factor, BigDecimal offset) {
    Affine inner = affine(call.argument(varying));
    Set<Function> checked = EnumSet.noneOf(Function.class);
    checked.addAll(inner.checked());
    if (call.effect() == Effect.MAY_FAIL && factor.compareTo(BigDecimal.ONE) == 0) {
      // Adding a constant overflows at one end only.
      checked.add(offset.signum() * inner.factor().signum() >= 0 ? Function.MAX : Function.MIN);
    } else if (call.effect() == Effect.MAY_FAIL) {
      checked.addAll(List.of(Function.MIN, Function.MAX));
    }
    UnaryOperator<Expression> steps =
        base -> {
          List<Expression> arguments = new ArrayList<>(call.arguments());
          arguments.set(varying, inner.steps().apply(base));
          return call.withArguments(arguments);
        };
    return new Affine(
        inner.base(),
        inner.factor().multiply(factor),
        inner.offset().multiply(factor).add(offset),
        steps,
        checked);
  }
}
