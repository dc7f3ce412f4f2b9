package dev.weir.tables.segments;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/**
 * Chooses neighbouring segments to write again as one page. They are about a page of live rows at
 * most, so a step takes the same time in a table of any size. A segment joins others only if those
 * are at least half its size, so a row is copied a few times on its way from a tail to a full page.
 */
public final class CompactionPolicy {
  private static final double PAGE_ROWS = 65_536;

  /** A segment is rewritten once this share of its rows is dead. */
  private static final double MOST_DEAD = 0.2;

  /**
   * Retention empties the first segment from its start, so its other rows will soon be dead too.
   */
  private static final double MOST_DEAD_IN_FIRST = 0.5;

  /**
   * Dead rows slow a scan, so a table that has stopped changing is cleared of all but this share.
   */
  private static final double MOST_DEAD_AT_REST = 0.01;

  /** A page that is less full than this is worth merging. */
  private static final double SMALL = 0.1;

  private final int pageBytes;

  public CompactionPolicy(int pageBytes) {
    this.pageBytes = pageBytes;
  }

  public static boolean hasTooManyDead(SegmentList list, int index) {
    Segment segment = list.get(index);
    return segment.deadRows() >= segment.size() * (index == 0 ? MOST_DEAD_IN_FIRST : MOST_DEAD);
  }

  public static boolean hasTooManyDeadAtRest(Segment segment) {
    return segment.deadRows() >= segment.size() * MOST_DEAD_AT_REST;
  }

  /**
   * Returns the segments to rewrite next, if any.
   *
   * @param isUntidy which segments to rewrite even though few of their rows are dead
   */
  public List<Segment> choose(SegmentList list, Predicate<Segment> isUntidy) {
    int count = list.count() - (list.openTail() == null ? 0 : 1);
    int seed = -1;
    double most = 0;
    for (int at = 0; at < count; at++) {
      double need = need(list, at, isUntidy);
      if (need > most) {
        most = need;
        seed = at;
      }
    }
    if (seed < 0) {
      return List.of();
    }
    int from = seed;
    int to = seed + 1;
    double total = fill(list.get(seed));
    while (true) {
      if (from > 0 && joins(list, from - 1, total) && spanFits(list, from - 1, to)) {
        total += fill(list.get(--from));
      } else if (to < count && joins(list, to, total) && spanFits(list, from, to + 1)) {
        total += fill(list.get(to++));
      } else {
        return List.of(Arrays.copyOfRange(list.all(), from, to));
      }
    }
  }

  private double need(SegmentList list, int at, Predicate<Segment> isUntidy) {
    Segment segment = list.get(at);
    if (segment.rows instanceof TailRows) {
      return 1;
    } else if (hasTooManyDead(list, at) || (segment.deadRows() > 0 && isUntidy.test(segment))) {
      return (double) segment.deadRows() / segment.size();
    }
    boolean merges =
        at > 0
            && fill(segment) < SMALL
            && joins(list, at - 1, fill(segment))
            && spanFits(list, at - 1, at + 1);
    return merges ? MOST_DEAD : 0;
  }

  private boolean joins(SegmentList list, int at, double total) {
    Segment segment = list.get(at);
    double fill = fill(segment);
    return total + fill <= 1
        && (fill <= 2 * total || segment.rows instanceof TailRows || hasTooManyDead(list, at));
  }

  private static boolean spanFits(SegmentList list, int from, int to) {
    Segment last = list.get(to - 1);
    return last.rows.idAt(last.size() - 1) - list.get(from).rows.firstId() < Integer.MAX_VALUE;
  }

  /** Returns the share of a page that a segment's live rows would take. */
  private double fill(Segment segment) {
    double rows = segment.liveRows();
    return segment.rows instanceof PagedRows paged && paged.isFull()
        ? rows / segment.size()
        : Math.max(rows / PAGE_ROWS, rows * segment.rows.rowBytes() / pageBytes);
  }
}
