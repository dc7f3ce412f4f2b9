package dev.weir.operators.simple;

import dev.weir.memory.Raw;
import dev.weir.operators.Step;
import dev.weir.operators.StreamingOperator;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Member;
import dev.weir.vectors.NestedCursor;
import dev.weir.vectors.PickedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.compose.MappedBatch;
import dev.weir.vectors.compose.PairedBatch;
import dev.weir.vectors.compose.VectorList;
import dev.weir.vectors.nested.MemberWalk;
import dev.weir.vectors.nested.Positions;
import dev.weir.vectors.nested.RepeatedRows;
import java.util.List;
import java.util.stream.Stream;

/**
 * Gives a row for each element of an array or pair of a map: the input's other columns, then its
 * position, and then the element, or the key and the value.
 */
public final class Generator implements Step {
  private final Workspace workspace;
  private final int column;
  private final boolean outer;
  private final MappedBatch passed;
  private final RepeatedRows repeated;
  private final PairedBatch output = new PairedBatch();
  private boolean resumes;
  private boolean walks;

  // For values that are in columns.
  private final MemberWalk walk;
  private final Positions positions;
  private final PickedBatch picked;
  private final PairedBatch walked = new PairedBatch();

  // For values in row form, which are not made into columns first: they may be many and long.
  private final Member[] members;
  private final Vector[] made;
  private final VectorList read;
  private final Selection sources;
  private final NestedCursor cursor;
  private int row;

  /** The position of the next element within the row, whose value is open unless this is 0. */
  private int position;

  private Generator(
      int column, DataType type, List<Integer> passed, boolean outer, Workspace workspace) {
    this.workspace = workspace;
    this.column = column;
    this.passed = new MappedBatch(passed.stream().mapToInt(Integer::intValue).toArray());
    this.outer = outer;
    repeated = new RepeatedRows(workspace);
    walk = new MemberWalk(workspace);
    positions = new Positions(walk, workspace);
    picked = new PickedBatch(workspace);
    members = type.memberTypes().stream().map(Member::of).toArray(Member[]::new);
    made =
        Stream.concat(Stream.of(DataTypes.IntegerType), type.memberTypes().stream())
            .map(each -> new Vector(each, workspace))
            .toArray(Vector[]::new);
    read = new VectorList(made.length);
    sources = new Selection(workspace);
    cursor = new NestedCursor(workspace);
  }

  /** An outer one gives a row of nulls for a value that is null or empty. */
  public static StreamingOperator of(
      int column, DataType type, List<Integer> passed, boolean outer) {
    return workspace -> new Generator(column, type, passed, outer, workspace);
  }

  @Override
  public Step.Outcome apply(Batch batch, long morsel) {
    Vector values = batch.column(column);
    if (!resumes) {
      walks = values.hasColumns();
      row = 0;
      if (walks) {
        walk.start(values);
      }
    }
    if (walks) {
      walk.next(outer);
      walked.show(positions.show(), picked.pick(values.members(), walk.places()));
      output.show(repeated.show(passed.show(batch), walk.rows()), walked);
      resumes = !walk.isDone();
    } else {
      sources.finish(takeApart(values));
      output.show(repeated.show(passed.show(batch), sources), read);
      resumes = row < batch.size();
    }
    return resumes ? Step.Outcome.HAS_MORE : Step.Outcome.NEEDS_INPUT;
  }

  /** Makes rows of the members of nested values, and returns how many. */
  private int takeApart(Vector values) {
    int room = workspace.batchRows();
    long rows = sources.start(room);
    for (Vector vector : made) {
      vector.start(room);
    }
    long positions = made[0].values();
    long firsts = made[1].values();
    int count = 0;
    for (long bytes = 0;
        row < values.size() && count < room && bytes < Workspace.BATCH_STRING_BYTES; ) {
      boolean present = position > 0 || !values.isNull(row);
      if (position == 0 && present) {
        cursor.open(values.values() + (long) row * Views.BYTES);
      }
      long start = cursor.position();
      for (present = present && cursor.hasNext();
          present
              && count < room
              && bytes + cursor.position() - start < Workspace.BATCH_STRING_BYTES;
          present = cursor.hasNext()) {
        int run =
            members.length == 1
                ? cursor.readRun(members[0], firsts + (long) count * made[1].width(), room - count)
                : 0;
        if (run == 0) {
          read(count);
        }
        for (int end = count + Math.max(run, 1); count < end; count++) {
          Raw.putInt(rows + 4L * count, row);
          Raw.putInt(positions + 4L * count, position++);
        }
      }
      bytes += cursor.position() - start;
      if (!present) {
        if (position == 0 && outer) {
          Raw.putInt(rows + 4L * count, row);
          for (Vector vector : made) {
            vector.setNull(count);
          }
          count++;
        }
        position = 0;
        row++;
      }
    }
    for (int at = 0; at < made.length; at++) {
      made[at].truncate(count);
      read.set(at, made[at]);
    }
    return count;
  }

  private void read(int into) {
    for (int at = 0; at < members.length; at++) {
      Vector vector = made[at + 1];
      if (!cursor.read(
          members[at], vector.values() + (long) into * vector.width(), vector.heap())) {
        vector.setNull(into);
      }
    }
  }

  @Override
  public Batch output() {
    return output;
  }
}
