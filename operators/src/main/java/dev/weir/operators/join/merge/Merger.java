package dev.weir.operators.join.merge;

import dev.weir.expressions.Expression;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.Step;
import dev.weir.operators.join.JoinOutput;
import dev.weir.operators.join.JoinSide;
import dev.weir.operators.join.JoinSpec;
import dev.weir.operators.join.LoneRows;
import dev.weir.operators.join.Prober;
import dev.weir.operators.simple.SlicedCondition;
import dev.weir.operators.sort.SortedPages;
import dev.weir.shuffle.PartitionReader;
import dev.weir.vectors.Batch;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowBatch;
import org.jspecify.annotations.Nullable;

/**
 * One driver's step of a merge join. It gives a batch's pairs a page of held rows at a time, so
 * that no page is read twice for one batch.
 */
final class Merger implements Step {
  private final JoinSide streamed;
  private final KeyRuns runs;
  private final SortedPages held;
  private final boolean givesPairs;
  private final @Nullable SlicedCondition residual;
  private final JoinOutput results;
  private final PartitionReader page;
  private final RowBatch heldBatch;
  private final SelectedBatch streamedBatch;
  private final Selection streamedRows;
  private final Selection heldRows;
  private final Selection keptStreamedRows;
  private final Selection keptHeldRows;
  private final Buffer matched;
  private final int batchRows;
  private Batch output = Batch.EMPTY;

  // The batch in hand: the first row that has pairs left, and the next pair on the open page.
  private boolean resuming;
  private int firstRow;
  private int row;
  private long member;
  private long pageStart;
  private long pageEnd;

  Merger(
      JoinSpec spec,
      JoinSide heldSide,
      JoinSide streamed,
      KeyRuns runs,
      SortedPages held,
      boolean givesPairs,
      OperatorContext context,
      Workspace workspace) {
    this.streamed = streamed;
    this.runs = runs;
    this.held = held;
    this.givesPairs = givesPairs;
    Expression condition = spec.residual();
    residual = condition == null ? null : new SlicedCondition(condition, context, workspace);
    results = new JoinOutput(spec, workspace);
    page = new PartitionReader(workspace);
    heldBatch = heldSide.rowBatch(workspace);
    streamedBatch = new SelectedBatch(workspace);
    streamedRows = new Selection(workspace);
    heldRows = new Selection(workspace);
    keptStreamedRows = new Selection(workspace);
    keptHeldRows = new Selection(workspace);
    matched = workspace.buffer();
    batchRows = workspace.batchRows();
  }

  @Override
  public Outcome apply(Batch input, long morsel) {
    int count = input.size();
    if (!resuming) {
      start(input);
    }
    resuming = row < count || turnPage(count, pageEnd);
    if (resuming) {
      listPairs(count);
      output = pairs(input);
      return Outcome.HAS_MORE;
    }
    output =
        streamed.alone == LoneRows.NONE
            ? Batch.EMPTY
            : results.alone(streamed, input, matched.address());
    return Outcome.NEEDS_INPUT;
  }

  private void start(Batch input) {
    int count = input.size();
    runs.find(input);
    long flags = matched.ensure(count);
    for (int at = 0; at < count; at++) {
      Raw.putByte(flags + at, (byte) (residual == null && runs.starts[at] < runs.ends[at] ? 1 : 0));
    }
    firstRow = givesPairs || residual != null ? 0 : count;
    row = count;
    turnPage(count, 0);
  }

  /** Opens the first page, from a held row on, that has a pair, or returns false if none has. */
  private boolean turnPage(int count, long from) {
    while (firstRow < count && runs.ends[firstRow] <= Math.max(from, runs.starts[firstRow])) {
      firstRow++;
    }
    if (firstRow == count) {
      return false;
    }
    long first = Math.max(from, runs.starts[firstRow]);
    if (first < pageStart || first >= pageEnd) {
      pageEnd = held.open(first, page);
      pageStart = pageEnd - page.count();
    }
    row = firstRow;
    member = 0;
    return true;
  }

  private void listPairs(int count) {
    long own = streamedRows.start(batchRows);
    long others = heldRows.start(batchRows);
    int pairs = 0;
    while (row < count && pairs < batchRows) {
      if (runs.starts[row] >= pageEnd) {
        row = count;
        break;
      }
      boolean settled = !givesPairs && Raw.getByte(matched.address() + row) != 0;
      long end = settled ? 0 : Math.min(runs.ends[row], pageEnd);
      long next = Math.max(member, Math.max(runs.starts[row], pageStart));
      for (; next < end && pairs < batchRows; next++, pairs++) {
        Raw.putInt(own + 4L * pairs, row);
        Raw.putInt(others + 4L * pairs, (int) (next - pageStart));
      }
      member = next < end ? next : 0;
      row += next < end ? 0 : 1;
    }
    streamedRows.finish(pairs);
    heldRows.finish(pairs);
  }

  private Batch pairs(Batch input) {
    if (residual == null || streamedRows.size() == 0) {
      return show(input, streamedRows, heldRows);
    }
    streamedBatch.select(input, streamedRows);
    Selection kept =
        residual.select(
            results.beside(streamed, streamedBatch, heldBatch.show(page.rows(), heldRows)));
    keptStreamedRows.compose(streamedRows, kept);
    Prober.setFlags(matched.address(), keptStreamedRows.address(), kept.size());
    return givesPairs
        ? show(input, keptStreamedRows, keptHeldRows.compose(heldRows, kept))
        : Batch.EMPTY;
  }

  private Batch show(Batch input, Selection own, Selection others) {
    return results.pairs(
        streamed, streamedBatch.select(input, own), heldBatch.show(page.rows(), others));
  }

  @Override
  public Batch output() {
    return output;
  }
}
