package dev.weir.planner.logical;

import dev.weir.core.Inert;
import dev.weir.core.Planning;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.aggregate.Aggregation;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** A logical plan as an indented tree. Each column has its id after its name. */
public final class LogicalText {
  private final StringBuilder text = new StringBuilder();
  private final Set<Object> written = Collections.newSetFromMap(new IdentityHashMap<>());

  private LogicalText() {}

  public static String of(LogicalPlan plan, List<ColumnRef> result) {
    LogicalText tree = new LogicalText();
    tree.text.append(Inert.line("Project " + list(result))).append('\n');
    tree.write(plan, "", true);
    return tree.text.toString();
  }

  private void write(LogicalPlan plan, String indent, boolean last) {
    if (plan instanceof LogicalPlan.Shared
        || plan instanceof LogicalPlan.Note
        || plan instanceof LogicalPlan.Cached) {
      write(plan.inputs().getFirst(), indent, last);
      return;
    }
    String line = indent + (last ? "+- " : ":- ") + Inert.line(describe(plan));
    Planning.hold(2L * line.length());
    text.append(line).append('\n');
    List<LogicalPlan> inputs =
        plan instanceof LogicalPlan.SharedScan scan && written.add(scan.shared().identity())
            ? scan.shared().inputs()
            : plan.inputs();
    for (int at = 0; at < inputs.size(); at++) {
      write(inputs.get(at), indent + (last ? "   " : ":  "), at == inputs.size() - 1);
    }
  }

  private static String describe(LogicalPlan plan) {
    return switch (plan) {
      case LogicalPlan.Scan scan -> "Relation " + scan.table().name() + " " + list(scan.columns());
      case LogicalPlan.Range range ->
          "Range ("
              + range.start()
              + ", "
              + range.end()
              + ", step="
              + range.step()
              + ") "
              + sql(range.column());
      case LogicalPlan.Filter filter -> "Filter " + sql(filter.condition());
      case LogicalPlan.Extend extend ->
          "Extend "
              + named(extend.values().stream().map(LogicalText::sql).toList(), extend.columns());
      case LogicalPlan.Generate generate ->
          "Generate " + list(List.of(generate.value())) + ", " + list(generate.columns());
      case LogicalPlan.Expand expand ->
          "Expand "
              + expand.variants().stream().map(LogicalText::list).toList()
              + ", "
              + list(expand.columns());
      case LogicalPlan.Aggregate aggregate ->
          "Aggregate "
              + list(aggregate.keys())
              + ", "
              + named(
                  aggregate.calls().stream().map(Aggregation::sql).toList(), aggregate.results());
      case LogicalPlan.Window window ->
          "Window "
              + named(
                  window.calls().stream().map(call -> call.call().sql()).toList(), window.columns())
              + ", "
              + list(window.partition())
              + ", "
              + order(window.order());
      case LogicalPlan.Join join -> "Join " + join.type() + ", " + sql(join.condition());
      case LogicalPlan.Sort sort ->
          "Sort "
              + order(sort.keys())
              + (sort.limit() == Long.MAX_VALUE ? "" : ", first " + sort.limit());
      case LogicalPlan.SortWithin sort -> "Sort " + order(sort.keys()) + ", within partitions";
      case LogicalPlan.Limit limit ->
          "Limit "
              + (limit.limit() == Long.MAX_VALUE ? "all" : Long.toString(limit.limit()))
              + (limit.offset() == 0 ? "" : ", offset " + limit.offset());
      case LogicalPlan.Repartition repartition ->
          "Repartition "
              + repartition.distribution()
              + " "
              + list(repartition.keys().stream().map(LogicalPlan.Order::value).toList())
              + (repartition.partitions() == 0 ? "" : ", " + repartition.partitions());
      case LogicalPlan.Coalesce coalesce -> "Coalesce " + coalesce.partitions();
      case LogicalPlan.Hint hint -> "Hint " + hint.hint();
      default -> plan.getClass().getSimpleName() + " " + list(Plans.made(plan));
    };
  }

  private static String sql(Expression value) {
    return Expressions.replaceColumns(
            value,
            column ->
                new ColumnRef(
                    column.index(),
                    column.name() + "#" + column.index(),
                    column.type(),
                    column.nullable()))
        .sql();
  }

  private static List<String> list(List<? extends Expression> values) {
    return values.stream().map(LogicalText::sql).toList();
  }

  private static List<String> named(List<String> values, List<ColumnRef> columns) {
    return IntStream.range(0, values.size())
        .mapToObj(at -> values.get(at) + " AS " + sql(columns.get(at)))
        .toList();
  }

  private static List<String> order(List<LogicalPlan.Order> keys) {
    return keys.stream()
        .map(key ->
            sql(key.value())
                + (key.descending() ? " DESC" : " ASC")
                + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"))
        .toList();
  }
}
