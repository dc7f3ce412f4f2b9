package dev.weir.operators.join;

import dev.weir.operators.OperatorContext;
import dev.weir.operators.Sources;
import dev.weir.operators.Step;
import dev.weir.operators.StreamingOperator;
import dev.weir.operators.TaskReader;
import dev.weir.shuffle.Partition;
import dev.weir.shuffle.PartitionReader;
import dev.weir.vectors.Batch;
import dev.weir.vectors.BatchSource;
import dev.weir.vectors.Workspace;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Rows of one side as one table, which every lane probes as the other side streams past. */
final class Broadcast implements StreamingOperator, AutoCloseable {
  private final JoinSpec spec;
  private final JoinSide probe;
  private final OperatorContext context;
  private final Workspace own;
  private final JoinTable table;

  /** Builds the table on the calling thread, and frees the pages that it is made of. */
  Broadcast(
      JoinSpec spec,
      JoinSide build,
      JoinSide probe,
      List<Partition> rows,
      OperatorContext context) {
    this.spec = spec;
    this.probe = probe;
    this.context = context;
    own = context.newWorkspace();
    table = new JoinTable(build, context.seed(), own.reservation());
    table.start(Math.toIntExact(rows.stream().mapToLong(Partition::rows).sum()));

    PartitionReader reader = new PartitionReader(own);
    for (Partition partition : rows) {
      for (reader.drain(partition); reader.next(); ) {
        own.cancellation().check();
        table.add(reader.rows(), reader.count());
      }
    }
    table.seal();
    reader.close();
  }

  @Override
  public Step open(Workspace workspace) {
    Prober prober = new Prober(spec, probe, table, context, workspace);

    return new Step() {
      private boolean resuming;
      private Batch output = Batch.EMPTY;

      @Override
      public Outcome apply(Batch input, long piece) {
        if (!resuming) {
          prober.start(input);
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

  /** Returns the result for a partition of the probe side, which the lanes share page by page. */
  BatchSource probe(Partition rows) {
    AtomicInteger pages = new AtomicInteger();
    return Sources.of(
        context.lanes(),
        workspace ->
            new TaskReader(new AtomicInteger(), 1) {
              @Override
              protected void begin(int number) {
                Prober prober = new Prober(spec, probe, table, context, workspace);
                PartitionReader reader = new PartitionReader(workspace).drain(rows, pages);
                repeat(() -> {
                  boolean more = prober.fillFrom(reader);
                  renumber(reader.page());
                  emit(prober.next());
                  return more;
                });
              }
            },
        () -> {});
  }

  boolean hasTableOutput() {
    return table.side.alone != Alone.NONE;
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
