package dev.weir.expressions.function.lambda;

import dev.weir.core.Sizes;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.memory.Raw;
import dev.weir.memory.Reservation;
import dev.weir.types.DataTypes;
import dev.weir.vectors.Batch;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.compose.OneColumn;
import dev.weir.vectors.compose.PairedBatch;
import dev.weir.vectors.nested.RepeatedRows;
import dev.weir.vectors.nested.ValueSizes;

/**
 * A lambda, ready to run on a batch of parameters beside the rows that they belong to. What it
 * makes for each cannot be known beforehand, so it takes fewer at a time if that proves large.
 */
final class LambdaBody {
  private static final long LEAST_ROOM = 4L * Workspace.BATCH_STRING_BYTES;
  private static final long MOST_ROOM = 4 * Sizes.MIB;

  /** Takes the results for the parameters from one on, and their size. */
  interface Sink {
    void accept(int first, Vector results, long bytes);
  }

  private final Workspace workspace;
  private final Evaluator body;
  private final long room;
  private final RepeatedRows outer;
  private final OneColumn rowNumbers;
  private final OneColumn batchNumbers;
  private final PairedBatch numbers = new PairedBatch();
  private final PairedBatch numberedRows = new PairedBatch();

  /** The parameters, then the numbers of their row and its batch, and then that row's columns. */
  private final PairedBatch scope = new PairedBatch();

  private final Selection range;
  private final SelectedBatch slice;
  private Batch input = Batch.EMPTY;
  private long batchNumber;
  private int sliceRows = Integer.MAX_VALUE;

  LambdaBody(Expression argument, CompileContext context) {
    Call lambda = (Call) argument;
    workspace = context.workspace();
    int count = lambda.arguments().size() - 1;
    Expression shifted =
        PerRow.mark(
            Expressions.replaceColumns(
                lambda.argument(0), column -> column.withIndex(count + 2 + column.index())),
            new ColumnRef(count, "row", DataTypes.IntegerType, false),
            new ColumnRef(count + 1, "batch", DataTypes.LongType, false));
    body =
        context.compile(
            Expressions.replaceLambdaVariables(
                shifted,
                variable ->
                    new ColumnRef(variable.position(), variable.sql(), variable.type(), true)));
    room = Math.clamp(workspace.reservation().budget().cap() / 512, LEAST_ROOM, MOST_ROOM);
    outer = new RepeatedRows(workspace);
    rowNumbers = new OneColumn(new Vector(DataTypes.IntegerType, workspace));
    batchNumbers = new OneColumn(new Vector(DataTypes.LongType, workspace));
    range = new Selection(workspace);
    slice = new SelectedBatch(workspace);
  }

  /** Starts on a batch whose columns it may read. */
  LambdaBody start(Batch rows) {
    input = rows;
    batchNumber++;
    return this;
  }

  /** Gives it parameters, and for each its row of the batch. */
  LambdaBody bind(Batch parameters, Selection rows) {
    rowNumbers.vector().wrap(rows.size(), rows.address(), 0);
    Raw.putLong(batchNumbers.vector().startConstant(rows.size()), batchNumber);
    numbers.show(rowNumbers, batchNumbers);
    scope.show(parameters, numberedRows.show(numbers, outer.show(input, rows)));
    return this;
  }

  void run(Sink sink) {
    run(0, scope.size(), sink);
  }

  /** Computes the results for the parameters from one up to another. */
  void run(int from, int to, Sink sink) {
    Reservation reservation = workspace.reservation();
    for (int first = from; first < to; ) {
      workspace.cancellation().check();
      int count = Math.min(sliceRows, to - first);
      long ration = reservation.ration();
      Vector results;
      long bytes;
      try {
        if (count > 1) {
          reservation.ration(room);
        }
        results =
            body.evaluate(
                count == scope.size() ? scope : slice.select(scope, range.range(first, count)));
        bytes = ValueSizes.of(results, 0, count, workspace.maxValueBytes());
        reservation.spend(bytes);
      } catch (Reservation.RationSpent e) {
        if (count == 1) {
          throw e;
        }
        sliceRows = count / 2;
        continue;
      } finally {
        reservation.ration(ration);
      }
      sink.accept(first, results, bytes);
      first += count;
    }
    sliceRows = (int) Math.min(Integer.MAX_VALUE, 2L * sliceRows);
  }
}
