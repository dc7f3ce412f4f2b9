package dev.weir.planner.logical;

import dev.weir.core.Planning;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Effect;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.ScalarFunction;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.expressions.relation.JoinType;
import dev.weir.expressions.window.WindowCall;
import dev.weir.planner.syntax.Limits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Walks logical plans. */
public final class Plans {
  private Plans() {}

  /** Counts the heap of an expression that is about to be copied, and returns the expression. */
  public static Expression held(Expression value) {
    Planning.hold(Expressions.heapBytes(value));
    return value;
  }

  public static LogicalPlan mapInputs(LogicalPlan plan, UnaryOperator<LogicalPlan> rule) {
    Planning.step();
    List<LogicalPlan> inputs = new ArrayList<>(plan.inputs().size());
    for (LogicalPlan input : plan.inputs()) {
      inputs.add(rule.apply(input));
    }
    return over(plan, inputs);
  }

  /**
   * An operation whose inputs have not changed stays the same object, so that what is known of it
   * still applies.
   */
  @SuppressWarnings("ReferenceEquality") // Comparing plans by value would walk them.
  private static LogicalPlan over(LogicalPlan plan, List<LogicalPlan> inputs) {
    List<LogicalPlan> before = plan.inputs();
    for (int at = 0; at < inputs.size(); at++) {
      if (inputs.get(at) != before.get(at)) {
        return plan.withInputs(inputs);
      }
    }
    return plan;
  }

  /** Applies a rule to each operation, after its inputs. */
  public static LogicalPlan bottomUp(LogicalPlan plan, UnaryOperator<LogicalPlan> rule) {
    Planning.step();
    List<LogicalPlan> inputs = new ArrayList<>(plan.inputs().size());
    for (LogicalPlan input : plan.inputs()) {
      inputs.add(bottomUp(input, rule));
    }
    return rule.apply(over(plan, inputs));
  }

  /** Rewrites the expressions and columns of every operation. */
  public static LogicalPlan mapAll(LogicalPlan plan, Rewrite rewrite) {
    return bottomUp(plan, operation -> operation.map(rewrite));
  }

  /** Visits each operation, before its inputs. */
  public static void forEach(LogicalPlan plan, Consumer<LogicalPlan> visitor) {
    Planning.step();
    visitor.accept(plan);
    for (LogicalPlan input : plan.inputs()) {
      forEach(input, visitor);
    }
  }

  public static boolean anyStep(LogicalPlan plan, Predicate<LogicalPlan> test) {
    Planning.step();
    if (test.test(plan)) {
      return true;
    }
    for (LogicalPlan input : plan.inputs()) {
      if (anyStep(input, test)) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether an operation itself, and not its inputs, raises an error for some rows. */
  public static boolean mayFail(LogicalPlan step) {
    return expressions(step).stream().anyMatch(Plans::mayFailOnRows)
        || (step instanceof LogicalPlan.Aggregate aggregate
            && aggregate.calls().stream().anyMatch(Aggregation::mayFail));
  }

  /** Leaves out the calls on constants, which fail for every row or for none. */
  public static boolean mayFailOnRows(Expression value) {
    return value instanceof Call call
        && Expressions.mayFail(call)
        && (call.effect() == Effect.MAY_FAIL
            ? readsColumns(call)
            : call.arguments().stream().anyMatch(Plans::mayFailOnRows));
  }

  /** Returns every cache that a plan may read. */
  public static List<Cache> caches(LogicalPlan plan) {
    List<Cache> caches = new ArrayList<>();
    forEach(
        plan,
        step -> {
          if (step instanceof LogicalPlan.Cached cached) {
            caches.add(cached.cache());
          }
        });
    return caches;
  }

  /** Returns an operation's own expressions and columns. */
  public static List<Expression> expressions(LogicalPlan plan) {
    List<Expression> found = new ArrayList<>();
    var _ =
        plan.map(expression -> {
          found.add(expression);
          return expression;
        });
    return found;
  }

  /** Returns the columns that an operation itself makes. */
  public static List<ColumnRef> made(LogicalPlan plan) {
    return switch (plan) {
      case LogicalPlan.Scan scan -> scan.columns();
      case LogicalPlan.SharedScan scan -> scan.columns();
      case LogicalPlan.Range range -> List.of(range.column());
      case LogicalPlan.Union union -> union.columns();
      case LogicalPlan.Recursive recursive -> recursive.columns();
      case LogicalPlan.Aggregate aggregate -> aggregate.results();
      case LogicalPlan.Extend extend -> extend.columns();
      case LogicalPlan.Expand expand -> expand.columns();
      case LogicalPlan.Generate generate -> generate.columns();
      case LogicalPlan.Window window -> window.columns();
      case LogicalPlan.MapPartitions map -> map.columns();
      case LogicalPlan.Join join -> join.mark() == null ? List.of() : List.of(join.mark());
      case LogicalPlan.Filter _,
          LogicalPlan.Sort _,
          LogicalPlan.Limit _,
          LogicalPlan.Repartition _,
          LogicalPlan.Coalesce _,
          LogicalPlan.SortWithin _,
          LogicalPlan.RequireUnique _,
          LogicalPlan.Hint _,
          LogicalPlan.Note _,
          LogicalPlan.Cached _,
          LogicalPlan.Shared _ ->
          List.of();
    };
  }

  /** Returns the columns that an operation gives, nullable as they were where they were made. */
  public static List<ColumnRef> columns(LogicalPlan plan) {
    List<ColumnRef> columns = new ArrayList<>();
    addColumns(plan, columns);
    return columns;
  }

  private static void addColumns(LogicalPlan plan, List<ColumnRef> columns) {
    Planning.step();
    switch (plan) {
      case LogicalPlan.Aggregate aggregate -> columns.addAll(aggregate.keys());
      case LogicalPlan.Shared shared -> columns.addAll(shared.columns());
      case LogicalPlan.MapPartitions _ -> {}
      case LogicalPlan.Filter _,
          LogicalPlan.Extend _,
          LogicalPlan.Expand _,
          LogicalPlan.Generate _,
          LogicalPlan.Sort _,
          LogicalPlan.Limit _,
          LogicalPlan.Repartition _,
          LogicalPlan.Coalesce _,
          LogicalPlan.SortWithin _,
          LogicalPlan.RequireUnique _,
          LogicalPlan.Hint _,
          LogicalPlan.Note _,
          LogicalPlan.Cached _,
          LogicalPlan.Window _ ->
          addColumns(plan.inputs().getFirst(), columns);
      case LogicalPlan.Join join -> {
        addColumns(join.left(), columns);
        if (givesRight(join.type())) {
          addColumns(join.right(), columns);
        }
      }
      case LogicalPlan.Leaf _, LogicalPlan.Union _, LogicalPlan.Recursive _ -> {}
    }
    columns.addAll(made(plan));
  }

  public static Set<Integer> columnIds(LogicalPlan plan) {
    return ids(columns(plan));
  }

  private static Set<Integer> madeAnywhere(LogicalPlan plan) {
    Set<Integer> ids = new LinkedHashSet<>();
    forEach(plan, operation -> addIds(made(operation), ids));
    return ids;
  }

  /** Returns each mention of a column of an enclosing query, from the top of a plan down. */
  public static List<ColumnRef> outerColumns(LogicalPlan plan) {
    Set<Integer> own = madeAnywhere(plan);
    List<ColumnRef> outer = new ArrayList<>();
    forEach(
        plan,
        operation -> {
          if (!(operation instanceof LogicalPlan.Shared)) {
            forEachColumn(
                expressions(operation),
                column -> {
                  if (!own.contains(column.index())) {
                    outer.add(column);
                  }
                });
          }
        });
    return outer;
  }

  /** Returns the rewrite that gives every column made in a plan a new id, for a second copy. */
  public static Rewrite renumbering(LogicalPlan plan, ColumnIds ids) {
    Map<Integer, Integer> fresh = new HashMap<>();
    Set<Integer> made = madeAnywhere(plan);
    Limits.checkCopy(made.size());
    made.forEach(id -> fresh.put(id, ids.reserve(1)));
    return Rewrite.ofColumns(
        column -> column.withIndex(fresh.getOrDefault(column.index(), column.index())));
  }

  public static void forEachColumn(
      List<? extends Expression> expressions, Consumer<ColumnRef> visitor) {
    for (Expression expression : expressions) {
      Planning.step();
      if (expression instanceof ColumnRef column) {
        visitor.accept(column);
      } else if (expression instanceof Call call) {
        forEachColumn(call.arguments(), visitor);
      }
    }
  }

  /** Adds the id of every column that some expressions read. */
  public static Set<Integer> addIds(List<? extends Expression> expressions, Set<Integer> ids) {
    forEachColumn(expressions, column -> ids.add(column.index()));
    return ids;
  }

  public static <T> List<T> joined(List<? extends T> first, List<? extends T> second) {
    List<T> all = new ArrayList<>(first.size() + second.size());
    all.addAll(first);
    all.addAll(second);
    return all;
  }

  /** Returns each id once, as the keys of an aggregation must be. */
  public static List<ColumnRef> distinct(List<ColumnRef> columns) {
    Set<Integer> seen = new HashSet<>();
    return columns.stream().filter(column -> seen.add(column.index())).toList();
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

  /** Returns whether two runs of a plan are sure to give the same rows. */
  public static boolean isRepeatable(LogicalPlan plan) {
    return !anyStep(
        plan,
        step ->
            switch (step) {
              case LogicalPlan.Limit _, LogicalPlan.Window _, LogicalPlan.MapPartitions _ -> true;
              case LogicalPlan.Aggregate aggregate
                  when !aggregate.calls().stream().allMatch(Aggregation::ignoresOrder) ->
                  true;
              case LogicalPlan.Filter _,
                  LogicalPlan.Extend _,
                  LogicalPlan.Expand _,
                  LogicalPlan.Generate _,
                  LogicalPlan.Aggregate _,
                  LogicalPlan.Sort _,
                  LogicalPlan.Repartition _,
                  LogicalPlan.Coalesce _,
                  LogicalPlan.SortWithin _,
                  LogicalPlan.RequireUnique _,
                  LogicalPlan.Hint _,
                  LogicalPlan.Note _,
                  LogicalPlan.Cached _,
                  LogicalPlan.Shared _,
                  LogicalPlan.Leaf _,
                  LogicalPlan.Join _,
                  LogicalPlan.Recursive _,
                  LogicalPlan.Union _ ->
                  expressions(step).stream().anyMatch(Expressions::isVolatile);
            });
  }

  /** Returns whether a step, apart from its inputs, runs a user's Java code. */
  public static boolean callsJava(LogicalPlan step) {
    return step instanceof LogicalPlan.MapPartitions
        || (step instanceof LogicalPlan.Aggregate groups
            && groups.calls().stream().anyMatch(call -> call.code() != null))
        || (step instanceof LogicalPlan.Window window
            && window.calls().stream()
                .anyMatch(each ->
                    each.call() instanceof WindowCall.Aggregate total
                        && total.call().code() != null))
        || expressions(step).stream()
            .anyMatch(value ->
                Expressions.contains(
                    value,
                    part ->
                        part instanceof Call call
                            && call.function() instanceof ScalarFunction.UserDefined));
  }
}
