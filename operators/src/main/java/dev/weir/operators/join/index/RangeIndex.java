package dev.weir.operators.join.index;

import com.carrotsearch.hppc.procedures.IntIntProcedure;
import dev.weir.expressions.relation.SortKey;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.operators.parallel.MorselLoop;
import dev.weir.operators.sort.RowSorter;
import dev.weir.operators.sort.SortWords;
import dev.weir.types.DataTypes;
import dev.weir.types.StructType;
import dev.weir.vectors.ValueMover;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowBlock;
import dev.weir.vectors.rows.RowLayout;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds, among the rows of one key, those that satisfy one or two inequalities, in logarithmic time
 * for each row found.
 *
 * <p>A key's rows are sorted by their {@link RangeWords word} for the first inequality, so those
 * that satisfy it are a prefix. A {@link MinTree} of their words for the second skips the rest. For
 * intervals these are the starts and the ends, and a few long intervals cost no more than the
 * matches that they make.
 */
public final class RangeIndex implements AutoCloseable {
  /** The most that a row costs, which is while the rows are sorted. */
  public static final int BYTES_PER_ROW = 40;

  /** If no key has this many rows, testing them all is quicker than searching. */
  private static final int LEAST_KEY_ROWS = 16;

  private static final SortWords BY_WORD =
      new SortWords(
          new RowLayout(new StructType().add("word", DataTypes.LongType, false), 0),
          List.of(new SortKey(0, false, false)));

  final List<RangeWords> words;
  final RowsByKey byKey;

  // The words for each inequality, in the order of the members of each key.
  final SortedWords firsts;
  final MinTree seconds;

  /** The least second word of each key's rows so far, which ends most searches without the tree. */
  private final Buffer leastSoFar;

  private final RowBlock rows;
  private final Workspace workspace;
  private boolean isBuilt;

  /**
   * Takes rows that count from 1, and the operands among their columns. With none, it is never
   * built.
   */
  public RangeIndex(
      RowBlock rows, List<RangeColumn> operands, RowsByKey byKey, Workspace workspace) {
    this.rows = rows;
    this.byKey = byKey;
    this.workspace = workspace;
    words =
        operands.stream()
            .map(operand -> new RangeWords(rows, operand, workspace.reservation()))
            .toList();
    firsts = new SortedWords(workspace.reservation());
    seconds = new MinTree(workspace.reservation());
    leastSoFar = new Buffer(workspace.reservation());
  }

  /** Indexes the rows if some key has many, and so changes the order of each key's members. */
  public void build(MorselLoop loop) {
    int size = rows.size() - 1;
    isBuilt =
        !words.isEmpty()
            && IntStream.rangeClosed(1, size)
                .anyMatch(head -> start(head + 1) - start(head) >= LEAST_KEY_ROWS);
    if (!isBuilt) {
      return;
    }
    words.forEach(each -> each.prepare(workspace));
    // The least words are written last, so until then their buffer holds words by row number.
    long byRow = leastSoFar.ensure(8L * (size + 1));
    words.getFirst().ofTable(byRow, loop);
    try (RowSorter sorter = new RowSorter(BY_WORD, workspace)) {
      forEachKey(
          loop.asSerial(),
          (start, count) -> sorter.sort(byRow, byKey.members() + 4L * start, count));
    }
    gather(byRow, firsts.start(size), loop);
    if (words.size() == 1) {
      loop.zero(seconds.start(size), 8L * size);
    } else {
      words.getLast().ofTable(byRow, loop);
      gather(byRow, seconds.start(size), loop);
    }
    seconds.build(loop);
    forEachKey(
        loop,
        (start, count) -> {
          firsts.index(start, count);
          findLeast(start, count);
        });
  }

  /** Gives an action the position and the number of each key's rows. */
  private void forEachKey(MorselLoop loop, IntIntProcedure action) {
    loop.forRanges(
        rows.size() - 1,
        (first, count) -> {
          for (int head = first + 1; head <= first + count; head++) {
            if (start(head + 1) > start(head)) {
              action.apply(start(head), start(head + 1) - start(head));
            }
          }
        });
  }

  private void gather(long byRow, long into, MorselLoop loop) {
    loop.forRanges(
        rows.size() - 1,
        (start, count) ->
            ValueMover.of(8)
                .gather(byRow, 8, byKey.members() + 4L * start, count, into + 8L * start));
  }

  private void findLeast(int start, int count) {
    long least = Long.MAX_VALUE;
    for (long at = 8L * start, end = at + 8L * count; at < end; at += 8) {
      least = Math.min(least, Raw.getLong(seconds.words() + at));
      Raw.putLong(leastSoFar() + at, least);
    }
  }

  public boolean isBuilt() {
    return isBuilt;
  }

  /** Returns the position of a head's first row, which is also the end of the head before. */
  int start(int head) {
    return Raw.getInt(byKey.starts() + 4L * head);
  }

  long leastSoFar() {
    return leastSoFar.address();
  }

  /** Frees the memory. The index can be built again. */
  @Override
  public void close() {
    isBuilt = false;
    words.forEach(RangeWords::close);
    firsts.close();
    seconds.close();
    leastSoFar.close();
  }
}
