package dev.weir.shuffle.files;

import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/** Which runs of a file's bytes are free, to be used again by best fit. Not thread-safe. */
final class FreeSpace {
  private record Hole(long start, long length) {}

  private final TreeMap<Long, Hole> byStart = new TreeMap<>();
  private final TreeSet<Hole> byLength =
      new TreeSet<>(Comparator.comparingLong(Hole::length).thenComparingLong(Hole::start));
  private long end;

  /** Starts with everything free from a position on. */
  FreeSpace(long start) {
    end = start;
  }

  /** Returns where the last run that is in use ends. */
  long end() {
    return end;
  }

  boolean hasHoleFor(long length) {
    return !byLength.isEmpty() && byLength.getLast().length() >= length;
  }

  /** Returns the start of a run, in the smallest hole that it fits or else at the end. */
  long take(long length) {
    Hole hole = byLength.ceiling(new Hole(0, length));
    if (hole == null) {
      end += length;
      return end - length;
    }
    remove(hole);
    add(hole.start() + length, hole.length() - length);
    return hole.start();
  }

  /** Frees some bytes that were taken, and joins them to the holes on either side. */
  void giveBack(long start, long length) {
    long from = start;
    long to = start + length;
    Map.Entry<Long, Hole> before = byStart.lowerEntry(from);
    if (before != null && before.getKey() + before.getValue().length() == from) {
      from = before.getKey();
      remove(before.getValue());
    }
    Hole after = byStart.get(to);
    if (after != null) {
      to += after.length();
      remove(after);
    }
    if (to == end) {
      end = from;
    } else {
      add(from, to - from);
    }
  }

  private void add(long start, long length) {
    if (length > 0) {
      Hole hole = new Hole(start, length);
      byStart.put(start, hole);
      byLength.add(hole);
    }
  }

  private void remove(Hole hole) {
    byStart.remove(hole.start());
    byLength.remove(hole);
  }
}
