package dev.weir.planner.lowering;

import static dev.weir.planner.logical.Plans.joined;

import dev.weir.core.Settings;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.aggregate.AggregateCall;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.expressions.function.Functions;
import dev.weir.expressions.relation.SortKey;
import dev.weir.expressions.table.Table;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.Partitioning;
import dev.weir.planner.physical.PlanNode;
import dev.weir.planner.physical.Query;
import dev.weir.types.StructField;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Lowers one plan. Each operation asks its inputs for only the columns that it and those above
 * read.
 */
public final class Lowering {
  private final Nodes nodes;
  private final long broadcastThreshold;
  private final List<Table> tables = new ArrayList<>();

  public Lowering(ColumnIds ids, Settings settings) {
    nodes = new Nodes(ids);
    broadcastThreshold = settings.get(Settings.BROADCAST_THRESHOLD);
  }

  /** Returns a plan that gives these columns, in this order and under these names. */
  public Query lower(LogicalPlan plan, List<ColumnRef> result) {
    Lowered root = nodes.project(lower(plan, Plans.ids(result)), result, result);
    return new Query(root.node(), List.copyOf(tables));
  }

  /** Gives at least the wanted columns. The set may name others too, and is not changed. */
  private Lowered lower(LogicalPlan plan, Set<Integer> wanted) {
    return switch (plan) {
      case LogicalPlan.Scan scan -> scan(scan, wanted, List.of());
      case LogicalPlan.Range range -> range(range, wanted);
      case LogicalPlan.Filter filter -> filter(filter, wanted);
      case LogicalPlan.Extend extend -> extend(extend, wanted);
      case LogicalPlan.Expand expand -> expand(expand, wanted);
      case LogicalPlan.Aggregate aggregate -> aggregate(aggregate, wanted);
      case LogicalPlan.Sort sort -> sort(sort, wanted);
      case LogicalPlan.Limit limit -> limit(limit, wanted);
      case LogicalPlan.Repartition deal -> repartition(deal, wanted);
      case LogicalPlan.Join join -> join(join, wanted);
      case LogicalPlan.Union union -> union(union, wanted);
      case LogicalPlan.Cached cached -> lower(cached.input(), wanted);
      case LogicalPlan.Broadcast hint -> {
        Lowered input = lower(hint.input(), wanted);
        yield new Lowered(input.node(), input.ids(), true);
      }
    };
  }

  private static Set<Integer> plus(Set<Integer> wanted, List<? extends Expression> read) {
    return Plans.addIds(read, new HashSet<>(wanted));
  }

  /** Returns the positions of the wanted columns, each id once. */
  private static List<Integer> positions(List<ColumnRef> columns, Set<Integer> wanted) {
    Set<Integer> seen = new HashSet<>();
    List<Integer> positions = new ArrayList<>();
    for (int at = 0; at < columns.size(); at++) {
      if (wanted.contains(columns.get(at).index()) && seen.add(columns.get(at).index())) {
        positions.add(at);
      }
    }
    return positions;
  }

  private static <T> List<T> pick(List<T> all, List<Integer> positions) {
    return positions.stream().map(all::get).toList();
  }

  private Lowered scan(LogicalPlan.Scan scan, Set<Integer> wanted, List<Expression> conditions) {
    Table table = scan.table();
    List<Integer> read = positions(scan.columns(), wanted);
    List<StructField> fields = pick(table.schema().fields(), read);
    List<Integer> ids = Nodes.idsOf(pick(scan.columns(), read));
    long rows = Estimates.rows((double) table.estimatedRows());
    PlanNode bare =
        nodes.node(
            new Operation.Scan(tables.size(), table.name(), read, List.of()),
            List.of(),
            fields,
            rows);
    Lowered lowered = new Lowered(bare, ids, false);
    List<Expression> hints =
        conditions.stream().filter(Expressions::isHarmless).map(lowered::bind).toList();
    Operation hinted = new Operation.Scan(tables.size(), table.name(), read, hints);
    tables.add(table);
    return hints.isEmpty() ? lowered : lowered.with(nodes.node(hinted, List.of(), fields, rows));
  }

  private Lowered range(LogicalPlan.Range range, Set<Integer> wanted) {
    List<ColumnRef> columns =
        wanted.contains(range.column().index()) ? List.of(range.column()) : List.of();
    Operation operation = new Operation.Range(range.start(), range.end(), range.step());
    PlanNode node =
        nodes.node(
            operation,
            List.of(),
            columns.stream().map(Nodes::field).toList(),
            Estimates.range(range));
    return new Lowered(node, Nodes.idsOf(columns), false);
  }

  private Lowered filter(LogicalPlan.Filter filter, Set<Integer> wanted) {
    Expression condition = filter.condition();
    Set<Integer> read = plus(wanted, List.of(condition));
    Lowered input =
        filter.input() instanceof LogicalPlan.Scan scan
            ? scan(scan, read, Expressions.conjuncts(condition))
            : lower(filter.input(), read);
    return nodes.above(
        input,
        new Operation.Filter(input.bind(condition)),
        Estimates.filtered(input.rows(), condition),
        input.node().partitioning(),
        input.node().order());
  }

  private Lowered extend(LogicalPlan.Extend extend, Set<Integer> wanted) {
    List<Integer> used = positions(extend.columns(), wanted);
    List<Expression> values = pick(extend.values(), used);
    Set<Integer> read = plus(wanted, values);
    extend.columns().forEach(column -> read.remove(column.index()));
    Lowered input = lower(extend.input(), read);
    if (used.isEmpty()) {
      return input;
    }
    List<ColumnRef> passed = input.columns(wanted);
    return nodes.project(
        input, joined(passed, pick(extend.columns(), used)), joined(passed, values));
  }

  private Lowered expand(LogicalPlan.Expand expand, Set<Integer> wanted) {
    List<Integer> used = positions(expand.columns(), wanted);
    List<List<Expression>> variants =
        expand.variants().stream().map(variant -> pick(variant, used)).toList();
    Lowered input =
        lower(expand.input(), plus(wanted, variants.stream().flatMap(List::stream).toList()));
    List<ColumnRef> passed = input.columns(wanted);
    List<ColumnRef> columns = joined(passed, pick(expand.columns(), used));
    List<List<Expression>> projections =
        variants.stream()
            .map(variant ->
                Plans.<Expression>joined(passed, variant).stream().map(input::bind).toList())
            .toList();
    PlanNode node =
        nodes.node(
            new Operation.Expand(projections),
            List.of(input.node()),
            columns.stream().map(Nodes::field).toList(),
            Estimates.rows((double) input.rows() * variants.size()));
    return new Lowered(node, Nodes.idsOf(columns), input.broadcast());
  }

  private Lowered aggregate(LogicalPlan.Aggregate aggregate, Set<Integer> wanted) {
    List<Integer> used = positions(aggregate.results(), wanted);
    List<Aggregation> calls = pick(aggregate.calls(), used);
    Set<Integer> read = Plans.ids(aggregate.keys());
    calls.forEach(call -> Plans.addIds(arguments(call, value -> value), read));
    Lowered below = lower(aggregate.input(), read);

    List<List<Expression>> arguments =
        calls.stream().map(call -> arguments(call, below::bind)).toList();
    Nodes.Prepared prepared =
        nodes.prepare(
            below,
            Set.of(),
            joined(aggregate.keys(), arguments.stream().flatMap(List::stream).toList()));
    Lowered input = prepared.input();
    int next = aggregate.keys().size();
    List<Integer> keys = List.copyOf(prepared.positions().subList(0, next));
    List<AggregateCall> bound = new ArrayList<>();
    for (Aggregation call : calls) {
      int first = next;
      next += arguments.get(bound.size()).size();
      bound.add(
          new AggregateCall(
              call.function(),
              List.copyOf(prepared.positions().subList(first, next)),
              call.type(),
              SqlText.shorten(call.sql())));
    }
    List<ColumnRef> columns =
        joined(keys.stream().map(input::column).toList(), pick(aggregate.results(), used));
    PlanNode node =
        nodes.node(
            new Operation.Aggregate(keys, bound),
            List.of(input.node()),
            columns.stream().map(Nodes::field).toList(),
            Estimates.groups(input.rows(), keys.size()));
    return new Lowered(node, Nodes.idsOf(columns), input.broadcast());
  }

  /** A count looks only at whether its arguments are null, so it takes one column at most. */
  private static List<Expression> arguments(Aggregation call, UnaryOperator<Expression> bind) {
    if (call.function() != AggregateCall.Function.COUNT) {
      return call.arguments();
    }
    List<Expression> tested =
        call.arguments().stream()
            .filter(value ->
                !Expressions.isHarmless(value)
                    || (value.nullable() && bind.apply(value).nullable()))
            .toList();
    if (tested.size() <= 1) {
      return tested;
    }
    Expression whole =
        Expressions.and(tested.stream().map(value -> Functions.call("isnotnull", value)).toList());
    return List.of(Functions.call("if", whole, Literal.TRUE, Literal.NULL));
  }

  private Nodes.Prepared keyed(LogicalPlan input, Set<Integer> wanted, List<Expression> keys) {
    return nodes.prepare(lower(input, plus(wanted, keys)), wanted, keys);
  }

  private Lowered sort(LogicalPlan.Sort sort, Set<Integer> wanted) {
    Nodes.Prepared prepared =
        keyed(sort.input(), wanted, sort.keys().stream().map(LogicalPlan.Order::value).toList());
    Map<Integer, SortKey> byColumn = new LinkedHashMap<>();
    for (int at = 0; at < sort.keys().size(); at++) {
      LogicalPlan.Order key = sort.keys().get(at);
      int column = prepared.positions().get(at);
      byColumn.putIfAbsent(column, new SortKey(column, key.descending(), key.nullsFirst()));
    }
    List<SortKey> keys = List.copyOf(byColumn.values());
    Lowered input = prepared.input();
    return nodes.above(
        input,
        new Operation.Sort(keys, sort.limit()),
        Math.min(input.rows(), sort.limit()),
        new Partitioning.Unknown(),
        keys);
  }

  private Lowered limit(LogicalPlan.Limit limit, Set<Integer> wanted) {
    Lowered input = nodes.prepare(lower(limit.input(), wanted), wanted, List.of()).input();
    long rows = Math.clamp(input.rows() - limit.offset(), 0, limit.limit());
    return nodes.above(
        input,
        new Operation.Limit(limit.offset(), limit.limit()),
        rows,
        new Partitioning.Unknown(),
        input.node().order());
  }

  private Lowered repartition(LogicalPlan.Repartition deal, Set<Integer> wanted) {
    Nodes.Prepared prepared = keyed(deal.input(), wanted, deal.keys());
    Partitioning partitioning =
        deal.keys().isEmpty()
            ? new Partitioning.RoundRobin(deal.partitions())
            : new Partitioning.Hash(prepared.positions(), deal.partitions());
    return nodes.above(
        prepared.input(),
        new Operation.Exchange(),
        prepared.input().rows(),
        partitioning,
        List.of());
  }

  private Lowered join(LogicalPlan.Join join, Set<Integer> wanted) {
    Set<Integer> rightIds = Plans.columnIds(join.right());
    JoinLowering lowering = new JoinLowering(join, rightIds);
    Set<Integer> fromLeft = plus(wanted, List.of(join.condition()));
    rightIds.retainAll(fromLeft);
    fromLeft.removeAll(rightIds);
    return lowering.lower(
        lower(join.left(), fromLeft),
        lower(join.right(), rightIds),
        wanted,
        nodes,
        broadcastThreshold);
  }

  private Lowered union(LogicalPlan.Union union, Set<Integer> wanted) {
    List<Integer> used = positions(union.columns(), wanted);
    List<ColumnRef> columns = pick(union.columns(), used);
    List<PlanNode> inputs = new ArrayList<>();
    double rows = 0;
    for (LogicalPlan input : union.inputs()) {
      List<Expression> values = pick(union.values().get(inputs.size()), used);
      inputs.add(nodes.project(lower(input, Plans.ids(values)), columns, values).node());
      rows += (double) inputs.getLast().estimatedRows();
    }
    List<StructField> fields = new ArrayList<>();
    for (ColumnRef column : columns) {
      int at = fields.size();
      fields.add(
          new StructField(
              column.name(),
              column.type(),
              inputs.stream().anyMatch(input -> input.schema().field(at).nullable())));
    }
    return new Lowered(
        nodes.node(new Operation.Union(), inputs, fields, Estimates.rows(rows)),
        Nodes.idsOf(columns),
        false);
  }
}
