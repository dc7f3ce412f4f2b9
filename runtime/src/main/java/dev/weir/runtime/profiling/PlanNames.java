package dev.weir.runtime.profiling;

import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.aggregate.AggregateCall;
import dev.weir.expressions.relation.SortKey;
import dev.weir.expressions.text.TextFormatter;
import dev.weir.expressions.window.WindowCall;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.PlanNode;
import dev.weir.types.DataType;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a plan's columns and expressions, with the user's constants or with {@code ?} for each.
 */
final class PlanNames {
  private static final String HIDDEN = "?";

  /** A name that may have been made from an expression's text, constants and all. */
  private static final Pattern GENERATED =
      Pattern.compile("(?s).*([(')]| LIKE | WHEN ).*|[-~\\d].*");

  private final boolean values;

  /** By a column's name, what to show for it. */
  private final Map<String, String> shown = new HashMap<>();

  PlanNames(boolean values) {
    this.values = values;
  }

  /** Learns the names of the columns that a node makes. Its inputs must have been met. */
  void meet(PlanNode node, boolean readsFiles) {
    if (values) {
      return;
    }
    List<String> made =
        switch (node.operation()) {
          case Operation.Scan _ when readsFiles -> List.of(node.schema().fieldNames());
          case Operation.Project project -> sql(project.expressions(), node.inputs());
          case Operation.Expand expand ->
              expand.projections().stream().map(row -> sql(row, node.inputs())).toList().getFirst();
          case Operation.Aggregate aggregate ->
              aggregate.calls().stream().map(call -> sql(call, node)).toList();
          case Operation.Window window ->
              window.calls().stream().map(call -> sql(call, node)).toList();
          default -> List.of();
        };
    int first = node.schema().size() - made.size();
    for (int at = 0; at < made.size(); at++) {
      String name = node.schema().field(first + at).name();
      if (readsFiles) {
        shown.put(name, name);
      } else if (GENERATED.matcher(name).matches()) {
        shown.putIfAbsent(name, SqlText.shorten(made.get(at)));
      }
    }
  }

  String column(PlanNode node, int position) {
    String name = node.schema().field(position).name();
    return values
        ? name
        : shown.getOrDefault(name, GENERATED.matcher(name).matches() ? "_c" + position : name);
  }

  List<String> columns(PlanNode node, List<Integer> positions) {
    return positions.stream().map(position -> column(node, position)).toList();
  }

  List<String> columns(PlanNode node) {
    return IntStream.range(0, node.schema().size())
        .mapToObj(position -> column(node, position))
        .toList();
  }

  List<String> order(PlanNode node, List<SortKey> keys) {
    return keys.stream()
        .map(key ->
            column(node, key.column())
                + (key.descending() ? " DESC" : " ASC")
                + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"))
        .toList();
  }

  List<String> sql(List<Expression> expressions, List<PlanNode> inputs) {
    return expressions.stream().map(expression -> sql(expression, inputs)).toList();
  }

  /** Writes an expression over the columns of one input, or of two side by side. */
  String sql(Expression expression, List<PlanNode> inputs) {
    return (values ? expression : masked(expression, inputs)).sql();
  }

  private Expression masked(Expression expression, List<PlanNode> inputs) {
    return switch (expression) {
      case Call call -> Expressions.mapArguments(call, argument -> masked(argument, inputs));
      case ColumnRef column -> {
        int width = inputs.getFirst().schema().size();
        yield named(
            column.index() < width
                ? column(inputs.getFirst(), column.index())
                : column(inputs.getLast(), column.index() - width),
            column);
      }
      case Literal(Object value, DataType _) when value != null -> {
        // A constant that is selected gives its text to its column.
        shown.putIfAbsent(SqlText.shorten(TextFormatter.format(value)), HIDDEN);
        yield named(HIDDEN, expression);
      }
      default -> expression;
    };
  }

  private static Expression named(String name, Expression like) {
    return new ColumnRef(0, name, like.type(), like.nullable());
  }

  String sql(AggregateCall call, PlanNode node) {
    List<String> arguments = columns(node.inputs().getFirst(), call.arguments());
    return values
        ? call.sql()
        : call(call.function().name(), arguments.isEmpty() ? List.of("1") : arguments);
  }

  String sql(WindowCall call, PlanNode node) {
    return values
        ? call.sql()
        : switch (call) {
          case WindowCall.Ranking ranking -> call(ranking.kind().name(), List.of());
          case WindowCall.Offset shift ->
              call(shift.offset() < 0 ? "lag" : "lead", List.of(column(node, shift.column())));
          case WindowCall.Nth nth -> call("nth_value", List.of(column(node, nth.column())));
          case WindowCall.Quantile quantile ->
              call("percentile", List.of(column(node, quantile.column())));
          case WindowCall.Collect collect ->
              call(
                  collect.distinct() ? "collect_set" : "collect_list",
                  List.of(column(node, collect.column())));
          case WindowCall.Aggregate aggregate -> sql(aggregate.call(), node);
        };
  }

  private static String call(String function, List<String> arguments) {
    return SqlText.call(function.toLowerCase(Locale.ROOT), arguments);
  }

  /** Writes a hot key, or nothing if values are hidden. */
  String key(List<@Nullable Object> columns) {
    String text =
        columns.stream()
            .map(value -> (value instanceof Literal literal ? literal : Literal.of(value)).sql())
            .collect(Collectors.joining(", "));
    return !values ? "" : columns.size() == 1 ? text : "(" + text + ")";
  }
}
