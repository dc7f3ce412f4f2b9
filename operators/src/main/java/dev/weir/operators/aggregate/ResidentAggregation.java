package dev.weir.operators.aggregate;

import dev.weir.expressions.aggregate.AggregateCall;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.Resident;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.compose.MappedBatch;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Aggregates in one table. */
public final class ResidentAggregation implements Resident {
  private final Resident input;
  private final GroupTable table;
  private final GroupResults results;
  private final Consumer<Batch> fold;
  private final int batchRows;
  private int given;

  public ResidentAggregation(
      Resident input,
      StructType schema,
      List<Integer> keys,
      List<AggregateCall> calls,
      OperatorContext context,
      Workspace workspace) {
    this.input = input;
    GroupLayout layout = new GroupLayout(schema, keys, calls);
    table = new GroupTable(layout, Long.MAX_VALUE, context, workspace);
    results = new GroupResults(layout, workspace);
    MappedBatch mapped = new MappedBatch(layout.inputColumns());
    fold = batch -> table.update(mapped, table.locate(mapped.show(batch)));
    batchRows = workspace.batchRows();
  }

  @Override
  public void start() {
    table.restart();
    given = 0;
    input.drain(fold);
  }

  @Override
  public @Nullable Batch next() {
    int count = Math.min(batchRows, table.size() - given);
    given += count;
    return count == 0 ? null : results.show(table.group(given - count), count);
  }

  @Override
  public void stop() {
    given = table.size();
  }
}
