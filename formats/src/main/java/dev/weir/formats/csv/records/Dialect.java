package dev.weir.formats.csv.records;

import java.io.Serializable;

/**
 * How to cut a file's text into records and fields.
 *
 * @param padded whether spaces follow each separator, and so may come before a quote
 * @param longestField the most characters that a field may have
 */
public record Dialect(CsvOptions options, String separator, boolean padded, int longestField)
    implements Serializable {
  /** The parser holds a field as UTF-16, in a buffer that doubles. */
  private static final int HEAP_BYTES_PER_CHARACTER = 16;

  /** Returns the most characters that a field may have, given the limit on a value. */
  public static int longestField(int maxValueBytes) {
    return (int)
        Math.min(maxValueBytes, Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_CHARACTER);
  }

  public Dialect withSeparator(String other) {
    return new Dialect(options, other, padded, longestField);
  }

  public Dialect asPadded() {
    return new Dialect(options, separator, true, longestField);
  }

  public boolean trimsStart() {
    return options.trimStart.orElse(padded);
  }
}
