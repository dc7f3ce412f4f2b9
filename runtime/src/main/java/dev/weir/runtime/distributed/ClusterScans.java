package dev.weir.runtime.distributed;

import dev.weir.core.Settings;
import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.ScalarFunction;
import dev.weir.expressions.aggregate.AggregateCall;
import dev.weir.expressions.window.WindowCall;
import dev.weir.operators.simple.RangeSource;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.PlanNode;
import dev.weir.planner.physical.Query;
import dev.weir.runtime.cluster.Feed;
import dev.weir.runtime.cluster.ForeignTable;
import dev.weir.runtime.cluster.TaskInput;
import dev.weir.runtime.cluster.Wire;
import dev.weir.tables.Splits;
import dev.weir.tables.Table;
import dev.weir.vectors.rows.RowLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Divides the leaves of a plan among a cluster's tasks. */
public record ClusterScans(Launcher launcher) {
  private static final int MOST_RANGE_UNITS = 1 << 16;

  /**
   * Returns whether a query reads anything but what the coordinator holds, and so is for the
   * cluster.
   */
  public static boolean spreads(Query query, Settings settings) {
    for (PlanNode node : query.root().all()) {
      if (node.operation() instanceof Operation.Scan scan
          ? !isCoordinators(query.tables().get(scan.table()))
          : node.operation() instanceof Operation.Range
              && node.estimatedRows() > settings.get(Settings.TASK_ROWS)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isCoordinators(Table table) {
    return !(table instanceof ForeignTable || table instanceof ClusterTable || table.canSplit());
  }

  /** Refuses, before any job starts, code that cannot be sent and tables too large to be. */
  static void refuseWhatCannotRun(Query query, Settings settings) {
    for (PlanNode node : query.root().all()) {

      List<AggregateCall> calls = new ArrayList<>();
      switch (node.operation()) {
        case Operation.Aggregate aggregate -> calls.addAll(aggregate.calls());
        case Operation.Window window ->
            window.calls().stream()
                .filter(WindowCall.Aggregate.class::isInstance)
                .forEach(call -> calls.add(((WindowCall.Aggregate) call).call()));
        case Operation.MapPartitions map -> Wire.write(map, "The function of mapPartitions");
        case Operation.Scan scan when isCoordinators(query.tables().get(scan.table())) -> {
          if (node.estimatedRows() > mostSent(settings) / new RowLayout(node.schema(), 0).width()) {
            throw tooLarge(scan, settings);
          }
        }
        default -> {}
      }
      node.operation().expressions().forEach(ClusterScans::requireSendable);
      calls.stream()
          .map(AggregateCall::code)
          .filter(Objects::nonNull)
          .forEach(code -> Wire.write(code, "The function `" + code.name() + "`"));
    }
  }

  private static void requireSendable(Expression expression) {
    if (expression instanceof Call call) {
      if (call.function() instanceof ScalarFunction.UserDefined own) {
        Wire.write(own.code(), "The function `" + own.sqlName() + "`");
      }
      call.arguments().forEach(ClusterScans::requireSendable);
    }
  }

  private static long mostSent(Settings settings) {
    return Math.min(settings.get(Settings.BROADCAST_LIMIT), Gatherer.heapRoom());
  }

  private static WeirException tooLarge(Operation.Scan scan, Settings settings) {
    return new WeirException(
        ErrorCode.UNSUPPORTED,
        ("`%s` cannot be read on a cluster: only the driver has it, and it is past %s, the lesser of"
                + " `broadcast.limit` and a quarter of the driver's heap. Write it to files, and read those.")
            .formatted(scan.name(), Sizes.format(mostSent(settings))));
  }

  ClusterFlow scan(PlanNode node, Operation.Scan scan) {
    Table table = launcher.run.query.tables().get(scan.table());
    PlanNode leaf = Fragments.leaf(node, node.estimatedRows());
    if (table instanceof ForeignTable foreign) {
      List<Feed.Foreign> feeds = launcher.jobs.adopt(foreign, scan.columns());
      long[] rows = new long[feeds.size()];
      Arrays.fill(rows, node.estimatedRows() / Math.max(1, rows.length));
      return feeds.isEmpty()
          ? ClusterFlow.empty(node)
          : ClusterFlow.of(
              leaf,
              ClusterFlow.Units.fixed(
                  rows, at -> Map.of(node.id(), new TaskInput.Foreign(feeds.get(at)))),
              0);
    }
    int partitions = table.layout().partitions();
    if (table instanceof ClusterTable cached) {
      launcher.borrow(cached);
      PlanNode stored = Fragments.node(node.id(), scan, List.of(), cached.schema(), 0);
      PlanNode some = Fragments.leaf(stored, scan.columns(), cached.estimatedRows());
      return partitions > 0
          ? cached.rows.wholeThrough(some, true)
          : cached.rows.evenly(some, launcher.sizes);
    }
    if (!table.canSplit()) {
      Settings settings = launcher.run.settings;
      Shuffled held =
          hold(node, table, mostSent(settings)).orElseThrow(() -> tooLarge(scan, settings));
      return partitions > 0 ? held.whole(node, true) : held.evenly(leaf, launcher.sizes);
    }
    Splits splits =
        table.split(scan.columns(), launcher.filters.hints(node, scan), launcher.sizes.wanted());
    List<Splits.Split> all = splits.all();
    if (all.isEmpty() && partitions == 0) {
      return ClusterFlow.empty(node);
    }
    // A unit is a morsel or, where there are partitions, all the morsels of one.
    long[] rows = new long[partitions > 0 ? partitions : all.size()];
    int[] starts = new int[rows.length + 1];
    for (int at = 0; at < all.size(); at++) {
      int unit = partitions > 0 ? all.get(at).partition() : at;
      rows[unit] += all.get(at).rows();
      starts[unit + 1]++;
    }
    Arrays.parallelPrefix(starts, Integer::sum);
    ClusterFlow.Inputs inputs =
        (from, to) ->
            Map.of(
                node.id(),
                new TaskInput.Morsels(
                    splits.reader(),
                    List.copyOf(all.subList(starts[from], starts[to])),
                    partitions));
    return ClusterFlow.of(
        leaf,
        new ClusterFlow.Units(
            rows,
            TaskSizes.rowBytes(node.schema()),
            ClusterFlow.Merging.BY_SIZE,
            partitions > 0 ? 0 : 1,
            inputs),
        partitions);
  }

  /** Makes frames of a scan of one of the coordinator's tables, unless they pass some size. */
  Optional<Shuffled> hold(PlanNode scan, Table table, long mostBytes) {
    PlanNode reader = launcher.fragments.helper(scan, scan);
    ClusterFlow rows =
        ClusterFlow.of(
            reader,
            ClusterFlow.Units.fixed(
                new long[1], _ -> Map.of(reader.id(), new TaskInput.Local(table))),
            0);
    return launcher.runHere(rows, Gatherer.kept(table.layout().partitions()), scan, mostBytes);
  }

  /** Units are whole morsels of the range, so that rows have the numbers that one machine gives. */
  ClusterFlow range(PlanNode node, Operation.Range range) {
    RangeSource source = new RangeSource(node.schema(), range.start(), range.end(), range.step());
    if (source.morsels() == 0) {
      return ClusterFlow.empty(node);
    }
    long morsels = Math.ceilDiv(source.morsels(), MOST_RANGE_UNITS);
    long unitRows = morsels * RangeSource.MORSEL_ROWS;
    long[] rows = new long[(int) Math.ceilDiv(source.morsels(), morsels)];
    Arrays.setAll(rows, at -> Math.min(unitRows, source.rows() - at * unitRows));
    ClusterFlow.Inputs inputs =
        (from, to) -> {
          long start = range.start() + from * unitRows * range.step();
          long end = to == rows.length ? range.end() : range.start() + to * unitRows * range.step();
          return Map.of(
              node.id(), new TaskInput.Numbers(new Operation.Range(start, end, range.step())));
        };
    return ClusterFlow.of(
        node,
        new ClusterFlow.Units(rows, Long.BYTES, ClusterFlow.Merging.BY_SIZE, morsels, inputs),
        0);
  }
}
