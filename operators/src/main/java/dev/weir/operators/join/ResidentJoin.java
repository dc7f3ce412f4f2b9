package dev.weir.operators.join;

import static java.util.Objects.requireNonNull;

import dev.weir.operators.OperatorContext;
import dev.weir.operators.Resident;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowBatch;
import dev.weir.vectors.rows.RowBlock;
import dev.weir.vectors.rows.RowEncoder;
import dev.weir.vectors.rows.RowLayout;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Joins through one table: one that is ready when a run starts, or else its own. */
public final class ResidentJoin implements Resident {
  private final @Nullable Resident build;
  private final Resident probe;
  private final Supplier<@Nullable SharedTable> ready;
  private final JoinTable own;
  private final RowBlock keyed;
  private final RowBlock unkeyed;
  private final RowBatch unkeyedBatch;
  private final JoinOutput output;
  private final Prober prober;
  private final Consumer<Batch> collect;
  private final int batchRows;
  private @Nullable JoinTable table;
  private boolean probing;

  // How many of the own table's rows, and of those with a null key, are still to be given alone.
  private int tableRowsLeft;
  private int unkeyedLeft;

  /** Makes a join that needs no build side if a table will always be ready. */
  public ResidentJoin(
      JoinSpec spec,
      boolean buildLeft,
      @Nullable Resident build,
      Supplier<@Nullable SharedTable> ready,
      Resident probe,
      OperatorContext context,
      Workspace workspace) {
    this.build = build;
    this.probe = probe;
    this.ready = ready;
    JoinSide side = new JoinSide(spec, buildLeft);
    own = new JoinTable(side, context.seed(), workspace);
    keyed = new RowBlock(side.layout, workspace.reservation());
    // The table's rows have no room for a null key, so these are kept as they came.
    unkeyed = new RowBlock(new RowLayout(side.schema, 0), workspace.reservation());
    unkeyedBatch = new RowBatch(unkeyed.layout(), workspace);
    output = new JoinOutput(spec, workspace);
    prober = new Prober(spec, new JoinSide(spec, !buildLeft), own, context, workspace);
    batchRows = workspace.batchRows();
    NullKeys nullKeys = new NullKeys(side, workspace);
    RowEncoder encoder = new RowEncoder(side.layout, side.encoded, workspace);
    RowEncoder whole = new RowEncoder(unkeyed.layout(), workspace);
    collect =
        batch -> {
          Batch rows = nullKeys.without(batch);
          keyed.append(encoder.encode(rows), rows.size());
          Batch kept = nullKeys.kept(batch);
          if (kept.size() > 0) {
            unkeyed.append(whole.encode(kept), kept.size());
          }
        };
  }

  @Override
  public void start() {
    SharedTable shared = ready.get();
    if (shared == null || !shared.table.equals(table)) {
      table = shared == null ? buildOwn() : shared.table;
      prober.against(table).forgetKeys();
    }
    probing = true;
    probe.start();
  }

  private JoinTable buildOwn() {
    keyed.clear();
    unkeyed.clear();
    requireNonNull(build).drain(collect);
    own.start(keyed.size());
    own.add(keyed.row(0), keyed.size());
    own.seal();
    tableRowsLeft = own.side.alone == LoneRows.NONE ? 0 : own.size();
    unkeyedLeft = unkeyed.size();
    return own;
  }

  @Override
  public @Nullable Batch next() {
    if (prober.hasNext()) {
      return prober.next();
    }
    Batch batch = probing ? probe.next() : null;
    if (batch != null && batch.size() > 0) {
      prober.start(batch);
      return prober.next();
    }
    probing = batch != null;
    return probing ? batch : alone();
  }

  private @Nullable Batch alone() {
    if (tableRowsLeft > 0) {
      int count = Math.min(batchRows, tableRowsLeft);
      tableRowsLeft -= count;
      return prober.tableAlone(own.size() - tableRowsLeft - count + 1, count);
    }
    int count = Math.min(batchRows, unkeyedLeft);
    unkeyedLeft -= count;
    return count == 0
        ? null
        : output.alone(own.side, unkeyedBatch.show(unkeyed.row(unkeyedLeft), count), 0);
  }

  @Override
  public void stop() {
    probe.stop();
    tableRowsLeft = 0;
    unkeyedLeft = 0;
  }
}
