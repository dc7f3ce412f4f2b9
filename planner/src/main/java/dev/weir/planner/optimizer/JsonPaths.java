package dev.weir.planner.optimizer;

import dev.weir.core.Planning;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.Variable;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Has a JSON text parsed once for all the constant paths that a chain of operations takes from it.
 * The parse goes just under the first operation that needs a path.
 */
public final class JsonPaths {
  private final ColumnIds ids;

  /** The paths of each text, with inner texts before those that are made from them. */
  private final Map<Expression, List<Expression>> paths = new LinkedHashMap<>();

  private final Map<Expression, ColumnRef> parsed = new HashMap<>();

  private JsonPaths(ColumnIds ids) {
    this.ids = ids;
  }

  public static LogicalPlan share(LogicalPlan plan, ColumnIds ids) {
    if (!(plan instanceof LogicalPlan.Unary top)) {
      return Plans.mapInputs(plan, input -> share(input, ids));
    }
    List<LogicalPlan.Unary> chain = new ArrayList<>(List.of(top));
    while (isStreaming(chain.getLast().input())) {
      chain.add((LogicalPlan.Unary) chain.getLast().input());
    }
    JsonPaths rule = new JsonPaths(ids);
    chain.forEach(step -> Plans.expressions(step).forEach(rule::find));
    rule.paths.values().removeIf(own -> own.size() < 2);
    LogicalPlan result = share(chain.getLast().input(), ids);
    for (LogicalPlan.Unary step : chain.reversed()) {
      LogicalPlan input = result;
      result = rule.paths.isEmpty() ? Plans.mapInputs(step, _ -> input) : rule.over(input, step);
    }
    return result;
  }

  private static boolean isStreaming(LogicalPlan step) {
    return step instanceof LogicalPlan.Filter
        || step instanceof LogicalPlan.Extend
        || step instanceof LogicalPlan.Generate;
  }

  private static boolean isPath(Expression value) {
    return value instanceof Call call
        && call.is(Builtin.JSON_PATH)
        && call.argument(1) instanceof Literal(String _, DataType _);
  }

  private void find(Expression value) {
    if (!(value instanceof Call call)) {
      return;
    }
    Planning.step();
    call.arguments().forEach(this::find);
    if (isPath(call)
        && Expressions.isHarmless(call)
        && !Expressions.readsLambdaVariable(call)
        && !Expressions.contains(call, Variable.class::isInstance)) {
      List<Expression> known = paths.computeIfAbsent(call.argument(0), _ -> new ArrayList<>());
      if (!known.contains(call.argument(1))) {
        known.add(call.argument(1));
      }
    }
  }

  private static boolean reads(Expression value, Expression text) {
    return Expressions.contains(
        value, part -> isPath(part) && ((Call) part).argument(0).equals(text));
  }

  private LogicalPlan over(LogicalPlan input, LogicalPlan.Unary given) {
    List<Expression> texts =
        paths.keySet().stream()
            .filter(text ->
                !parsed.containsKey(text)
                    && Plans.expressions(given).stream().anyMatch(value -> reads(value, text)))
            .toList();
    LogicalPlan plan = input;
    LogicalPlan.Unary step = given;
    if (!texts.isEmpty() && given instanceof LogicalPlan.Filter filter) {
      // The conditions that can go first spare the parse some rows.
      List<Expression> first = new ArrayList<>();
      List<Expression> later = new ArrayList<>();
      for (Expression test : Expressions.conjuncts(filter.condition())) {
        boolean free =
            texts.stream().noneMatch(text -> reads(test, text))
                && (later.isEmpty() || Expressions.isHarmless(test));
        (free ? first : later).add(test);
      }
      plan = LogicalPlan.Filter.of(plan, first.stream().map(this::rewrite).toList());
      step = new LogicalPlan.Filter(plan, Expressions.and(later));
    }
    for (Expression text : texts) {
      Expression all =
          Functions.call(
              Builtin.JSON_PATHS.sqlName(),
              Plans.joined(List.of(rewrite(text)), Objects.requireNonNull(paths.get(text))));
      ColumnRef column = ids.columnFor(all);
      parsed.put(text, column);
      plan = new LogicalPlan.Extend(plan, List.of(column), List.of(all));
    }
    return step.withInput(plan).map(this::rewrite);
  }

  private Expression rewrite(Expression value) {
    if (!(value instanceof Call call)) {
      return value;
    }
    ColumnRef all = isPath(call) ? parsed.get(call.argument(0)) : null;
    if (all == null) {
      return Expressions.mapArguments(call, this::rewrite);
    }
    int position = Objects.requireNonNull(paths.get(call.argument(0))).indexOf(call.argument(1));
    return Functions.call(
        Builtin.FIELD, all, Literal.of(((StructType) all.type()).field(position).name()));
  }
}
