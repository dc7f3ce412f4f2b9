package dev.weir.formats.json;

import dev.weir.formats.FileScan;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.OpenFile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;

/** The lines of a file that start within a range. */
record JsonMorsel(InputFile input, long start, long end) implements FileScan.Morsel {
  static JsonMorsel whole(InputFile input) {
    return new JsonMorsel(input, 0, input.size());
  }

  /** Cuts a file, unless it is gzip or its values span lines. */
  static List<JsonMorsel> of(InputFile input, long morselBytes) {
    boolean cut = input.size() > morselBytes && !isGzip(input) && JsonRecords.hasLines(input);
    long step = cut ? morselBytes : Math.max(1, input.size());
    return LongStream.range(0, Math.ceilDiv(input.size(), step))
        .mapToObj(morsel ->
            new JsonMorsel(input, morsel * step, Math.min(input.size(), (morsel + 1) * step)))
        .toList();
  }

  @Override
  public long bytes() {
    return end - start;
  }

  static boolean isGzip(InputFile input) {
    if (input.contents() == null) {
      return input.path().toString().toLowerCase(Locale.ROOT).endsWith(".gz");
    }
    try (OpenFile file = new OpenFile(input)) {
      ByteBuffer head = ByteBuffer.allocate(Short.BYTES);
      file.read(0, head.slice(0, (int) Math.min(Short.BYTES, input.size())));
      return head.getShort(0) == 0x1F8B;
    }
  }

  InputStream open(OpenFile file) throws IOException {
    long first = lineStart(file, start, end);
    InputStream bytes =
        file.stream(first, first == end && start > 0 ? first : lineStart(file, end, input.size()));
    return isGzip(input) ? file.unzipped(bytes) : bytes;
  }

  /** Returns where the first line at or after a position starts, or the limit if that is sooner. */
  private static long lineStart(OpenFile file, long position, long limit) throws IOException {
    if (position == 0) {
      return 0;
    }
    InputStream bytes = new BufferedInputStream(file.stream(position - 1, limit), 1024);
    long at = position;
    while (at < limit && bytes.read() != '\n') {
      at++;
    }
    return at;
  }

  /** Returns how many lines lie before the morsel. It reads them all, so it is only for errors. */
  long linesBefore(OpenFile file) throws IOException {
    InputStream bytes = new BufferedInputStream(file.stream(0, lineStart(file, start, end)));
    long lines = 0;
    for (int next = bytes.read(); next >= 0; next = bytes.read()) {
      lines += next == '\n' ? 1 : 0;
    }
    return lines;
  }
}
