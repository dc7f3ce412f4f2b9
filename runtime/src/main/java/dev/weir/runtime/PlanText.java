package dev.weir.runtime;

import dev.weir.core.Counter;
import dev.weir.core.Sizes;
import dev.weir.expressions.Expression;
import dev.weir.expressions.aggregate.AggregateCall;
import dev.weir.expressions.relation.Distribution;
import dev.weir.expressions.relation.SortKey;
import dev.weir.expressions.window.WindowCall;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.PlanNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A plan as an indented tree, with the operator names that Spark's users know. */
public final class PlanText {
  private final @Nullable QueryProfile profile;
  private final Set<Integer> written = new HashSet<>();
  private final List<String> notes = new ArrayList<>();
  private final StringBuilder text = new StringBuilder();

  private PlanText(@Nullable QueryProfile profile) {
    this.profile = profile;
  }

  /** Returns the plan as it is expected to run. */
  public static String of(PlanNode root) {
    return of(root, null);
  }

  static String of(PlanNode root, @Nullable QueryProfile profile) {
    PlanText plan = new PlanText(profile);
    plan.write(root, "", "");
    plan.notes.forEach(note -> plan.text.append(note).append('\n'));
    return plan.text.toString();
  }

  private void write(PlanNode node, String lead, String indent) {
    if (!written.add(node.id())) {
      text.append(lead).append("Reused ").append(describe(node)).append('\n');
      return;
    }
    text.append(lead)
        .append(describe(node))
        .append(change(node))
        .append(measures(node))
        .append('\n');
    notes.addAll(node.notes());
    List<PlanNode> inputs = node.inputs();
    for (int at = 0; at < inputs.size(); at++) {
      boolean last = at == inputs.size() - 1;
      String childLead = indent + (last ? "+- " : ":- ");
      String childIndent = indent + (last ? "   " : ":  ");
      String exchange =
          node.operation() instanceof Operation.Join join ? exchange(node, join, at == 0) : "";
      if (!exchange.isEmpty()) {
        text.append(childLead).append(exchange).append('\n');
        childLead = childIndent + "+- ";
        childIndent += "   ";
      }
      write(inputs.get(at), childLead, childIndent);
    }
  }

  private String describe(PlanNode node) {
    return switch (node.operation()) {
      case Operation.Scan scan -> "Scan " + scan.name() + " " + List.of(node.schema().fieldNames());
      case Operation.Range range ->
          "Range (" + range.start() + ", " + range.end() + ", step=" + range.step() + ")";
      case Operation.Filter filter -> "Filter " + filter.condition().sql();
      case Operation.Project project -> "Project " + sql(project.expressions());
      case Operation.Expand expand ->
          "Expand " + expand.projections().stream().map(PlanText::sql).toList();
      case Operation.Aggregate aggregate ->
          "HashAggregate keys=%s, functions=%s%s"
              .formatted(
                  names(node.inputs().getFirst(), aggregate.keys()),
                  aggregate.calls().stream().map(AggregateCall::sql).toList(),
                  aggregate.withinPartitions() ? ", within partitions" : "");
      case Operation.Join join -> describe(node, join);
      case Operation.Sort sort ->
          (sort.limit() == Long.MAX_VALUE ? "Sort " : "TopN " + sort.limit() + " ")
              + sort.keys().stream().map(key -> describe(node, key)).toList();
      case Operation.Limit limit ->
          "Limit "
              + (limit.limit() == Long.MAX_VALUE ? "all" : Long.toString(limit.limit()))
              + (limit.offset() == 0 ? "" : ", offset " + limit.offset());
      case Operation.Window window ->
          "Window %s, partition=%s, order=%s%s"
              .formatted(
                  window.calls().stream().map(WindowCall::sql).toList(),
                  names(node, window.partitionKeys()),
                  window.order().stream().map(key -> describe(node, key)).toList(),
                  window.rankLimit() == Long.MAX_VALUE ? "" : ", top " + window.rankLimit());
      case Operation.Union _ -> "Union";
      case Operation.Exchange exchange -> describe(node, exchange);
      case Operation.Coalesce coalesce -> "Coalesce " + coalesce.partitions();
      case Operation.SortWithinPartitions sort ->
          "Sort "
              + sort.keys().stream().map(key -> describe(node, key)).toList()
              + ", within partitions";
      case Operation.MapPartitions _ -> "MapPartitions " + List.of(node.schema().fieldNames());
      case Operation.RequireUnique _ -> "RequireUniqueKeys";
    };
  }

  private static String describe(PlanNode node, Operation.Exchange exchange) {
    List<String> keys =
        exchange.distribution() == Distribution.RANGE
            ? exchange.keys().stream().map(key -> describe(node, key)).toList()
            : names(node, exchange.columns());
    String kind =
        switch (exchange.distribution()) {
          case HASH -> keys.isEmpty() ? "RoundRobinPartitioning" : "hashpartitioning";
          case RANGE -> "rangepartitioning";
          case REBALANCE -> "rebalance";
        };
    return exchange(kind, keys, exchange.partitions());
  }

  private String change(PlanNode node) {
    return profile == null
        ? ""
        : profile.change(node).map(" (changed while running: %s)"::formatted).orElse("");
  }

  private static String describe(PlanNode node, SortKey key) {
    return node.schema().field(key.column()).name()
        + (key.descending() ? " DESC" : " ASC")
        + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST");
  }

  private String describe(PlanNode node, Operation.Join join) {
    QueryProfile.JoinChoice choice = choice(node, join);
    boolean broadcast = choice.strategy().isBroadcast();
    StringJoiner line = new StringJoiner(", ");
    if (join.keys().isEmpty()) {
      line.add((broadcast ? "BroadcastNestedLoopJoin " : "CartesianProduct ") + join.type());
    } else {
      line.add(
          (broadcast
                  ? "BroadcastHashJoin "
                  : choice.strategy() == Operation.Join.Strategy.MERGE
                      ? "SortMergeJoin "
                      : "ShuffledHashJoin ")
              + names(node.inputs().getFirst(), keys(join, true)));
      line.add(names(node.inputs().getLast(), keys(join, false)).toString());
      line.add(join.type().toString());
    }
    line.add(choice.buildLeft() ? "BuildLeft" : "BuildRight");
    if (join.residual() != null) {
      line.add(join.residual().sql());
    }
    return line.toString();
  }

  private QueryProfile.JoinChoice choice(PlanNode node, Operation.Join join) {
    QueryProfile.JoinChoice planned =
        new QueryProfile.JoinChoice(join.strategy(), join.buildLeft());
    return profile == null ? planned : profile.choice(node).orElse(planned);
  }

  private String exchange(PlanNode node, Operation.Join join, boolean left) {
    QueryProfile.JoinChoice choice = choice(node, join);
    if (choice.strategy().isBroadcast()) {
      return left == choice.buildLeft() ? "BroadcastExchange" : "";
    }
    boolean deals =
        choice.strategy() == Operation.Join.Strategy.SHUFFLE
            || choice.strategy() == Operation.Join.Strategy.SHUFFLE_HINTED;
    PlanNode input = left ? node.inputs().getFirst() : node.inputs().getLast();
    return join.keys().isEmpty() || !deals
        ? ""
        : exchange("hashpartitioning", names(input, keys(join, left)), 0);
  }

  private static List<Integer> keys(Operation.Join join, boolean left) {
    return join.keys().stream().map(key -> left ? key.left() : key.right()).toList();
  }

  private static String exchange(String kind, List<String> keys, int partitions) {
    Stream<String> count =
        partitions == 0 ? Stream.empty() : Stream.of(Integer.toString(partitions));
    return Stream.concat(keys.stream(), count)
        .collect(Collectors.joining(", ", "Exchange " + kind + "(", ")"));
  }

  private static List<String> names(PlanNode node, List<Integer> columns) {
    return columns.stream().map(column -> node.schema().field(column).name()).toList();
  }

  private static List<String> sql(List<Expression> expressions) {
    return expressions.stream().map(Expression::sql).toList();
  }

  private String measures(PlanNode node) {
    if (profile == null
        || node.operation() instanceof Operation.Union
        || node.operation() instanceof Operation.RequireUnique) {
      return "";
    }
    StringJoiner measures = new StringJoiner(", ", "  {", "}");
    for (Counter counter : Counter.values()) {
      long count = profile.count(node, counter);
      if (count != 0 || counter == Counter.ROWS) {
        String number = String.format(Locale.ROOT, "%,d", count);
        measures.add(
            switch (counter) {
              case ROWS -> number + (count == 1 ? " row" : " rows");
              case SHUFFLE_BYTES -> "shuffled " + Sizes.format(count);
              case SPILL_BYTES -> "spilled " + Sizes.format(count);
              case DISK_BYTES -> Sizes.format(count) + " on disk";
              case BROADCAST_BYTES -> "broadcast " + Sizes.format(count);
              case FILTERED_ROWS -> "about " + number + " filtered early";
              case PARTITIONS -> number + " partitions";
              case TASKS -> number + (count == 1 ? " task" : " tasks");
              case HOT_PARTITIONS -> number + " hot and shared";
              case SPLITS -> number + " split again";
            });
      }
    }
    return measures.toString();
  }
}
