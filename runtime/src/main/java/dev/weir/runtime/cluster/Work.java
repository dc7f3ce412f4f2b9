package dev.weir.runtime.cluster;

import java.util.List;

/**
 * A stage, as a cluster sees it.
 *
 * @param stage what all of its tasks need
 */
@SuppressWarnings("ArrayRecordComponent") // Nobody changes the arrays, or compares these.
public record Work(String name, byte[] stage, List<Task> tasks) {
  /** What one task needs, and the rows that it will ask its {@link TaskHost} for. */
  public record Task(byte[] plan, List<Feed> feeds) {}
}
