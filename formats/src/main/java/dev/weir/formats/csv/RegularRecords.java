package dev.weir.formats.csv;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Cancellation;
import dev.weir.expressions.kernel.Utf8;
import dev.weir.formats.csv.records.CsvOptions;
import dev.weir.formats.csv.records.Dialect;
import dev.weir.formats.files.OpenFile;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Finds the fields of regular records in a morsel's own bytes, several times faster than the
 * general parser does. Regular records are those that programs write: valid text, whole quotes, and
 * a field for each column. At anything else it gives up, so the general parser alone decides what
 * that means.
 */
final class RegularRecords implements AutoCloseable {
  /** What {@link #next} returns once it has given up. */
  static final int IRREGULAR = -1;

  private static final int BATCH_BYTES = Workspace.BATCH_STRING_BYTES;

  /** Room for the byte before the text, for a last line end, and for loading a whole block. */
  private static final int SLACK = 128;

  private static final int WINDOW_BYTES = 2 * BATCH_BYTES - SLACK;
  private static final int MOST_FIELDS = 32 * 1024;
  static final long MEMORY = WINDOW_BYTES + SLACK + 4L * MOST_FIELDS;

  private static final long LOW_BITS = ~Utf8.TOP_BITS;

  private final Cancellation cancellation;
  private final Buffer window;
  private final Buffer table;
  private final int batchRows;
  private final boolean skipsEmptyRows;
  private final CharsetDecoder utf8 = StandardCharsets.UTF_8.newDecoder();
  private final ByteBuffer transfer = ByteBuffer.allocate(16 * 1024);
  private final CharBuffer unused = CharBuffer.allocate(transfer.capacity());

  private @Nullable CsvMorsel morsel;
  private @Nullable OpenFile file;
  private @Nullable InputStream unzipped;
  private @Nullable RecordStarts header;
  private long filePosition;
  private boolean ended;
  private int fields;
  private int separator;
  private long position;
  private long filled;

  /** All the bytes that the last batch looked at, ORed together. */
  private long bits;

  int quote;

  /** Whether a field of the last batch may hold a doubled quote. */
  boolean hasDoubledQuotes;

  RegularRecords(Workspace workspace, boolean skipsEmptyRows) {
    cancellation = workspace.cancellation();
    window = workspace.buffer();
    table = workspace.buffer();
    batchRows = workspace.batchRows();
    this.skipsEmptyRows = skipsEmptyRows;
  }

  static boolean canRead(CsvFile file) {
    Dialect dialect = file.layout().dialect();
    CsvOptions options = dialect.options();
    return RecordStarts.canFollow(file)
        && !dialect.trimsStart()
        && !options.trimEnd
        && options.nullValue.indexOf(options.quote) < 0
        && file.columns().stream().dropWhile(column -> column >= 0).allMatch(column -> column < 0);
  }

  void start(CsvMorsel next) {
    close();
    morsel = next;
    Dialect dialect = next.file().layout().dialect();
    quote = dialect.options().quote;
    separator = dialect.separator().charAt(0);
    fields = (int) next.file().columns().stream().filter(column -> column >= 0).count();
    header = new RecordStarts(next);
    filePosition = next.start();
    ended = false;
    position = window.ensure(WINDOW_BYTES + SLACK) + 1;
    filled = position;
    Raw.putByte(position - 1, (byte) 0);
    file = new OpenFile(next.input(), cancellation);
  }

  /** Returns the number of records in the next batch, 0 at the end, or {@link #IRREGULAR}. */
  int next() {
    while (true) {
      try {
        refill();
      } catch (IOException _) {
        return IRREGULAR;
      }
      if (header != null && !passHeader(header)) {
        return IRREGULAR;
      }
      long start = position;
      int rows = cut(Math.min(filled, position + BATCH_BYTES));
      if (rows > 0) {
        return isValidText(start, position) && !(skipsEmptyRows && hasEmptyRow(rows))
            ? rows
            : IRREGULAR;
      } else if (rows == IRREGULAR || position == start) {
        return ended && position == filled ? 0 : IRREGULAR;
      }
    }
  }

  private void refill() throws IOException {
    if (ended || filled - position >= BATCH_BYTES) {
      return;
    }
    long kept = filled - position;
    Raw.copy(position - 1, window.address(), kept + 1);
    position = window.address() + 1;
    filled = position + kept;
    int room = (int) (WINDOW_BYTES - kept);
    int count = read(requireNonNull(morsel), requireNonNull(file), room);
    filled += count;
    ended = count < room;
    if (ended && filled > position && !isLineEnd(Raw.getByte(filled - 1))) {
      Raw.putByte(filled++, (byte) '\n');
    }
  }

  private int read(CsvMorsel range, OpenFile source, int room) throws IOException {
    if (!range.file().encoded().gzip()) {
      int count = (int) Math.min(room, range.end() - filePosition);
      source.read(filePosition, filled, count);
      filePosition += count;
      return count;
    }
    if (unzipped == null) {
      unzipped = range.file().encoded().bytes(source, range.start(), range.end());
    }
    int done = 0;
    for (int count;
        (count =
                unzipped.readNBytes(
                    transfer.array(), 0, Math.min(room - done, transfer.capacity())))
            > 0;
        done += count) {
      Raw.copyFromArray(transfer.array(), 0, filled + done, count);
    }
    return done;
  }

  private boolean passHeader(RecordStarts records) {
    header = null;
    boolean marked =
        unzipped != null && filled - position >= 3 && Views.load(position, 3) == 0xBFBBEF;
    position += marked ? 3 : 0;
    while (!records.isBetweenRows() && position < filled) {
      records.step(Raw.getByte(position++));
    }
    return records.isBetweenRows();
  }

  private static boolean isLineEnd(int next) {
    return next == '\n' || next == '\r';
  }

  /** Notes where the fields of the records before a limit end, and moves past those records. */
  private int cut(long limit) {
    long rowBytes = 4L * (fields + 1);
    int mostRows = Math.min(batchRows, MOST_FIELDS / (fields + 1));
    long origin = window.address();
    long rowEnd = table.ensure(rowBytes * mostRows) + rowBytes;
    long slot = rowEnd - rowBytes + 4;
    long fieldStart = position;
    long mayOpen = 0;
    boolean quoted = false;
    int rows = 0;
    bits = 0;
    hasDoubledQuotes = false;
    for (long block = position; block < limit; block += Long.SIZE) {
      long found = specials(block) & -1L >>> Math.max(0, block + Long.SIZE - limit);
      for (; found != 0; found &= found - 1) {
        long at = block + Long.numberOfTrailingZeros(found);
        int next = Raw.getByte(at);
        if (next == quote) {
          if (quoted) {
            int after = Raw.getByte(at + 1);
            if (after != separator && after != quote && !isLineEnd(after) && at + 1 < limit) {
              return IRREGULAR;
            }
            mayOpen = at + 1;
          }
          hasDoubledQuotes |= at == mayOpen;
          quoted = !quoted && (at == fieldStart || at == mayOpen);
          continue;
        } else if (quoted || (next != separator && !isLineEnd(next))) {
          continue;
        } else if (next != separator && at == position) {
          // An empty line is a null in a table of one column.
          if (fields == 1 && (next != '\n' || Raw.getByte(at - 1) != '\r')) {
            return IRREGULAR;
          }
          position = fieldStart = at + 1;
          continue;
        }
        if (slot < rowEnd) {
          Raw.putInt(slot, (int) (at - origin));
          slot += 4;
        } else if (at != fieldStart) {
          return IRREGULAR;
        }
        fieldStart = at + 1;
        if (next != separator) {
          if (slot < rowEnd) {
            return IRREGULAR;
          }
          Raw.putInt(rowEnd - rowBytes, (int) (position - 1 - origin));
          position = fieldStart;
          if (++rows == mostRows) {
            return rows;
          }
          slot += 4;
          rowEnd += rowBytes;
        }
      }
    }
    return rows;
  }

  /** Returns a bit for each of 64 bytes that is a separator, a quote or a control character. */
  private long specials(long block) {
    long separators = separator * Utf8.ONES;
    long quotes = (quote & 0x7F) * Utf8.ONES;
    long found = 0;
    long all = 0;
    for (int word = 0; word < Long.BYTES; word++) {
      long bytes = Raw.getLong(block + 8L * word);
      long low = bytes & LOW_BITS;
      // Each sum carries into the top bit of every byte but those that it looks for.
      long others =
          ((low ^ separators) + LOW_BITS)
              & ((low ^ quotes) + LOW_BITS)
              & (low + (0x7F - '\r') * Utf8.ONES);
      found =
          found >>> 8 | (((~(others | bytes) & Utf8.TOP_BITS) * 0x0002040810204081L) & 0xFFL << 56);
      all |= bytes;
    }
    bits |= all;
    return found;
  }

  private boolean isValidText(long from, long to) {
    if ((bits & Utf8.TOP_BITS) == 0) {
      return true;
    }
    boolean isUtf8 =
        requireNonNull(morsel).file().encoded().charset().equals(StandardCharsets.UTF_8);
    for (long at = from; isUtf8 && at < to; at += transfer.position()) {
      int count = (int) Math.min(to - at, transfer.capacity());
      Raw.copyToArray(at, transfer.array(), 0, count);
      if (utf8.reset()
          .decode(transfer.clear().limit(count), unused.clear(), at + count == to)
          .isError()) {
        return false;
      }
    }
    return isUtf8;
  }

  /** Errs towards yes. */
  private boolean hasEmptyRow(int rows) {
    for (int row = 0; row < rows; row++) {
      long at = start(row, 0);
      long end = end(row, fields - 1);
      while (at < end && isBlank(Raw.getByte(at))) {
        at++;
      }
      if (at == end) {
        return true;
      }
    }
    return false;
  }

  private boolean isBlank(byte next) {
    return (next >= 0 && next <= ' ')
        || next == separator
        || next == quote
        || next == (byte) 0xC2
        || next == (byte) 0xA0;
  }

  int fields() {
    return fields;
  }

  /**
   * Returns the address of a field of the batch, with its quotes. Words may be loaded past its end.
   */
  long start(int row, int field) {
    return end(row, field - 1) + 1;
  }

  long end(int row, int field) {
    return window.address() + Raw.getInt(table.address() + 4L * (row * (fields + 1) + field + 1));
  }

  @Override
  public void close() {
    try (OpenFile _ = file;
        InputStream _ = unzipped) {
      file = null;
      unzipped = null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
