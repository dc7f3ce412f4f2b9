package dev.weir.formats;

import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;

/** Estimates for files that are gzip. */
public final class Gzip {
  private static final int SAMPLE_BYTES = 256 * 1024;

  private Gzip() {}

  /** Returns about how many times larger a file's contents are than it is. */
  public static double ratio(InputFile input) {
    try (OpenFile file = new OpenFile(input)) {
      long bytes = Math.min(input.size(), 2L * SAMPLE_BYTES);
      InputStream stored = file.stream(0, bytes);
      try (InputStream text = new GZIPInputStream(stored, 64)) {
        return (double) text.skip(SAMPLE_BYTES) / (double) (bytes - stored.available());
      } catch (IOException _) {
        // The error is left to the reading of its rows.
        return 1;
      }
    }
  }
}
