package dev.weir.operators.join;

import dev.weir.memory.Buffer;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.Sources;
import dev.weir.operators.Step;
import dev.weir.operators.StreamingOperator;
import dev.weir.operators.TaskReader;
import dev.weir.shuffle.Partition;
import dev.weir.shuffle.PartitionReader;
import dev.weir.shuffle.PartitionedRows;
import dev.weir.vectors.Batch;
import dev.weir.vectors.BatchSource;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowEncoder;
import java.util.concurrent.atomic.AtomicInteger;

/** A build side as one table, which every lane probes as its batches stream past. */
final class Broadcast implements StreamingOperator, AutoCloseable {
  private final JoinSpec spec;
  private final JoinSide probe;
  private final OperatorContext context;
  private final Workspace own;
  private final JoinTable table;

  /** Builds the table on the calling thread, and frees the rows that it is made of. */
  Broadcast(
      JoinSpec spec,
      JoinSide build,
      JoinSide probe,
      PartitionedRows rows,
      OperatorContext context) {
    this.spec = spec;
    this.probe = probe;
    this.context = context;
    own = context.newWorkspace();
    table = new JoinTable(build, context.seed(), own.reservation());
    table.start(Math.toIntExact(rows.totalRows()));

    PartitionReader reader = new PartitionReader(own);
    for (Partition partition : rows.all()) {
      for (reader.drain(partition); reader.next(); ) {
        own.cancellation().check();
        table.add(reader.rows(), reader.count());
      }
    }
    table.seal();
    rows.close();
  }

  @Override
  public Step open(Workspace workspace) {
    Prober prober = new Prober(spec, probe, table, context, workspace);
    RowEncoder encoder = new RowEncoder(probe.layout, probe.encoded, workspace);
    Buffer flags = workspace.buffer();
    return new Step() {
      private boolean resuming;
      private Batch output = Batch.EMPTY;

      @Override
      public Outcome apply(Batch input, long piece) {
        if (!resuming) {
          long keys = encoder.encodeKeys(input);
          prober.start(input, keys, encoder.keyStride(), probe.nullKeys(input, flags));
        }
        output = prober.next();
        resuming = prober.hasNext();
        return resuming ? Outcome.HAS_MORE : Outcome.NEEDS_INPUT;
      }

      @Override
      public Batch output() {
        return output;
      }
    };
  }

  /** Returns the table's rows that are in the result alone, once every probe is done. */
  BatchSource tableOutput() {
    AtomicInteger next = new AtomicInteger();
    return Sources.of(
        context.lanesFor(table.size(), context.lanes()),
        workspace -> {
          Prober prober = new Prober(spec, probe, table, context, workspace);
          int rows = workspace.batchRows();
          return new TaskReader(next, Math.ceilDiv(table.size(), rows)) {
            @Override
            protected void begin(int number) {
              int first = number * rows;
              emit(prober.tableAlone(first + 1, Math.min(rows, table.size() - first)));
            }
          };
        },
        () -> {});
  }

  @Override
  public void close() {
    own.reservation().close();
  }
}
