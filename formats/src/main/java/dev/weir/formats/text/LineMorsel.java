package dev.weir.formats.text;

import dev.weir.core.Sizes;
import dev.weir.formats.FileScan;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.OpenFile;
import dev.weir.formats.files.TextFiles;
import dev.weir.formats.objects.Prefetch;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/** The lines of a file that start within a range. */
public record LineMorsel(InputFile input, long start, long end) implements FileScan.Morsel {
  public static LineMorsel whole(InputFile input) {
    return new LineMorsel(input, 0, input.size());
  }

  /** Cuts a file, unless it is gzip or fails a test. */
  public static List<LineMorsel> of(
      InputFile input, long morselBytes, Predicate<InputFile> hasLines) {
    boolean cut = input.size() > morselBytes && !isGzip(input) && hasLines.test(input);
    long step = cut ? morselBytes : Math.max(1, input.size());
    return LongStream.range(0, Math.ceilDiv(input.size(), step))
        .mapToObj(morsel ->
            new LineMorsel(input, morsel * step, Math.min(input.size(), (morsel + 1) * step)))
        .toList();
  }

  @Override
  public long bytes() {
    return end - start;
  }

  /** Its last line goes on past its end, but seldom far. */
  @Override
  public List<Prefetch.Extent> extents() {
    return List.of(
        new Prefetch.Extent(Math.max(0, start - 1), Math.min(input.size(), end + 8 * Sizes.KIB)));
  }

  public static boolean isGzip(InputFile input) {
    if (input.contents() == null) {
      return input.path().toString().toLowerCase(Locale.ROOT).endsWith(".gz");
    }
    try (OpenFile file = new OpenFile(input)) {
      ByteBuffer head = ByteBuffer.allocate(Short.BYTES);
      file.read(0, head.slice(0, (int) Math.min(Short.BYTES, input.size())));
      return head.getShort(0) == 0x1F8B;
    }
  }

  public static boolean isUtf8(InputFile input) {
    try (OpenFile file = new OpenFile(input);
        InputStream text = new BufferedInputStream(whole(input).open(file), 16)) {
      return Utf8Input.encodingOf(text).equals(StandardCharsets.UTF_8);
    } catch (IOException _) {
      // The error is left to the reading of its rows.
      return false;
    }
  }

  /** Returns about how long the text of some files is. */
  public static double textBytes(List<InputFile> files) {
    double ratio =
        files.stream().filter(LineMorsel::isGzip).findFirst().map(TextFiles::gzipRatio).orElse(1.0);
    return files.stream()
        .mapToDouble(file -> (double) file.size() * (isGzip(file) ? ratio : 1))
        .sum();
  }

  public InputStream open(OpenFile file) throws IOException {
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
    return lines(file.stream(0, lineStart(file, start, end)), Long.MAX_VALUE);
  }

  /** Counts the line ends among the first bytes of a stream. */
  static long lines(InputStream text, long bytes) throws IOException {
    InputStream buffered = new BufferedInputStream(text);
    long lines = 0;
    int next;
    for (long left = bytes; left > 0 && (next = buffered.read()) >= 0; left--) {
      lines += next == '\n' ? 1 : 0;
    }
    return lines;
  }
}
