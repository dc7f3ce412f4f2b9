package dev.weir.operators.window;

import dev.weir.expressions.aggregate.AggregateCall;
import dev.weir.expressions.window.WindowCall;
import dev.weir.expressions.window.WindowFrame;
import dev.weir.operators.sort.Range;
import dev.weir.operators.sort.SortedPages;
import dev.weir.operators.sort.Splitter;
import dev.weir.operators.window.WindowMorsel.Margins;
import dev.weir.shuffle.Partition;
import dev.weir.shuffle.PartitionedRows;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Vector;
import dev.weir.vectors.VectorBatch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.compose.PairedBatch;
import dev.weir.vectors.rows.RowBatch;
import dev.weir.vectors.rows.RowBlock;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One driver's sorting and evaluation of a window's morsels. */
final class WindowReader extends PageSorter {
  private final List<WindowMorsel> morsels;
  private final Splitter byPartition;

  /**
   * The most rows in a batch of a paged partition, whose functions must copy the strings that they
   * give.
   */
  private final int pagedBatchRows;

  private final SortedRows rows;
  private final RowPositions places;
  private final RowBatch input;
  private final VectorBatch results;
  private final PairedBatch output = new PairedBatch();
  private final List<WindowFunction> functions = new ArrayList<>();
  private final CollectedBatch collected;

  private final Visitor wholePartitions =
      new Visitor() {
        @Override
        public void sorted(RowBlock block, long order) {
          evaluate(block, order, Margins.NONE);
        }

        @Override
        public void uniform(Partition partition) {
          if (byOrder.fits(partition)) {
            sort(partition, byOrder, this);
            return;
          }
          PartitionedRows pages = byOrder.context().partitions(rows.layout, 1);
          sortInto(pages, 0, new Range(partition, false));
          then(() -> evaluate(pages.partition(0), Margins.NONE));
          then(pages::close);
        }
      };

  /**
   * Evaluates a stretch of one partition as each part of it is sorted, so that no sorted row is
   * written anywhere. For a dense rank there is only one part.
   */
  private final class StretchVisitor implements Visitor {
    private Margins margins;
    private long rowsLeft;

    StretchVisitor(WindowMorsel.Stretch stretch) {
      margins = stretch.margins();
      rowsLeft = stretch.rows();
    }

    @Override
    public void sorted(RowBlock block, long order) {
      evaluate(block, order, take(block.size()));
    }

    @Override
    public void uniform(Partition peers) {
      evaluate(peers, take(peers.rows()));
    }

    private Margins take(long count) {
      Margins taken = margins.ofFirst(count, rowsLeft);
      margins = margins.skipping(count, 0);
      rowsLeft -= count;
      return taken;
    }
  }

  WindowReader(
      WindowDefinition spec,
      List<WindowMorsel> morsels,
      Splitter byPartition,
      Splitter byOrder,
      int longestValue,
      Workspace workspace) {
    super(byOrder, workspace);
    this.morsels = morsels;
    this.byPartition = byPartition;
    pagedBatchRows =
        Math.clamp(
            byOrder.blockBytes() / 2 / Math.max(1, (long) longestValue * spec.calls().size()),
            1,
            workspace.batchRows());
    rows = new SortedRows(byOrder.words().layout, workspace);
    places = new RowPositions(spec, rows, workspace.batchRows());
    input = new RowBatch(rows.layout, workspace);
    List<StructField> fields = spec.output().fields();
    results =
        new VectorBatch(
            new StructType(fields.subList(spec.input().size(), fields.size())), workspace);
    collected = new CollectedBatch(workspace);
    Map<WindowFrame, List<Integer>> byFrame = new LinkedHashMap<>();
    for (int at = 0; at < spec.calls().size(); at++) {
      Vector into = results.column(at);
      switch (spec.calls().get(at)) {
        case WindowCall.Ranking call -> functions.add(new RankingFunction(call, places, into));
        case WindowCall.Offset call -> functions.add(ValueFunction.of(call, places, into));
        case WindowCall.Nth call -> functions.add(ValueFunction.of(call, places, into));
        case WindowCall.Quantile call ->
            functions.add(new QuantileFunction(call, places, into, workspace));
        case WindowCall.Collect call ->
            collected.add(
                spec.input().size() + at,
                new FrameCollector(call, places, byOrder.context().seed(), workspace));
        case WindowCall.Aggregate call ->
            byFrame.computeIfAbsent(call.frame(), _ -> new ArrayList<>()).add(at);
      }
    }
    for (Map.Entry<WindowFrame, List<Integer>> frame : byFrame.entrySet()) {
      List<AggregateCall> calls =
          frame.getValue().stream()
              .map(at -> ((WindowCall.Aggregate) spec.calls().get(at)).call())
              .toList();
      List<Vector> into = frame.getValue().stream().map(results::column).toList();
      functions.add(
          new FrameAggregates(calls, frame.getKey(), into, places, byOrder.context(), workspace));
    }
  }

  @Override
  protected void begin(int number) {
    switch (morsels.get(number)) {
      case WindowMorsel.Unsorted(Range range) -> sort(range, byPartition, wholePartitions);
      case WindowMorsel.Stretch stretch ->
          sort(stretch.unsorted(), byOrder, new StretchVisitor(stretch));
      case WindowMorsel.Share share -> evaluate(share);
    }
  }

  private void evaluate(RowBlock block, long order, Margins margins) {
    rows.show(inOrder(block, order, block.size()), block.size());
    evaluate(0, block.size(), margins);
  }

  private void evaluate(Partition sorted, Margins margins) {
    evaluate(
        new WindowMorsel.Share(
            new SortedPages(List.of(sorted), () -> {}), margins, 0, sorted.rows()));
  }

  private void evaluate(WindowMorsel.Share share) {
    releaseBlock();
    rows.show(share.sorted());
    evaluate(share.start(), share.end(), share.margins());
    then(rows::forget);
  }

  private void evaluate(long start, long end, Margins margins) {
    places.startAt(start, rows.pages(), margins);
    repeat(() -> {
      emit(collected.hasNext() ? collected.next() : nextBatch(end));
      return collected.hasNext() || places.first + places.count < end;
    });
  }

  private Batch nextBatch(long end) {
    places.advance(
        rows.isPaged() ? Math.min(end, places.first + places.count + pagedBatchRows) : end);
    for (int function = 0; function < functions.size(); function++) {
      functions.get(function).evaluate();
    }
    output.show(
        input.show(places.current.row(places.first), places.count), results.resize(places.count));
    if (!collected.isNeeded()) {
      return output;
    }
    collected.start(output, places.isFresh);
    return collected.next();
  }
}
