package dev.weir.tables.index;

import dev.weir.core.Cancellation;
import dev.weir.core.Workers;
import dev.weir.memory.Raw;
import dev.weir.memory.Reservation;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Fills a blank index with integer keys that come in any order, by sorting them within the leaves
 * that will hold them. So it needs next to no other memory, and moves each key through main memory
 * once.
 *
 * <p>It cuts the keys' range into equal buckets and counts the keys of each, which says where among
 * the leaves each bucket lies. It sends every key to its bucket, and then sorts each bucket in the
 * processor's cache.
 */
public final class LeafSorter {
  private static final int ROWS_PER_BUCKET = 1 << 14;
  private static final int MOST_BUCKETS = 1 << 12;

  /** Keys that crowd into a bucket beyond this are left to a general sort. */
  private static final int MOST_BUCKET_ROWS = 1 << 17;

  private static final int MOST_DIGIT_BITS = 11;

  private final TreeEditor editor;
  private final List<Part> parts;
  private final Reservation memory;
  private final Workers workers;
  private final Cancellation cancellation;

  private long least;

  /** How many low bits of a key's distance from the least do not choose its bucket. */
  private int shift;

  private long[] leaves = {};

  /** Some of the rows, which one thread reads at a time. */
  public interface Part {
    /** Shows a consumer every batch of one column of integers, and then their ids. */
    void scan(Consumer<Batch> consumer);
  }

  /**
   * Takes the rows in parts, through which the ids rise, and memory that the caller frees
   * afterwards.
   */
  public LeafSorter(
      TreeEditor editor,
      List<Part> parts,
      Reservation memory,
      Workers workers,
      Cancellation cancellation) {
    this.memory = memory;
    this.editor = editor;
    this.parts = parts;
    this.workers = workers;
    this.cancellation = cancellation;
  }

  /**
   * Returns false, and leaves the index blank, if a key is null, or repeats in a primary key, or
   * the keys are spread too unevenly.
   */
  public boolean tryFill() {
    Extent all =
        workers.map(parts.size(), cancellation, part -> measure(parts.get(part))).stream()
            .reduce(new Extent(), Extent::add);
    // A null takes two words, and so does the least integer.
    if (all.hasNull
        || all.least == Long.MIN_VALUE
        || all.rows > (long) MOST_BUCKETS * MOST_BUCKET_ROWS) {
      return false;
    }
    int buckets = Integer.highestOneBit(Math.clamp(all.rows / ROWS_PER_BUCKET, 2, MOST_BUCKETS));
    least = all.least;
    shift =
        Math.max(
            0,
            Long.SIZE
                - Long.numberOfLeadingZeros(all.greatest - least)
                - Integer.numberOfTrailingZeros(buckets));
    int[][] places = new int[parts.size()][buckets];
    forEachBatch((part, batch) -> count(batch, places[part]));
    int[] starts = layOut(places);
    int largest =
        IntStream.range(0, buckets).map(at -> starts[at + 1] - starts[at]).max().orElseThrow();
    if (largest > MOST_BUCKET_ROWS) {
      return false;
    }
    leaves = new long[(int) Math.ceilDiv(all.rows, IndexNode.MOST_PAIRS)];
    Arrays.setAll(leaves, _ -> editor.newLeaf());
    forEachBatch((part, batch) -> distribute(batch, places[part]));
    if (!sortBuckets(starts, largest)) {
      editor.restart();
      return false;
    }
    for (int at = 0; at < leaves.length; at++) {
      IndexNode.openPairs(
          leaves[at],
          (int) Math.min(IndexNode.MOST_PAIRS, all.rows - (long) at * IndexNode.MOST_PAIRS));
      editor.appendLeaf(leaves[at]);
    }
    return true;
  }

  private void forEachBatch(BiConsumer<Integer, Batch> action) {
    workers.forEach(
        parts.size(),
        cancellation,
        part -> parts.get(part).scan(batch -> action.accept(part, batch)));
  }

  /** How many keys there are, and what they lie between. */
  private static final class Extent {
    long rows;
    boolean hasNull;
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;

    Extent add(Extent other) {
      rows += other.rows;
      hasNull |= other.hasNull;
      least = Math.min(least, other.least);
      greatest = Math.max(greatest, other.greatest);
      return this;
    }

    void add(Vector keys) {
      long values = keys.values();
      int width = keys.width();
      int size = keys.size();
      long low = least;
      long high = greatest;
      for (int row = 0; row < size; row++) {
        long key = Raw.get(values + (long) row * width, width);
        low = Math.min(low, key);
        high = Math.max(high, key);
      }
      least = low;
      greatest = high;
      rows += size;
      hasNull |= keys.nulls() != 0;
    }
  }

  private static Extent measure(Part part) {
    Extent extent = new Extent();
    part.scan(batch -> extent.add(batch.column(0)));
    return extent;
  }

  private void count(Batch batch, int[] sizes) {
    long values = batch.column(0).values();
    int width = batch.column(0).width();
    int size = batch.size();
    for (int row = 0; row < size; row++) {
      sizes[bucketOf(Raw.get(values + (long) row * width, width))]++;
    }
  }

  /**
   * Turns each part's count for each bucket into the place of its first entry, and returns the
   * buckets' boundaries.
   */
  private static int[] layOut(int[][] counts) {
    int[] starts = new int[counts[0].length + 1];
    for (int bucket = 0, next = 0; bucket < counts[0].length; bucket++) {
      for (int[] part : counts) {
        int count = part[bucket];
        part[bucket] = next;
        next += count;
      }
      starts[bucket + 1] = next;
    }
    return starts;
  }

  private void distribute(Batch batch, int[] next) {
    long values = batch.column(0).values();
    int width = batch.column(0).width();
    long ids = batch.column(1).values();
    int size = batch.size();
    for (int row = 0; row < size; row++) {
      long key = Raw.get(values + (long) row * width, width);
      long entry = entry(next[bucketOf(key)]++);
      Raw.putLong(entry, key);
      Raw.putLong(entry + 8, Raw.getLong(ids + 8L * row));
    }
  }

  /** Returns false if a primary key repeats. */
  private boolean sortBuckets(int[] starts, int largest) {
    Queue<Bucket> idle = new ConcurrentLinkedQueue<>();
    return !workers
        .map(
            starts.length - 1,
            cancellation,
            at -> {
              Bucket bucket = Objects.requireNonNullElseGet(idle.poll(), () -> new Bucket(largest));
              boolean sorted = bucket.sort(starts[at], starts[at + 1] - starts[at]);
              idle.add(bucket);
              return sorted;
            })
        .contains(false);
  }

  private int bucketOf(long key) {
    return (int) ((key - least) >>> shift);
  }

  /** Returns the address of an entry, counting through all the leaves. */
  private long entry(int place) {
    return IndexNode.pair(leaves[place / IndexNode.MOST_PAIRS], place % IndexNode.MOST_PAIRS);
  }

  /**
   * Room to sort one bucket by its digits, from the lowest. That keeps the ids of equal keys in
   * order.
   */
  private final class Bucket {
    /** Each key's distance from the least, and its id, by turns. */
    private long pairs;

    private long spare;
    private final int[] starts = new int[1 << MOST_DIGIT_BITS];

    Bucket(int room) {
      pairs = memory.allocate(32L * room).address();
      spare = pairs + 16L * room;
    }

    /** Sorts some entries where they lie, or returns false if a primary key repeats. */
    boolean sort(int first, int size) {
      read(first, size);
      int passes = Math.ceilDiv(shift, MOST_DIGIT_BITS);
      for (int pass = 0; pass < passes; pass++) {
        int bits = Math.ceilDiv(shift, passes);
        sortByDigit(size, pass * bits, (1 << bits) - 1);
      }
      return write(first, size);
    }

    private void read(int first, int size) {
      long into = pairs;
      long base = least;
      for (int at = 0; at < size; at++) {
        long entry = entry(first + at);
        Raw.putLong(into + 16L * at, Raw.getLong(entry) - base);
        Raw.putLong(into + 16L * at + 8, Raw.getLong(entry + 8));
      }
    }

    private void sortByDigit(int size, int low, int mask) {
      long from = pairs;
      long into = spare;
      int[] next = starts;
      Arrays.fill(next, 0);
      for (int at = 0; at < size; at++) {
        next[(int) (Raw.getLong(from + 16L * at) >>> low) & mask]++;
      }
      for (int digit = 0, start = 0; digit <= mask; digit++) {
        int count = next[digit];
        next[digit] = start;
        start += count;
      }
      for (int at = 0; at < size; at++) {
        long distance = Raw.getLong(from + 16L * at);
        long place = into + 16L * next[(int) (distance >>> low) & mask]++;
        Raw.putLong(place, distance);
        Raw.putLong(place + 8, Raw.getLong(from + 16L * at + 8));
      }
      pairs = into;
      spare = from;
    }

    private boolean write(int first, int size) {
      long from = pairs;
      long base = least;
      boolean unique = editor.isUnique();
      for (int at = 0; at < size; at++) {
        long distance = Raw.getLong(from + 16L * at);
        if (unique && at > 0 && distance == Raw.getLong(from + 16L * at - 16)) {
          return false;
        }
        long entry = entry(first + at);
        Raw.putLong(entry, distance + base);
        Raw.putLong(entry + 8, Raw.getLong(from + 16L * at + 8));
      }
      return true;
    }
  }
}
