package dev.weir.vectors.stream;

import java.util.List;
import java.util.Optional;

/**
 * What a scan's rows come to, known exactly without reading them.
 *
 * @param ranges of each column, if it is stored as integers and its ends are known
 */
public record ScanSummary(long rows, List<Optional<Range>> ranges) {
  /**
   * The least and the greatest value, as they are stored. If all are null, the least is above the
   * greatest.
   */
  public record Range(long least, long greatest) {
    public static final Range EMPTY = new Range(Long.MAX_VALUE, Long.MIN_VALUE);

    public Range with(Range other) {
      return new Range(Math.min(least, other.least), Math.max(greatest, other.greatest));
    }
  }
}
