package dev.weir.planner.logical;

import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.relation.JoinType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Walks logical plans. */
public final class Plans {
  private Plans() {}

  public static LogicalPlan mapInputs(LogicalPlan plan, UnaryOperator<LogicalPlan> rule) {
    List<LogicalPlan> inputs = new ArrayList<>(plan.inputs().size());
    for (LogicalPlan input : plan.inputs()) {
      inputs.add(rule.apply(input));
    }
    return plan.withInputs(inputs);
  }

  /** Applies a rule to each operation, after its inputs. */
  public static LogicalPlan bottomUp(LogicalPlan plan, UnaryOperator<LogicalPlan> rule) {
    List<LogicalPlan> inputs = new ArrayList<>(plan.inputs().size());
    for (LogicalPlan input : plan.inputs()) {
      inputs.add(bottomUp(input, rule));
    }
    return rule.apply(plan.withInputs(inputs));
  }

  /** Returns the ids of the columns that an operation gives. */
  public static Set<Integer> columnIds(LogicalPlan plan) {
    Set<Integer> ids = new HashSet<>();
    addColumnIds(plan, ids);
    return ids;
  }

  private static void addColumnIds(LogicalPlan plan, Set<Integer> ids) {
    switch (plan) {
      case LogicalPlan.Scan scan -> addIds(scan.columns(), ids);
      case LogicalPlan.Range range -> ids.add(range.column().index());
      case LogicalPlan.Union union -> addIds(union.columns(), ids);
      case LogicalPlan.Aggregate aggregate ->
          addIds(aggregate.results(), addIds(aggregate.keys(), ids));
      case LogicalPlan.Extend extend -> addColumnIds(extend.input(), addIds(extend.columns(), ids));
      case LogicalPlan.Expand expand -> addColumnIds(expand.input(), addIds(expand.columns(), ids));
      case LogicalPlan.Unary unary -> addColumnIds(unary.input(), ids);
      case LogicalPlan.Join join -> {
        addColumnIds(join.left(), ids);
        if (givesRight(join.type())) {
          addColumnIds(join.right(), ids);
        }
      }
    }
  }

  /** Adds the id of every column that some expressions read. */
  public static Set<Integer> addIds(List<? extends Expression> expressions, Set<Integer> ids) {
    for (Expression expression : expressions) {
      if (expression instanceof ColumnRef column) {
        ids.add(column.index());
      } else if (expression instanceof Call call) {
        addIds(call.arguments(), ids);
      }
    }
    return ids;
  }

  public static <T> List<T> joined(List<? extends T> first, List<? extends T> second) {
    List<T> all = new ArrayList<>(first.size() + second.size());
    all.addAll(first);
    all.addAll(second);
    return all;
  }

  public static Set<Integer> ids(List<? extends Expression> expressions) {
    return addIds(expressions, new HashSet<>());
  }

  public static boolean readsAny(Expression expression, Set<Integer> ids) {
    return Expressions.contains(
        expression, part -> part instanceof ColumnRef column && ids.contains(column.index()));
  }

  public static boolean readsOnly(Expression expression, Set<Integer> ids) {
    return !Expressions.contains(
        expression, part -> part instanceof ColumnRef column && !ids.contains(column.index()));
  }

  public static boolean readsColumns(Expression expression) {
    return Expressions.contains(expression, ColumnRef.class::isInstance);
  }

  /** Returns whether a join's result has the right side's columns. */
  public static boolean givesRight(JoinType type) {
    return type == JoinType.INNER || padsLeft(type) || padsRight(type);
  }

  /** Returns whether a join may give nulls in place of a left row. */
  public static boolean padsLeft(JoinType type) {
    return type == JoinType.RIGHT_OUTER || type == JoinType.FULL_OUTER;
  }

  public static boolean padsRight(JoinType type) {
    return type == JoinType.LEFT_OUTER || type == JoinType.FULL_OUTER;
  }
}
