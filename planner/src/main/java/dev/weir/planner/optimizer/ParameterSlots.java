package dev.weir.planner.optimizer;

import dev.weir.core.Planning;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.Parameter;
import dev.weir.expressions.ParameterValues;
import dev.weir.expressions.eval.Constants;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.tables.LiteralTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Tells whether a query with slots for its parameters is the query that their values would give.
 */
public final class ParameterSlots {
  /** Past these sizes, the constants of IN and VALUES make a far better plan than slots would. */
  private static final int LONGEST_LIST = 32;

  private static final int MOST_VALUES = 256;

  private final ParameterValues values;
  private final ConstantFolding folding;
  private final List<Object> outline = new ArrayList<>();

  /** Numbers the columns as they are met, since VALUES takes more ids with slots than without. */
  private final Map<Integer, Integer> numbers = new HashMap<>();

  private ParameterSlots(ParameterValues values, Constants constants) {
    this.values = values;
    folding = new ConstantFolding(constants);
  }

  /**
   * Some rules look at a constant's value, as when an integer beside a decimal takes only the
   * digits that it needs. The two plans differ if one has.
   */
  public static boolean changeNothing(
      LogicalPlan withSlots,
      LogicalPlan withConstants,
      ParameterValues values,
      Constants constants) {
    return outline(withSlots, values, constants).equals(outline(withConstants, values, constants));
  }

  private static List<Object> outline(
      LogicalPlan plan, ParameterValues values, Constants constants) {
    ParameterSlots slots = new ParameterSlots(values, constants);
    slots.add(plan);
    return slots.outline;
  }

  private void add(LogicalPlan step) {
    Planning.step();
    if (step instanceof LogicalPlan.Scan scan
        && scan.table() instanceof LiteralTable table
        && table.estimatedRows() * scan.columns().size() <= MOST_VALUES) {
      scan.columns().forEach(this::add);
      for (int row = 0; row < table.estimatedRows(); row++) {
        for (int at = 0; at < scan.columns().size(); at++) {
          add(new Literal(table.value(row, at), scan.columns().get(at).type()));
        }
      }
    } else if (step instanceof LogicalPlan.Expand rows
        && rows.input() instanceof LogicalPlan.Range one
        && one.start() == 0
        && one.end() == 1) {
      rows.columns().forEach(this::add);
      rows.variants().forEach(row -> row.forEach(this::add));
    } else {
      outline.add(step.getClass());
      Plans.expressions(step).forEach(this::add);
      step.inputs().forEach(this::add);
    }
  }

  private void add(Expression value) {
    outline.add(shape(folding.apply(filled(value))));
  }

  private Expression filled(Expression value) {
    return switch (value) {
      case Parameter slot -> values.get(slot);
      case ColumnRef column ->
          new ColumnRef(
              numbers.computeIfAbsent(column.index(), _ -> numbers.size()),
              "",
              column.type(),
              true);
      case Call call -> Expressions.mapArguments(call, this::filled);
      default -> value;
    };
  }

  /** Returns what is equal for two expressions that differ only in how they write a short IN. */
  private static Object shape(Expression value) {
    if (!(value instanceof Call call)) {
      return value;
    }
    List<Expression> branches = branches(call);
    return branches.size() > 1 && branches.size() <= LONGEST_LIST
        ? branches.stream().map(ParameterSlots::shape).collect(Collectors.toSet())
        : List.of(
            call.function(),
            call.type(),
            call.arguments().stream().map(ParameterSlots::shape).toList());
  }

  private static List<Expression> branches(Expression value) {
    if (value instanceof Call list
        && list.is(Builtin.IN)
        && list.arguments().size() <= LONGEST_LIST + 1) {
      return list.arguments().stream()
          .skip(1)
          .<Expression>map(
              each -> Call.of(Builtin.EQUAL, List.of(list.argument(0), each), list.type()))
          .toList();
    }
    return value instanceof Call any && any.is(Builtin.OR)
        ? any.arguments().stream().flatMap(each -> branches(each).stream()).toList()
        : List.of(value);
  }
}
