package dev.weir.operators.sort;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.LongArrayList;
import dev.weir.memory.Raw;
import dev.weir.shuffle.Partition;
import dev.weir.shuffle.PartitionReader;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowBlock;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Ranges of the sort order with about equal shares of a sample, as a tree that tests one word at
 * each level. A key that is common in the sample gets a range to itself, which needs no sorting; so
 * every split makes progress, whatever the keys. For a window, only a hot partition is cut within.
 * Immutable once built, and valid until closed.
 */
final class SortRanges implements AutoCloseable {
  private static final int SAMPLES_PER_RANGE = 24;

  /** A test. Its targets are range numbers, or the complement of a later node's number. */
  sealed interface Node {}

  /** Compares words with those of a sample row, from one cursor up to another. */
  record Prefix(long row, long from, long to, int less, int same, int greater) implements Node {}

  /** Goes to the target whose position is the number of bounds at or below the word. */
  @SuppressWarnings("ArrayRecordComponent")
  record Branch(long cursor, RangeBounds bounds, int[] targets) implements Node {}

  /**
   * Where rows that are sorted for a window may be cut.
   *
   * @param orderCursor the first word after the partition keys
   * @param hotShare a partition with a smaller share of the rows than this stays whole
   */
  record Cuts(long orderCursor, double hotShare) {
    /** Between any two rows that do not tie. */
    static final Cuts ANYWHERE = new Cuts(SortWords.END, 0);
  }

  final SortWords words;
  final List<@Nullable Node> nodes = new ArrayList<>();

  private final RowBlock sample;
  private final BitSet uniform = new BitSet();
  private final IntObjectHashMap<Range.HotPartition> hotPartitions = new IntObjectHashMap<>();
  private final long order;
  private final int share;
  private int range;
  private int samplesInRange;
  private final double leastHotSamples;

  /**
   * While the tree is built: the cursor at which partition keys end, or {@code END} within a
   * partition.
   */
  private long orderCursor;

  /** Samples a partition, in at most about {@code bytes} of memory, for two ranges or more. */
  SortRanges(
      SortWords words, Cuts cuts, Partition rows, int wanted, long bytes, Workspace workspace) {
    this.words = words;
    sample = new RowBlock(words.layout, workspace.reservation());
    takeSample(rows, wanted, bytes, workspace);
    orderCursor = cuts.orderCursor();
    leastHotSamples = orderCursor == words.first() ? 0 : cuts.hotShare() * sample.size();
    try (RowSorter sorter = new RowSorter(words, workspace)) {
      order = sorter.sort(sample);
      share = Math.max(1, sample.size() / wanted);
      target(0, sample.size(), words.first());
    }
  }

  private void takeSample(Partition rows, int wanted, long bytes, Workspace workspace) {
    SplittableRandom random = new SplittableRandom(rows.rows());
    int pages = Math.min(rows.pageCount(), 2 * wanted);
    double stretch = (double) rows.pageCount() / pages;
    // In a random order, so that a sample cut short by its size is still spread out.
    List<Integer> stretches = new ArrayList<>(IntStream.range(0, pages).boxed().toList());
    Collections.shuffle(stretches, random);
    long room = Math.max(1, bytes / pages);
    try (PartitionReader reader = new PartitionReader(workspace)) {
      for (int at = 0; at < pages && sample.bytes() < bytes; at++) {
        workspace.cancellation().check();
        int page = (int) ((stretches.get(at) + random.nextDouble()) * stretch);
        reader.peek(rows, Math.min(page, rows.pageCount() - 1));
        int samples = Math.min(reader.count(), Math.ceilDiv(SAMPLES_PER_RANGE * wanted, pages));
        long before = sample.bytes();
        for (int taken = 0; taken < samples && sample.bytes() - before < room; taken++) {
          sample.append(
              reader.rows() + (long) random.nextInt(reader.count()) * words.layout.width(), 1);
        }
      }
    }
  }

  int count() {
    return range + 1;
  }

  /** Returns the range that has a number and some rows. */
  Range range(int number, Partition rows) {
    return new Range(rows, uniform.get(number), hotPartitions.get(number));
  }

  private long row(int position) {
    return sample.row(Raw.getInt(order + 4L * position));
  }

  /** Returns where to send rows that tie, up to a cursor, with a run of the sorted sample. */
  private int target(int start, int end, long cursor) {
    if (cursor == SortWords.END || (cursor == orderCursor && end - start < leastHotSamples)) {
      uniform.set(++range);
      samplesInRange = 0;
      return range++;
    }
    if (cursor == orderCursor) {
      return hotTarget(start, end, cursor);
    }
    int node = nodes.size();
    nodes.add(null);
    long shared = cursor;
    while (shared != SortWords.END
        && shared != orderCursor
        && words.word(shared, row(start)) == words.word(shared, row(end - 1))) {
      shared = words.next(shared, words.word(shared, row(start)));
    }
    int less = range;
    nodes.set(
        node,
        shared == cursor
            ? branch(start, end, cursor)
            : new Prefix(row(start), cursor, shared, less, target(start, end, shared), range));
    return ~node;
  }

  /** Cuts one partition by the window's order, into ranges that hold no other rows. */
  private int hotTarget(int start, int end, long cursor) {
    int first = ++range;
    samplesInRange = 0;
    orderCursor = SortWords.END;
    int target = target(start, end, cursor);
    orderCursor = cursor;
    Range.HotPartition partition = new Range.HotPartition();
    IntStream.rangeClosed(first, range).forEach(number -> hotPartitions.put(number, partition));
    range++;
    samplesInRange = 0;
    return target;
  }

  private Branch branch(int start, int end, long cursor) {
    LongArrayList bounds = new LongArrayList();
    IntArrayList targets = IntArrayList.from(range);
    for (int first = start, next; first < end; first = next) {
      long word = words.word(cursor, row(first));
      next = first + 1;
      while (next < end && words.word(cursor, row(next)) == word) {
        next++;
      }
      if (next - first >= share) {
        bounds.add(word);
        targets.add(target(first, next, words.next(cursor, word)));
        if (word != Long.MAX_VALUE) {
          bounds.add(word + 1);
          targets.add(range);
        }
        continue;
      }
      if (samplesInRange >= share) {
        bounds.add(word);
        targets.add(++range);
        samplesInRange = 0;
      }
      samplesInRange += next - first;
    }
    return new Branch(cursor, new RangeBounds(bounds.toArray()), targets.toArray());
  }

  @Override
  public void close() {
    sample.close();
  }
}
