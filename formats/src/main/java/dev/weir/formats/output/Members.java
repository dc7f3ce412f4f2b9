package dev.weir.formats.output;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;

/** A gzip file may be many gzip files end to end, so no compressor need outlive a chunk. */
public final class Members {
  private Members() {}

  /** Returns a stream, perhaps of gzip, whose closing leaves the one beneath it open. */
  public static OutputStream open(OutputStream out, boolean gzip) throws IOException {
    OutputStream kept =
        new FilterOutputStream(out) {
          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
          }

          @Override
          public void close() {}
        };
    return gzip ? new GZIPOutputStream(kept, 16 * 1024) : kept;
  }
}
