package dev.weir.runtime;

import dev.weir.core.Counter;
import dev.weir.core.Sizes;
import dev.weir.expressions.Expression;
import dev.weir.expressions.aggregate.AggregateCall;
import dev.weir.expressions.relation.SortKey;
import dev.weir.expressions.window.WindowCall;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.Partitioning;
import dev.weir.planner.physical.PlanNode;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A plan as an indented tree, with the operator names that Spark's users know. */
public final class PlanText {
  private final @Nullable QueryProfile profile;
  private final Set<Integer> written = new HashSet<>();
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
    return plan.text.toString();
  }

  private void write(PlanNode node, String lead, String indent) {
    if (!written.add(node.id())) {
      text.append(lead).append("Reused ").append(describe(node)).append('\n');
      return;
    }
    text.append(lead).append(describe(node)).append(measures(node)).append('\n');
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
          "HashAggregate keys=%s, functions=%s"
              .formatted(
                  names(node.inputs().getFirst(), aggregate.keys()),
                  aggregate.calls().stream().map(AggregateCall::sql).toList());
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
      case Operation.Exchange _ ->
          switch (node.partitioning()) {
            case Partitioning.Hash hash -> hashExchange(node, hash.columns(), hash.partitions());
            case Partitioning.RoundRobin dealt ->
                "Exchange RoundRobinPartitioning(" + dealt.partitions() + ")";
            case Partitioning.Unknown _ -> "Exchange";
          };
    };
  }

  private static String describe(PlanNode node, SortKey key) {
    return node.schema().field(key.column()).name()
        + (key.descending() ? " DESC" : " ASC")
        + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST");
  }

  private String describe(PlanNode node, Operation.Join join) {
    boolean broadcast = choice(node, join).broadcast();
    StringJoiner line = new StringJoiner(", ");
    if (join.keys().isEmpty()) {
      line.add((broadcast ? "BroadcastNestedLoopJoin " : "CartesianProduct ") + join.type());
    } else {
      line.add(
          (broadcast ? "BroadcastHashJoin " : "ShuffledHashJoin ")
              + names(node.inputs().getFirst(), keys(join, true)));
      line.add(names(node.inputs().getLast(), keys(join, false)).toString());
      line.add(join.type().toString());
    }
    line.add(join.buildLeft() ? "BuildLeft" : "BuildRight");
    if (join.residual() != null) {
      line.add(join.residual().sql());
    }
    String reason = choice(node, join).reason();
    return reason.isEmpty() ? line.toString() : line + " (changed while running: " + reason + ")";
  }

  private QueryProfile.JoinChoice choice(PlanNode node, Operation.Join join) {
    QueryProfile.JoinChoice planned =
        new QueryProfile.JoinChoice(join.strategy() != Operation.Join.Strategy.SHUFFLE, "");
    return profile == null ? planned : profile.choice(node).orElse(planned);
  }

  private String exchange(PlanNode node, Operation.Join join, boolean left) {
    if (choice(node, join).broadcast()) {
      return left == join.buildLeft() ? "BroadcastExchange" : "";
    }
    PlanNode input = left ? node.inputs().getFirst() : node.inputs().getLast();
    return join.keys().isEmpty() ? "" : hashExchange(input, keys(join, left), 0);
  }

  private static List<Integer> keys(Operation.Join join, boolean left) {
    return join.keys().stream().map(key -> left ? key.left() : key.right()).toList();
  }

  private static String hashExchange(PlanNode node, List<Integer> columns, int partitions) {
    String count = partitions == 0 ? "" : ", " + partitions;
    return "Exchange hashpartitioning(" + String.join(", ", names(node, columns)) + count + ")";
  }

  private static List<String> names(PlanNode node, List<Integer> columns) {
    return columns.stream().map(column -> node.schema().field(column).name()).toList();
  }

  private static List<String> sql(List<Expression> expressions) {
    return expressions.stream().map(Expression::sql).toList();
  }

  private String measures(PlanNode node) {
    if (profile == null || node.operation() instanceof Operation.Union) {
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
              case HOT_PARTITIONS -> number + " hot and shared";
              case SPLITS -> number + " split again";
            });
      }
    }
    return measures.toString();
  }
}
