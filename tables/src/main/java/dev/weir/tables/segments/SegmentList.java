package dev.weir.tables.segments;

import dev.weir.shuffle.batches.PageFilter;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one version of a table, in the order of their ids. Only that version's writer changes
 * it, before it is published.
 */
public final class SegmentList {
  public static final SegmentList EMPTY = new SegmentList(0, new Segment[0], new long[0], 0, 0);

  private final long version;
  private Segment[] segments;

  /** Shared with other versions, and so replaced whenever segments come or go. */
  private long[] firstIds;

  private long nextId;
  private long liveRows;

  private SegmentList(
      long version, Segment[] segments, long[] firstIds, long nextId, long liveRows) {
    this.version = version;
    this.segments = segments;
    this.firstIds = firstIds;
    this.nextId = nextId;
    this.liveRows = liveRows;
  }

  /** Returns a copy for a later version to change. */
  public SegmentList next(long writing) {
    return new SegmentList(writing, segments.clone(), firstIds, nextId, liveRows);
  }

  public int count() {
    return segments.length;
  }

  public Segment get(int index) {
    return segments[index];
  }

  public long liveRows() {
    return liveRows;
  }

  /** Returns the id that the next row will get. */
  public long nextId() {
    return nextId;
  }

  /** Returns the last segment that starts at or before an id, or -1. */
  public int indexOf(long id) {
    int found = Arrays.binarySearch(firstIds, id);
    return found >= 0 ? found : -found - 2;
  }

  /** Returns the tail that takes the next rows, if there is one. */
  public @Nullable TailRows openTail() {
    Segment last = segments.length == 0 ? null : segments[segments.length - 1];
    return last != null
            && last.rows instanceof TailRows tail
            && tail.firstId() + last.size() == nextId
        ? tail
        : null;
  }

  /** Has the next rows go elsewhere than the open tail, by leaving out an id. */
  public void closeTail() {
    nextId++;
  }

  /** Counts rows that were put in the open tail. */
  public void growTail(int rows) {
    own(segments.length - 1).grow(rows);
    nextId += rows;
    liveRows += rows;
  }

  /** Adds an empty tail, or pages, whose ids start at the next. */
  public void add(List<? extends SegmentRows> added) {
    long before = liveRows;
    replace(segments.length, segments.length, added);
    nextId += liveRows - before;
  }

  /** Puts rows that are all live in place of some segments. */
  public void replace(int from, int to, List<? extends SegmentRows> others) {
    Segment[] next = Arrays.copyOf(segments, segments.length - (to - from) + others.size());
    System.arraycopy(segments, to, next, from + others.size(), segments.length - to);
    for (int at = from; at < to; at++) {
      liveRows -= segments[at].liveRows();
    }
    for (int at = 0; at < others.size(); at++) {
      SegmentRows rows = others.get(at);
      next[from + at] =
          new Segment(rows, rows instanceof TailRows ? 0 : rows.capacity(), version, version);
      liveRows += next[from + at].size();
    }
    set(next);
  }

  /** Removes the segments that have no live row, and hands each to a consumer. */
  public void removeDead(Consumer<Segment> removed) {
    Stream.of(segments).filter(segment -> segment.liveRows() == 0).forEach(removed);
    set(Stream.of(segments).filter(segment -> segment.liveRows() > 0).toArray(Segment[]::new));
  }

  private void set(Segment[] next) {
    segments = next;
    firstIds = new long[next.length];
    Arrays.setAll(firstIds, at -> next[at].rows.firstId());
  }

  /** Marks a row of a segment dead, and returns false if it already was. */
  public boolean kill(int index, int position) {
    boolean wasLive = own(index).kill(position);
    liveRows -= wasLive ? 1 : 0;
    return wasLive;
  }

  private Segment own(int index) {
    segments[index] = segments[index].in(version);
    return segments[index];
  }

  /** Returns all the segments, in an array that must not be changed. */
  public Segment[] all() {
    return segments;
  }

  /** Returns the segments whose bounds a filter does not rule out. */
  public Segment[] needed(PageFilter filter) {
    return Stream.of(segments)
        .filter(segment -> segment.isNeededBy(filter))
        .toArray(Segment[]::new);
  }
}
