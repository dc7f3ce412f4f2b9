package dev.weir.runtime.execution;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Counter;
import dev.weir.core.Counters;
import dev.weir.core.Settings;
import dev.weir.expressions.Expression;
import dev.weir.operators.BlockingOperator;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.PartitionOperator;
import dev.weir.operators.PartitioningOperator;
import dev.weir.operators.Tasks;
import dev.weir.operators.aggregate.PartitionAggregation;
import dev.weir.operators.exchange.PartitionMapper;
import dev.weir.operators.simple.Limit;
import dev.weir.operators.simple.RangeSource;
import dev.weir.operators.sort.PartitionSort;
import dev.weir.operators.sort.Sort;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.Partitioning;
import dev.weir.planner.physical.PlanNode;
import dev.weir.runtime.graph.Operators;
import dev.weir.tables.Layout;
import dev.weir.tables.ScanBounds;
import dev.weir.tables.Table;
import dev.weir.tables.memory.TableSnapshot;
import dev.weir.types.StructType;
import dev.weir.vectors.stream.BatchSink;
import dev.weir.vectors.stream.BatchSource;
import dev.weir.vectors.stream.PartSource;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Cuts a plan into stages while running it, on the query's thread. Going up from the scans, it adds
 * streaming operators to a pipeline until it meets a blocking one; those stages then run, so that
 * what comes after is chosen from measured sizes.
 */
public final class StagePlanner {
  private static final BatchSink NO_INPUT =
      _ -> {
        throw new IllegalStateException("An empty flow has no driver.");
      };

  private final QueryRun run;
  private final PipelineBuilder flows;
  private final JoinStages joins;
  private final EarlyStages early;

  private final Map<Integer, Supplier<Flow>> stored = new HashMap<>();

  public StagePlanner(QueryRun run) {
    this.run = run;
    flows = new PipelineBuilder(run);

    joins = new JoinStages(run, flows, this::open);
    early = new EarlyStages(run, joins.filters, this::begin);
  }

  /** Runs the whole plan, and returns how the rows that the sink took were laid out. */
  public Layout runInto(BatchSink result) {
    PlanNode root = run.query.root();
    run.drains.lookahead = early::tryStart;
    Flow flow = open(root);
    run.drains.lookahead = () -> false;
    run.drains.close();
    flows.drain(flow, null, result);
    return layout(root, flow.partitions, flow.asPlanned);
  }

  /**
   * Returns the partitioning and order of a plan's rows, given how many numbered partitions they
   * came in.
   */
  public static Layout layout(PlanNode root, int partitions, boolean asPlanned) {
    Partitioning planned = partitions == 0 ? Partitioning.UNKNOWN : root.partitioning();
    boolean hashed = asPlanned && planned.kind() == Partitioning.Kind.HASH;
    return new Layout(
        partitions,
        hashed ? planned.keys().stream().map(Collections::min).toList() : List.of(),
        root.order(),
        planned.order());
  }

  private Flow open(PlanNode node) {
    if (stored.containsKey(node.id())) {
      return stored.get(node.id()).get();
    }
    Supplier<Flow> begun = early.reach(node);
    Flow flow = begun == null ? start(node) : begun.get();
    if (run.graph.isShared(node) && !isInMemory(node)) {
      stored.put(node.id(), flows.store(node, flow, node.schema()));
      flow = stored.get(node.id()).get();
    }
    early.noteOpened(node);
    for (RuntimeFilters.Placed filter : joins.filters.at(node)) {
      flow.through(filter.join(), false, filter.step());
    }
    return flow;
  }

  /** Returns whether a node's rows are stored already, so that each use can scan them. */
  private boolean isInMemory(PlanNode node) {
    return node.operation() instanceof Operation.Scan scan
        && run.query.tables().get(scan.table()) instanceof TableSnapshot;
  }

  private Flow input(PlanNode node) {
    return open(node.inputs().getFirst());
  }

  private Flow start(PlanNode node) {
    OperatorContext context = run.context(node);
    StructType schema = node.schema();
    return switch (node.operation()) {
      case Operation.Scan scan -> scan(node, scan);
      case Operation.Range range ->
          flows.of(
              node, true, () -> new RangeSource(schema, range.start(), range.end(), range.step()));
      case Operation.Streaming step ->
          input(node).through(node, true, Operators.streaming(node, step, context));
      case Operation.Union _ -> union(node);
      case Operation.Join join -> joins.join(node, join);
      case Operation.Aggregate aggregate when aggregate.withinPartitions() ->
          aggregateInPlace(node, aggregate, context);

      case Operation.Limit limit when limit.limit() == 0 -> new Flow();
      case Operation.Blocking _, Operation.Exchange _ -> begin(node).rest().get();
      case Operation.Coalesce coalesce -> flows.coalesce(node, input(node), coalesce.partitions());
      case Operation.SortWithinPartitions sort ->
          flows.perPartition(
              node, input(node), false, () -> new PartitionSort(schema, sort.keys(), context));
      case Operation.MapPartitions map ->
          flows.perPartition(
              node,
              input(node),
              true,
              () -> new PartitionMapper(map.function(), node.inputs().getFirst().schema(), schema));
      case Operation.RequireUnique check -> {
        PlanNode repeated = node.inputs().getLast();
        flows.drain(open(repeated), node, new DuplicateKeyAlarm(check.side(), repeated.schema()));
        yield input(node);
      }
    };
  }

  private Flow scan(PlanNode node, Operation.Scan scan) {
    Table table = run.query.tables().get(scan.table());
    List<Expression> filters = joins.filters.hints(node, scan);
    return table.layout().partitions() > 0
        ? flows.of(node, true, table.scanPartitions(scan.columns(), filters), true)
        : flows.of(
            node,
            true,
            () ->
                table.scan(
                    scan.columns(),
                    filters,
                    new ScanBounds(
                        scan.access(), run.query.parameters(), run.context(node)::newWorkspace)));
  }

  private Flow union(PlanNode node) {
    List<Flow> inputs = node.inputs().stream().map(this::open).toList();
    inputs.forEach(
        input -> input.pipelines.stream().limit(1).forEach(first -> first.independent = true));
    return flows.concat(node, inputs);
  }

  /** Starts to run the input that a node holds into its operator. */
  private EarlyStages.Holding begin(PlanNode node) {
    if (node.operation() instanceof Operation.Join join) {
      return joins.begin(node, join);
    }
    Optional<BatchSource> known =
        node.operation() instanceof Operation.Aggregate aggregate
            ? SummaryAggregates.answer(node, aggregate, run)
            : Optional.empty();
    if (known.isPresent()) {
      return holding(new Flow(), node, NO_INPUT, () -> flows.of(node, true, known::get));
    }
    // The operator is made only now, so that it takes no memory while its input's stages run.
    Flow input = input(node);
    if (node.operation() instanceof Operation.Exchange plan) {
      PartitioningOperator exchange = Operators.exchange(node, plan, run.context(node));
      return holding(input, node, exchange, () -> partitions(node, exchange));
    }
    return hold(input, node);
  }

  private EarlyStages.Holding holding(
      Flow input, PlanNode node, BatchSink sink, Supplier<Flow> output) {
    Drain drain = flows.begin(input, node, sink);
    return new EarlyStages.Holding(
        drain,
        () -> {
          run.drains.await(drain);
          return output.get();
        });
  }

  private EarlyStages.Holding hold(Flow input, PlanNode node) {
    OperatorContext context = run.context(node);
    BlockingOperator operator =
        Operators.blocking(node, (Operation.Blocking) node.operation(), context);
    if (operator instanceof Sort top && run.settings.get(Settings.ADAPTIVE)) {
      top.bound().ifPresent(bound -> TopBounds.push(node, bound, input));
    }
    return holding(
        input,
        node,
        operator,
        () -> {
          if (node.operation() instanceof Operation.Sort sort && sort.limit() != Long.MAX_VALUE) {
            Limit first = new Limit(node.schema(), 0, sort.limit(), context);
            flows.drain(output(node, false, operator), node, first);
            return output(node, true, first);
          }
          Flow output = output(node, true, operator);
          output.asPlanned = !(node.operation() instanceof Operation.Aggregate);
          return output;
        });
  }

  private Flow output(PlanNode node, boolean givesOutput, BlockingOperator operator) {
    operator.finishInput();
    return flows.of(node, givesOutput, operator::output);
  }

  private Flow partitions(PlanNode node, PartitioningOperator exchange) {
    Counters counters = run.counters(node);
    PartSource parts = exchange.finish();
    counters.add(Counter.PARTITIONS, parts.partitions());
    long[] rows = new long[parts.partitions()];
    parts.parts().forEach(part -> rows[part.partition()] += part.rows());
    counters.add(new Counters.Partitioned(0, rows));
    return flows.of(node, true, parts, true);
  }

  /**
   * A pipeline whose partitions hold whole groups is aggregated where it is. Any others, which have
   * the hot and null keys of a join, are distributed as usual.
   */
  private Flow aggregateInPlace(PlanNode node, Operation.Aggregate plan, OperatorContext context) {
    Flow input = input(node);
    boolean grouped = input.asPlanned && !input.renumbered;
    Pipeline pipeline =
        grouped
            ? input.pipelines.stream().filter(each -> each.parts != null).findFirst().orElse(null)
            : null;
    PartSource whole =
        pipeline == null
            ? null
            : flows.whole(pipeline, requireNonNull(pipeline.parts).partitions());
    if (whole == null || !flows.areEven(Tasks.rows(whole))) {
      run.changed(
          node,
          whole == null
              ? "its input came partitioned otherwise"
              : "its input's partitions are uneven");
      return hold(input, node).rest().get();
    }
    PartitionOperator operator =
        new PartitionAggregation(
            node.inputs().getFirst().schema(),
            plan.keys(),
            plan.calls(),
            Tasks.rows(whole),
            context);
    Flow result = flows.of(node, true, PerPartition.apply(operator, whole), input.partitions > 0);
    result.cleanUp.addAll(input.cleanUp);
    input.cleanUp.clear();
    input.pipelines.remove(pipeline);
    if (input.pipelines.isEmpty()) {
      return result;
    }
    Flow all = hold(input, node).rest().get().followedBy(result);
    all.asPlanned = true;
    return all;
  }
}
