package dev.weir.formats.csv.records;

import dev.weir.formats.files.OpenFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;

/**
 * How a file holds its text.
 *
 * @param start where the text starts, after any byte-order mark
 * @param fromExcel whether it has both a byte-order mark and carriage returns
 */
public record Encoded(Charset charset, int start, boolean gzip, boolean fromExcel)
    implements Serializable {
  private static final int HEAD_BYTES = 4096;
  private static final Pattern SHOWS_ASCII =
      Pattern.compile("UTF-8|US-ASCII|ISO-8859-\\d+|windows-125\\d");

  /** A byte-order mark overrides the encoding that was asked for. */
  public static Encoded of(OpenFile file, Charset asked) {
    ByteBuffer head = ByteBuffer.allocate(HEAD_BYTES);
    file.read(0, head.slice(0, (int) Math.min(HEAD_BYTES, file.file().size())));
    int first = head.getInt(0);
    if (first >>> 8 == 0xEFBBBF) {
      return marked(StandardCharsets.UTF_8, 3, head);
    }
    return switch (first >>> 16) {
      case 0xFFFE -> marked(StandardCharsets.UTF_16LE, 2, head);
      case 0xFEFF -> marked(StandardCharsets.UTF_16BE, 2, head);
      default -> new Encoded(asked, 0, first >>> 16 == 0x1F8B, false);
    };
  }

  private static Encoded marked(Charset charset, int start, ByteBuffer head) {
    return new Encoded(charset, start, false, charset.decode(head).toString().contains("\r"));
  }

  /** Returns whether every byte below 128 is the ASCII character, wherever in the text it is. */
  public boolean showsAscii() {
    return SHOWS_ASCII.matcher(charset.name()).matches();
  }

  public InputStream bytes(OpenFile file, long from, long to) throws IOException {
    InputStream bytes = file.stream(from, to);
    return gzip ? file.unzipped(bytes) : bytes;
  }
}
