package dev.weir.runtime.execution;

import dev.weir.core.Settings;
import dev.weir.expressions.aggregate.AggregateCall;
import dev.weir.memory.Raw;
import dev.weir.memory.Reservation;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.PlanNode;
import dev.weir.tables.LiteralTable;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Values;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.stream.BatchSource;
import dev.weir.vectors.stream.ScanSummary;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Answers counts, minima and maxima of a whole table from what it knows of itself. */
final class SummaryAggregates {
  private SummaryAggregates() {}

  /**
   * Returns the one row of an aggregation, if it is such a question of a table that can answer it.
   */
  static Optional<BatchSource> answer(PlanNode node, Operation.Aggregate plan, QueryRun run) {
    PlanNode input = node.inputs().getFirst();
    if (!plan.keys().isEmpty()
        || !(input.operation() instanceof Operation.Scan scan)
        || !run.settings.get(Settings.ADAPTIVE)
        || !plan.calls().stream().allMatch(call -> isSummary(call, input.schema()))) {
      return Optional.empty();
    }
    Workspace workspace = run.newWorkspace(node.label());
    try (Reservation _ = workspace.reservation();
        BatchSource source = run.query.tables().get(scan.table()).scan(scan.columns(), List.of())) {
      ScanSummary summary = source.summary(workspace).orElse(null);
      if (summary == null) {
        return Optional.empty();
      }
      @Nullable Object[] row = new Object[plan.calls().size()];
      long stored = workspace.buffer().ensure(Long.BYTES);
      for (int at = 0; at < row.length; at++) {
        AggregateCall call = plan.calls().get(at);
        if (call.function() == AggregateCall.Function.COUNT) {
          row[at] = summary.rows();
          continue;
        }
        ScanSummary.Range range = summary.ranges().get(call.arguments().getFirst()).orElse(null);
        if (range == null) {
          return Optional.empty();
        }
        Raw.putLong(
            stored,
            call.function() == AggregateCall.Function.MIN ? range.least() : range.greatest());
        row[at] = range.least() > range.greatest() ? null : Values.read(call.type(), stored);
      }
      run.changed(node, "the table's metadata gave the answer");
      return Optional.of(
          new LiteralTable(node.label(), node.schema(), Collections.singletonList(row))
              .scan(IntStream.range(0, row.length).boxed().toList(), List.of()));
    }
  }

  private static boolean isSummary(AggregateCall call, StructType input) {
    return switch (call.function()) {
      case COUNT -> call.arguments().stream().noneMatch(column -> input.field(column).nullable());
      case MIN, MAX ->
          Storage.of(call.type()).fitsLong() && call.type().kind() != DataType.Kind.VOID;
      default -> false;
    };
  }
}
