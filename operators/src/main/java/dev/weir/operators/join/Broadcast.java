package dev.weir.operators.join;

import dev.weir.operators.OperatorContext;
import dev.weir.operators.Step;
import dev.weir.operators.StreamingOperator;
import dev.weir.operators.filter.RuntimeFilter;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowBlock;
import java.util.Optional;

/** The step that probes a shared table as the other side streams past. */
public final class Broadcast implements StreamingOperator, BuiltSide, AutoCloseable {
  private final JoinSpec spec;
  private final JoinSide probe;
  private final OperatorContext context;
  private final SharedTable shared;
  private final RuntimeFilterBuilder filters;

  /** Takes a table, which it closes, that was built from the same columns and keys. */
  public Broadcast(JoinSpec spec, boolean buildLeft, SharedTable shared, OperatorContext context) {
    this.spec = spec;
    this.context = context;
    this.shared = shared;
    probe = new JoinSide(spec, !buildLeft);
    filters = new RuntimeFilterBuilder(spec, probe, context);
  }

  public SharedTable table() {
    return shared;
  }

  @Override
  public long buildRows() {
    return shared.table.size();
  }

  @Override
  public Optional<RuntimeFilter> filter(int key) {
    RowBlock rows = shared.table.keys.rows();
    return filters.of(
        key,
        rows.layout(),
        buildRows(),
        (loop, action) ->
            loop.forRanges(
                rows.size() - 1, (start, count) -> action.apply(rows.row(start + 1), count)));
  }

  @Override
  public Step open(Workspace workspace) {
    Prober prober = new Prober(spec, probe, shared.table, context, workspace);
    return new Step() {
      private boolean resuming;
      private Batch output = Batch.EMPTY;

      @Override
      public Outcome apply(Batch input, long morsel) {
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

  @Override
  public void close() {
    filters.close();
    shared.close();
  }
}
