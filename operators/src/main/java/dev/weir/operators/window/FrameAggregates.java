package dev.weir.operators.window;

import dev.weir.expressions.aggregate.AggregateCall;
import dev.weir.expressions.window.WindowFrame;
import dev.weir.memory.Raw;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.aggregate.GroupLayout;
import dev.weir.operators.aggregate.states.States;
import dev.weir.vectors.Batch;
import dev.weir.vectors.ValueMover;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowBlock;
import java.util.List;

/**
 * The aggregates of one frame, in constant time a row whatever the frame's size, and with nothing
 * ever subtracted. A frame is cut at a pivot. The rows after the pivot are one running state. Each
 * row before it has the state of all rows from there to the pivot; those are made a chunk at a
 * time, from a checkpoint for each chunk. When the frame's start passes the pivot, the pivot jumps
 * to its end.
 */
final class FrameAggregates implements WindowFunction {
  private static final int CHUNK = Leaves.CHUNK_ROWS;

  /** This many rows at once are folded straight in, without a state for each. */
  private static final int LEAST_DIRECT_ROWS = 64;

  private final GroupLayout aggregates;
  private final Vector[] single;
  private final List<Vector> into;
  private final RowPositions places;
  private final long[] starts;
  private final long[] ends;
  private final Leaves entering;
  private final Leaves leaving;
  private final States states;
  private final RowBlock results;
  private final RowBlock running;

  /**
   * The states of the rows up to {@link #tailsEnd}, the last row's first. Their strings are those
   * of the leaves and the checkpoint that they were made from.
   */
  private final RowBlock tails;

  private final Checkpoints checkpoints;

  /** The state that the next checkpoint copies. */
  private final RowBlock walked;

  // Group numbers for a chunk: all 0, counting up from 0, and counting down to 0.
  private final long zeros;
  private final long ascending;
  private final long descending;

  private long pivot;
  private long runningEnd;
  private long tailsEnd;

  FrameAggregates(
      List<AggregateCall> calls,
      WindowFrame frame,
      List<Vector> into,
      RowPositions places,
      OperatorContext context,
      Workspace workspace) {
    this.into = into;
    this.places = places;
    aggregates = new GroupLayout(places.rows.layout.schema(), List.of(), calls);
    starts = places.edge(frame.start(), false);
    ends = places.edge(frame.end(), true);
    zeros = workspace.buffer().ensure(12L * CHUNK);
    ascending = zeros + 4L * CHUNK;
    descending = ascending + 4L * CHUNK;
    for (int at = 0; at < CHUNK; at++) {
      Raw.putInt(zeros + 4L * at, 0);
      Raw.putInt(ascending + 4L * at, at);
      Raw.putInt(descending + 4L * at, CHUNK - 1 - at);
    }
    entering = new Leaves(aggregates, places.rows, ascending, workspace);
    leaving = new Leaves(aggregates, places.rows, ascending, workspace);
    results = new RowBlock(aggregates.groupRow(), workspace.reservation());
    running = new RowBlock(aggregates.groupRow(), workspace.reservation());
    tails = new RowBlock(aggregates.groupRow(), workspace.reservation());
    checkpoints = new Checkpoints(aggregates.groupRow(), context, workspace);
    walked = new RowBlock(aggregates.groupRow(), workspace.reservation());
    states = new States(results, workspace.cancellation());
    single =
        into.stream().map(vector -> new Vector(vector.type(), workspace)).toArray(Vector[]::new);
  }

  @Override
  public void evaluate() {
    if (places.isFresh) {
      entering.forget();
      leaving.forget();
      restartAt(0);
    }
    int last = places.count - 1;
    if (starts[0] == starts[last] && ends[0] == ends[last] && starts[0] < ends[0]) {
      evaluateOneFrame();
      return;
    }
    results.clearToZeros(places.count);
    ValueMover mover = ValueMover.of(results.layout().width());
    for (int at = 0; at < places.count; at++) {
      if (at > 0 && starts[at] == starts[at - 1] && ends[at] == ends[at - 1]) {
        mover.move(results.row(at - 1), results.row(at));
      } else if (starts[at] < ends[at]) {
        aggregate(starts[at], ends[at], at);
      }
    }
    for (int call = 0; call < into.size(); call++) {
      aggregates.finish(call, results.row(0), places.count, into.get(call));
    }
  }

  private void evaluateOneFrame() {
    results.clearToZeros(1);
    aggregate(starts[0], ends[0], 0);
    for (int call = 0; call < single.length; call++) {
      aggregates.finish(call, results.row(0), 1, single[call]);
      if (single[call].isNull(0)) {
        into.get(call).setConstantNull(places.count);
      } else {
        Raw.copy(
            single[call].values(),
            into.get(call).startConstant(places.count),
            single[call].width());
      }
    }
  }

  private void aggregate(long start, long end, int result) {
    if (start >= runningEnd) {
      restartAt(start);
    } else if (start > pivot) {
      restartAt(end);
      makeCheckpoints(start);
    }
    while (end - runningEnd >= LEAST_DIRECT_ROWS) {
      Batch rows = entering.rows(runningEnd, end);
      aggregates.updateOne(rows, zeros, states.at(running.row(0), places.rows.heapFor(running)));
      runningEnd += rows.size();
    }
    while (runningEnd < end) {
      long leaves = entering.state(runningEnd);
      int count = (int) (Math.min(end, entering.end) - runningEnd);
      merge(leaves, count, zeros, running, 0);
      runningEnd += count;
    }
    if (start < pivot) {
      if (start >= tailsEnd) {
        makeTails(start);
      }
      merge(tails.row((int) (tailsEnd - 1 - start)), 1, zeros, results, result);
    }
    if (pivot < end) {
      merge(running.row(0), 1, zeros, results, result);
    }
  }

  private void merge(long rows, int count, long groups, RowBlock target, int firstGroup) {
    aggregates.merge(
        rows, count, groups, states.at(target.row(firstGroup), places.rows.heapFor(target)));
  }

  private void mergeIntoTails(long rows, int count, long groups, int firstGroup) {
    aggregates.merge(rows, count, groups, states.at(tails.row(firstGroup), null));
  }

  private void restartAt(long row) {
    pivot = row;
    runningEnd = row;
    tailsEnd = 0;
    running.clearToZeros(1);
  }

  /** Walks back from the pivot, a chunk at a time, to the chunk that holds a row. */
  private void makeCheckpoints(long start) {
    checkpoints.start(pivot);
    for (long end = pivot; ; end = leaving.start) {
      leaving.state(end - 1);
      if (leaving.start <= start) {
        return;
      }
      if (end == pivot) {
        walked.clearToZeros(1);
      }
      merge(leaving.state(leaving.start), (int) (end - leaving.start), zeros, walked, 0);
      checkpoints.push(leaving.start, walked.row(0));
    }
  }

  private void makeTails(long start) {
    tailsEnd = checkpoints.popTo(start);
    long checkpoint = checkpoints.top();
    int count = (int) (tailsEnd - start);
    tails.clearToZeros(count);
    if (checkpoint != 0) {
      mergeIntoTails(checkpoint, 1, zeros, 0);
    }
    mergeIntoTails(leaving.state(start), count, descending + 4L * (CHUNK - count), 0);
    // Each state goes into the next, by when it holds all those before it.
    mergeIntoTails(tails.row(0), count - 1, ascending, 1);
  }
}
