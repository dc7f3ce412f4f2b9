package dev.weir.operators.aggregate;

import dev.weir.operators.MemoryGrant;
import dev.weir.operators.OperatorContext;
import dev.weir.shuffle.RowPartitioner;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.compose.MappedBatch;
import dev.weir.vectors.rows.RowBatch;
import dev.weir.vectors.stream.BatchSink;
import dev.weir.vectors.stream.BatchWriter;
import java.util.function.Consumer;

/**
 * The first pass of an aggregation whose second is on other machines. It gives a sink the rows of
 * its groups, with their states, whenever its table is full; {@link HashAggregation#merging} takes
 * them.
 */
public final class PartialAggregation implements BatchSink {
  private final GroupLayout layout;
  private final BatchSink next;
  private final OperatorContext context;

  public PartialAggregation(GroupLayout layout, BatchSink next, OperatorContext context) {
    this.layout = layout;
    this.next = next;
    this.context = context;
  }

  @Override
  public BatchWriter open(Workspace workspace) {
    MemoryGrant grant = new MemoryGrant(context, MemoryGrant.FOR_TABLE);
    GroupTable table = new GroupTable(layout, grant.driverBytes() / 4, context, workspace);
    MappedBatch input = new MappedBatch(layout.inputColumns());
    RowBatch groups = new RowBatch(layout.group, workspace);
    BatchWriter writer = next.open(workspace);
    RowPartitioner sender =
        new RowPartitioner() {
          @Override
          public void add(long rows, int count) {
            layout.forgetRoom(rows, count);
            writer.write(groups.show(rows, count), 0);
          }

          @Override
          public void finish() {
            writer.finish();
          }
        };
    Consumer<Batch> fold =
        rows -> {
          table.update(rows, table.locate(rows));
          if (table.isFull()) {
            table.distributeTo(sender, workspace);
            table.clear(table.size());
          }
        };
    return new BatchWriter() {
      @Override
      public void write(Batch batch, long morsel) {
        table.inSteps(input.show(batch), fold);
      }

      @Override
      public void finish() {
        table.distributeTo(sender, workspace);
        sender.finish();
        grant.close();
      }
    };
  }
}
