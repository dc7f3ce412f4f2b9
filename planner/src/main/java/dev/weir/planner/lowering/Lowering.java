package dev.weir.planner.lowering;

import static dev.weir.planner.logical.Plans.joined;

import dev.weir.core.Settings;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.aggregate.AggregateCall;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.expressions.function.NestedKeys;
import dev.weir.expressions.function.aggregate.Aggregates;
import dev.weir.expressions.relation.JoinHint;
import dev.weir.expressions.relation.SortKey;
import dev.weir.planner.estimation.Estimates;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.Conditions;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Rewrite;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.Partitioning;
import dev.weir.planner.physical.PlanNode;
import dev.weir.planner.physical.Query;
import dev.weir.tables.Layout;
import dev.weir.tables.ScanAccess;
import dev.weir.tables.Table;
import dev.weir.types.StructField;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Lowers one plan. Each operation asks its inputs for only the columns that it and those above
 * read.
 */
public final class Lowering {
  private final Nodes nodes;
  private final long broadcastThreshold;
  private final List<Table> tables = new ArrayList<>();
  private final Estimates estimates;
  private final ColumnIds ids;
  private final SharedPlans shared = new SharedPlans();
  private final PlacementLowering placement;

  /**
   * The sort of which only the first rows are wanted, by the scan that is about to be lowered for
   * it.
   */
  private final IdentityHashMap<LogicalPlan, LogicalPlan.Sort> pages = new IdentityHashMap<>();

  /** The hints that have met no join. */
  private final IdentityHashMap<LogicalPlan.Hint, JoinHint> unusedHints = new IdentityHashMap<>();

  public Lowering(ColumnIds ids, Estimates estimates, Settings settings) {
    this.estimates = estimates;
    this.ids = ids;
    nodes = new Nodes(ids);
    placement = new PlacementLowering(nodes, ids, settings);
    broadcastThreshold = settings.get(Settings.BROADCAST_THRESHOLD);
  }

  /**
   * Returns a plan that gives these columns, in this order and under these names, and shows some
   * notes.
   */
  public Query lower(LogicalPlan plan, List<ColumnRef> result, List<String> notes) {
    Lowered root;
    do {
      tables.clear();
      root = nodes.project(lower(plan, Plans.ids(result)), result, result);
    } while (!shared.finish());
    List<String> unused =
        unusedHints.values().stream()
            .sorted()
            .map("Hint %s was not followed: no join reads those rows."::formatted)
            .toList();
    return new Query(root.node().withNotes(joined(notes, unused)), List.copyOf(tables));
  }

  /** Gives at least the wanted columns. The set may name others too, and is not changed. */
  private Lowered lower(LogicalPlan plan, Set<Integer> wanted) {
    return switch (plan) {
      case LogicalPlan.Scan scan -> scan(scan, wanted, List.of());
      case LogicalPlan.Range range -> range(range, wanted);
      case LogicalPlan.Filter filter -> filter(filter, wanted);
      case LogicalPlan.Extend extend -> extend(extend, wanted);
      case LogicalPlan.Expand expand -> expand(expand, wanted);
      case LogicalPlan.Generate generate -> generate(generate, wanted);
      case LogicalPlan.Aggregate aggregate -> aggregate(aggregate, wanted);
      case LogicalPlan.Sort sort -> sort(sort, wanted);
      case LogicalPlan.Limit limit -> limit(limit, wanted);
      case LogicalPlan.Repartition repartition ->
          placement.repartition(
              repartition, ordered(repartition.input(), wanted, repartition.keys()));
      case LogicalPlan.Coalesce merge ->
          placement.coalesce(lower(merge.input(), wanted), merge.partitions());
      case LogicalPlan.SortWithin sort ->
          placement.sortWithin(sort, ordered(sort.input(), wanted, sort.keys()));
      case LogicalPlan.MapPartitions map ->
          placement.mapPartitions(map, lower(map.input(), Plans.ids(map.read())));
      case LogicalPlan.RequireUnique check ->
          placement.requireUnique(check, lower(check.input(), plus(wanted, check.keys())), wanted);
      case LogicalPlan.Join join -> join(join, wanted);
      case LogicalPlan.Union union -> union(union, wanted);
      case LogicalPlan.Recursive _ ->
          throw new IllegalStateException("A recursion is planned apart.");
      case LogicalPlan.Window window -> window(window, wanted);
      case LogicalPlan.SharedScan scan ->
          shared.read(scan, positions(scan.columns(), wanted), this::lower, nodes);
      case LogicalPlan.Cached _, LogicalPlan.Shared _, LogicalPlan.Note _ ->
          lower(plan.inputs().getFirst(), wanted);
      case LogicalPlan.Hint hint -> {
        unusedHints.put(hint, hint.hint());
        Lowered input = lower(hint.input(), wanted);
        yield new Lowered(input.node(), input.ids(), joined(input.hints(), List.of(hint)));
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
    LogicalPlan.Sort page = pages.remove(scan);
    return scan(
        scan,
        wanted,
        conditions,
        IndexChoice.of(scan, conditions, page, estimates),
        page == null ? List.of() : page.keys());
  }

  /** Takes the order that the rows will have if the index is read in one. */
  private Lowered scan(
      LogicalPlan.Scan scan,
      Set<Integer> wanted,
      List<Expression> conditions,
      IndexChoice choice,
      List<LogicalPlan.Order> order) {
    Table table = scan.table();
    List<Integer> read = positions(scan.columns(), wanted);
    List<StructField> fields = pick(table.schema().fields(), read);

    for (int at : read) {
      table
          .statistics(at)
          .averageBytes()
          .ifPresent(bytes -> nodes.noteLength(scan.columns().get(at).index(), bytes));
    }
    long rows = (long) Math.ceil(estimates.of(scan).rows() * choice.share());
    PlanNode bare =
        nodes.node(
            new Operation.Scan(tables.size(), table.name(), read, List.of()),
            List.of(),
            fields,
            rows);
    Lowered lowered = new Lowered(bare, Nodes.idsOf(pick(scan.columns(), read)));
    List<Expression> hints =
        conditions.stream()
            .filter(test -> Expressions.isHarmless(test) && !Expressions.hasParameter(test))
            .map(lowered::bind)
            .toList();
    Operation hinted =
        new Operation.Scan(tables.size(), table.name(), read, hints, choice.access());
    tables.add(table);
    Layout layout = table.layout();
    Partitioning partitioning =
        Partitioning.hash(layout.hashColumns(), layout.partitions()).sorted(layout.orderWithin());
    return lowered.with(
        nodes.node(
            hinted,
            List.of(),
            fields,
            rows,
            partitioning.through(read),
            choice.access().order() == ScanAccess.Order.ANY
                ? SortKey.through(layout.order(), read)
                : Nodes.sortKeys(
                    order,
                    order.stream()
                        .map(key -> lowered.position((ColumnRef) key.value()))
                        .toList())));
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
            estimates.rows(range),
            Partitioning.UNKNOWN,
            columns.isEmpty()
                ? List.of()
                : List.of(new SortKey(0, range.step() < 0, range.step() > 0)));
    return new Lowered(node, Nodes.idsOf(columns));
  }

  private Lowered filter(LogicalPlan.Filter filter, Set<Integer> wanted) {
    Expression condition = filter.condition();
    Set<Integer> read = plus(wanted, List.of(condition));
    Lowered input =
        filter.input() instanceof LogicalPlan.Scan scan
            ? scan(scan, read, Expressions.conjuncts(condition))
            : lower(filter.input(), read);
    Set<Integer> notNull = Conditions.notNull(condition);
    List<StructField> fields =
        input.columns(Set.copyOf(input.ids())).stream()
            .map(column -> Nodes.field(column, notNull))
            .toList();
    PlanNode below = input.node();
    return input.with(
        nodes.node(
            new Operation.Filter(input.bind(condition)),
            List.of(below),
            fields,
            estimates.rows(filter),
            below.partitioning(),
            below.order()));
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
            estimates.rows(expand));
    return new Lowered(node, Nodes.idsOf(columns), input.hints());
  }

  private Lowered generate(LogicalPlan.Generate generate, Set<Integer> wanted) {
    Nodes.Prepared prepared = keyed(generate.input(), wanted, List.of(generate.value()));
    Lowered input = prepared.input();
    List<ColumnRef> passed = input.columns(wanted);
    List<ColumnRef> columns = joined(passed, generate.columns());
    PlanNode node =
        nodes.node(
            new Operation.Generate(
                prepared.positions().getFirst(),
                passed.stream().map(input::position).toList(),
                generate.outer()),
            List.of(input.node()),
            columns.stream().map(Nodes::field).toList(),
            estimates.rows(generate));
    return new Lowered(node, Nodes.idsOf(columns), input.hints());
  }

  private Lowered aggregate(LogicalPlan.Aggregate aggregate, Set<Integer> wanted) {
    List<Integer> used = positions(aggregate.results(), wanted);
    List<Aggregation> calls = pick(aggregate.calls(), used);
    Set<Integer> read = Plans.ids(aggregate.keys());
    calls.forEach(call -> Plans.addIds(Aggregates.operands(call, Rewrite.NONE), read));
    Lowered below = lower(aggregate.input(), read);

    List<List<Expression>> arguments =
        calls.stream().map(call -> Aggregates.operands(call, below::bind)).toList();
    Nodes.Prepared prepared =
        nodes.prepare(
            below,
            Set.of(),
            joined(
                NestedKeys.of(aggregate.keys()),
                arguments.stream().flatMap(List::stream).toList()));
    Lowered input = prepared.input();
    int next = aggregate.keys().size();
    List<Integer> keys = List.copyOf(prepared.positions().subList(0, next));
    List<AggregateCall> bound = new ArrayList<>();
    for (Aggregation call : calls) {
      int first = next;
      next += arguments.get(bound.size()).size();
      bound.add(call.bind(prepared.positions().subList(first, next)));
    }
    List<ColumnRef> columns =
        joined(
            IntStream.range(0, keys.size())
                .mapToObj(
                    at -> input.column(keys.get(at)).withIndex(aggregate.keys().get(at).index()))
                .toList(),
            pick(aggregate.results(), used));
    Partitioning partitioning = input.node().partitioning();
    boolean within = partitioning.groups(keys);
    PlanNode node =
        nodes.node(
            new Operation.Aggregate(keys, bound, within),
            List.of(input.node()),
            columns.stream().map(Nodes::field).toList(),
            estimates.rows(aggregate),
            within ? partitioning.hoped().through(keys) : Partitioning.UNKNOWN,
            List.of());
    return new Lowered(node, Nodes.idsOf(columns), input.hints());
  }

  private Nodes.Prepared ordered(
      LogicalPlan input, Set<Integer> wanted, List<LogicalPlan.Order> keys) {
    return keyed(input, wanted, keys.stream().map(key -> NestedKeys.of(key.value())).toList());
  }

  private Nodes.Prepared keyed(LogicalPlan input, Set<Integer> wanted, List<Expression> keys) {
    return nodes.prepare(lower(input, plus(wanted, keys)), wanted, keys);
  }

  private Lowered sort(LogicalPlan.Sort sort, Set<Integer> wanted) {
    LogicalPlan source = sort.input();
    while ((source instanceof LogicalPlan.Filter || source instanceof LogicalPlan.Extend)
        && Plans.expressions(source).stream().noneMatch(Expressions::isVolatile)) {
      source = source.inputs().getFirst();
    }
    if (source instanceof LogicalPlan.Scan && sort.limit() != Long.MAX_VALUE) {
      pages.put(source, sort);
    }
    Nodes.Prepared prepared = ordered(sort.input(), wanted, sort.keys());
    List<SortKey> keys = Nodes.sortKeys(sort.keys(), prepared.positions());
    Lowered input = prepared.input();
    if (sort.limit() == Long.MAX_VALUE) {
      return nodes.sorted(input, keys);
    }
    Operation first =
        SortKey.implies(input.node().order(), keys)
            ? new Operation.Limit(0, sort.limit())
            : new Operation.Sort(keys, sort.limit());
    return nodes.above(
        input, first, Math.min(input.rows(), sort.limit()), Partitioning.UNKNOWN, keys);
  }

  private Lowered window(LogicalPlan.Window window, Set<Integer> wanted) {
    List<Integer> used = positions(window.columns(), wanted);
    if (used.isEmpty()) {
      return lower(window.input(), wanted);
    }
    WindowLowering lowering =
        new WindowLowering(window, pick(window.columns(), used), pick(window.calls(), used));
    return lowering.lower(keyed(window.input(), wanted, lowering.values()), nodes);
  }

  private Lowered limit(LogicalPlan.Limit limit, Set<Integer> wanted) {
    Lowered input = nodes.prepare(lower(limit.input(), wanted), wanted, List.of()).input();
    long rows = Math.clamp(input.rows() - limit.offset(), 0, limit.limit());
    return nodes.above(
        input,
        new Operation.Limit(limit.offset(), limit.limit()),
        rows,
        Partitioning.UNKNOWN,
        input.node().order());
  }

  private Lowered join(LogicalPlan.Join written, Set<Integer> wanted) {
    IndexedSide indexed = IndexedSide.of(written, estimates, ids);
    LogicalPlan.Join join = indexed == null ? written : indexed.join();
    Set<Integer> rightIds = Plans.columnIds(join.right());
    JoinLowering lowering = new JoinLowering(join, rightIds, estimates.rows(written), indexed);
    Set<Integer> fromLeft =
        plus(
            wanted,
            joined(List.of(join.condition()), indexed == null ? List.of() : indexed.carried()));
    rightIds.retainAll(fromLeft);
    fromLeft.removeAll(rightIds);
    Lowered left =
        indexed != null && indexed.isLeft()
            ? probed(indexed, fromLeft)
            : lower(join.left(), fromLeft);
    Lowered right =
        indexed != null && !indexed.isLeft()
            ? probed(indexed, rightIds)
            : lower(join.right(), rightIds);
    joined(left.hints(), right.hints()).forEach(unusedHints::remove);
    return lowering.lower(left, right, wanted, nodes, broadcastThreshold);
  }

  private Lowered probed(IndexedSide side, Set<Integer> wanted) {
    IndexChoice choice =
        side.isHashed() ? IndexChoice.NONE : new IndexChoice(ScanAccess.through(side.index()), 1);
    return scan(side.scan(), wanted, List.of(), choice, List.of());
  }

  private Lowered union(LogicalPlan.Union union, Set<Integer> wanted) {
    List<Integer> used = positions(union.columns(), wanted);
    List<ColumnRef> columns = pick(union.columns(), used);
    List<PlanNode> inputs = new ArrayList<>();

    for (LogicalPlan input : union.inputs()) {
      List<Expression> values = pick(union.values().get(inputs.size()), used);
      inputs.add(nodes.project(lower(input, Plans.ids(values)), columns, values).node());
    }
    return nodes.union(inputs, columns, estimates.rows(union));
  }
}
