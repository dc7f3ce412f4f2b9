package dev.weir.shuffle.exchange;

import java.io.Serializable;
import java.util.List;

/**
 * Rows of one partition, on their way from one task to another. Decoded, its bytes are:
 *
 * <pre>
 * frame  partition (4) | writer (4) | number among the writer's frames (4) | rows (4) | runs
 * run    rows (4) | length (4) | the rows, as RowPacker writes them
 * </pre>
 *
 * @param rowBytes what the rows take unpacked, with their strings
 */
@SuppressWarnings("ArrayRecordComponent") // Nobody changes the array, or compares frames.
public record Frame(int partition, int rows, long rowBytes, byte[] bytes) implements Serializable {
  static final int PARTITION = 0;
  static final int WRITER = 4;
  static final int NUMBER = 8;
  static final int ROWS = 12;
  static final int HEADER = 16;
  static final int RUN_HEADER = 8;

  /** Returns one of some about equal, consecutive shares of frames. */
  public static <T> List<T> share(List<T> frames, int share, int shares) {
    long count = frames.size();
    return frames.subList((int) (count * share / shares), (int) (count * (share + 1) / shares));
  }
}
