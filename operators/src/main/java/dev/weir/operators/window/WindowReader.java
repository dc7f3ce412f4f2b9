package dev.weir.operators.window;

import com.carrotsearch.hppc.LongArrayList;
import dev.weir.expressions.aggregate.AggregateCall;
import dev.weir.expressions.window.Frame;
import dev.weir.expressions.window.WindowCall;
import dev.weir.memory.Buffer;
import dev.weir.operators.Fanout;
import dev.weir.operators.sort.Range;
import dev.weir.operators.sort.RangeReader;
import dev.weir.operators.sort.Splitter;
import dev.weir.shuffle.Partition;
import dev.weir.shuffle.PartitionWriter;
import dev.weir.shuffle.PartitionedRows;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.PairedBatch;
import dev.weir.vectors.ValueMover;
import dev.weir.vectors.Vector;
import dev.weir.vectors.VectorBatch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowBatch;
import dev.weir.vectors.rows.RowBlock;
import dev.weir.vectors.rows.RowLayout;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** One lane's sorting and evaluation of ranges of whole partitions. */
final class WindowReader extends RangeReader {
  private final List<Range> first;
  private final Splitter byPartition;
  private final Splitter byOrder;
  private final RowLayout layout;
  private final Buffer ordered;
  private final SortedRows rows;
  private final Places places;
  private final RowBatch input;
  private final VectorBatch results;
  private final PairedBatch output = new PairedBatch();
  private final List<WindowFunction> functions = new ArrayList<>();
  private long nextRow;

  private final Visitor evaluator =
      new Visitor() {
        @Override
        public void sorted(RowBlock block, long order) {
          rows.show(inOrder(block, order, block.size()), block.size());
          evaluate();
        }

        @Override
        public void uniform(Partition partition) {
          if (byOrder.fits(partition)) {
            sort(partition, byOrder, this);
          } else {
            sortIntoPages(partition);
          }
        }
      };

  WindowReader(
      WindowSpec spec,
      List<Range> first,
      AtomicInteger next,
      Splitter byPartition,
      Splitter byOrder,
      Workspace workspace) {
    super(byOrder.words(), first.size(), next, workspace);
    this.first = first;
    this.byPartition = byPartition;
    this.byOrder = byOrder;
    layout = byOrder.words().layout;
    ordered = workspace.buffer();
    rows = new SortedRows(layout, workspace);
    places = new Places(spec, rows, workspace.batchRows());
    input = new RowBatch(layout, workspace);
    List<StructField> fields = spec.output().fields();
    results =
        new VectorBatch(
            new StructType(fields.subList(spec.input().size(), fields.size())), workspace);
    Map<Frame, List<Integer>> byFrame = new LinkedHashMap<>();
    for (int at = 0; at < spec.calls().size(); at++) {
      Vector into = results.column(at);
      switch (spec.calls().get(at)) {
        case WindowCall.Ranking call -> functions.add(new RankingFunction(call, places, into));
        case WindowCall.Offset call -> functions.add(ValueFunction.of(call, places, into));
        case WindowCall.Nth call -> functions.add(ValueFunction.of(call, places, into));
        case WindowCall.Aggregate call ->
            byFrame.computeIfAbsent(call.frame(), _ -> new ArrayList<>()).add(at);
      }
    }
    for (Map.Entry<Frame, List<Integer>> frame : byFrame.entrySet()) {
      List<AggregateCall> calls =
          frame.getValue().stream()
              .map(at -> ((WindowCall.Aggregate) spec.calls().get(at)).call())
              .toList();
      List<Vector> into = frame.getValue().stream().map(results::column).toList();
      functions.add(new FrameAggregates(calls, frame.getKey(), into, places, workspace));
    }
  }

  @Override
  protected void begin(int number) {
    sort(first.get(number), byPartition, evaluator);
  }

  /** Copies the rows with some numbers, which go on pointing at the block's strings. */
  private long inOrder(RowBlock block, long order, int count) {
    long copy = ordered.ensure((long) count * layout.width() + RowLayout.SLACK);
    ValueMover.of(layout.width()).gather(block.row(0), layout.width(), order, count, copy);
    return copy;
  }

  @Override
  protected void releaseBlock() {
    super.releaseBlock();
    ordered.close();
  }

  /** Sorts one partition that is too large for a block. */
  private void sortIntoPages(Partition partition) {
    PartitionedRows pages = byOrder.context().partitions(layout, 1);
    LongArrayList pageEnds = new LongArrayList();
    PartitionWriter writer = pages.writer(Fanout.pageBytes(1, byOrder.laneBytes()), workspace);
    writer.afterEachPage(pageEnds::add);
    sort(
        partition,
        byOrder,
        new Visitor() {
          @Override
          public void sorted(RowBlock block, long order) {
            inSteps(
                block.size(),
                workspace.batchRows(),
                (start, count) ->
                    writer.append(inOrder(block, order + 4L * start, count), count, 0));
          }

          @Override
          public void uniform(Partition peers) {
            forEach(reader.drain(peers), () -> writer.append(reader.rows(), reader.count(), 0));
          }
        });
    then(() -> {
      writer.finish();
      releaseBlock();
      rows.show(pages.partition(0), pageEnds);
      evaluate();
      then(rows::forget);
      then(pages::close);
    });
  }

  private void evaluate() {
    nextRow = 0;
    repeat(() -> {
      places.advance(nextRow);
      for (int function = 0; function < functions.size(); function++) {
        functions.get(function).evaluate();
      }
      emit(
          output.show(
              input.show(places.current.row(nextRow), places.count), results.resize(places.count)));
      nextRow += places.count;
      return nextRow < rows.size();
    });
  }
}
