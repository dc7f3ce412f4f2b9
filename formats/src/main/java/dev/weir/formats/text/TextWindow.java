package dev.weir.formats.text;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.kernel.Utf8;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.OpenFile;
import dev.weir.formats.files.TextFiles;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.vectors.Workspace;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import org.jspecify.annotations.Nullable;

/**
 * The part of a morsel's text that one reader has in memory, as UTF-8 that is followed by zeros.
 */
public final class TextWindow implements AutoCloseable {
  /** How many zeros follow the text. */
  public static final int PADDING = 32;

  public static final int BYTES = 2 * Workspace.BATCH_STRING_BYTES;

  private final Workspace workspace;
  private final Buffer buffer;
  private final byte[] transfer = new byte[32 * 1024];
  private @Nullable LineMorsel morsel;
  private @Nullable OpenFile file;
  private @Nullable InputStream text;
  private long end;
  private long dropped;
  private boolean last;

  public TextWindow(Workspace workspace) {
    this.workspace = workspace;
    buffer = workspace.buffer();
  }

  /** Starts on a morsel, and returns the address of its first byte. */
  public long start(LineMorsel next) {
    close();
    if (buffer.capacity() > BYTES) {
      buffer.close();
    }
    morsel = next;
    file = new OpenFile(next.input(), workspace.cancellation());
    try {
      text = open();
    } catch (IOException e) {
      throw damaged(e);
    }
    dropped = 0;
    end = buffer.ensure(BYTES);
    return refill(end);
  }

  private InputStream open() throws IOException {
    InputStream bytes = requireNonNull(morsel).open(requireNonNull(file));
    return morsel.start() == 0 ? Utf8Input.of(bytes) : bytes;
  }

  private WeirException damaged(IOException cause) {
    InputFile input = requireNonNull(morsel).input();
    return cause instanceof CharacterCodingException
        ? new WeirException(
            ErrorCode.MALFORMED_FILE, input.path() + " is not valid Unicode text.", cause)
        : TextFiles.damaged(input, cause);
  }

  public long end() {
    return end;
  }

  /** Returns whether it has the end of the morsel. */
  public boolean isLast() {
    return last;
  }

  /** Returns how much of the morsel's text lies before an address. */
  public long offset(long address) {
    return dropped + address - buffer.address();
  }

  /**
   * Refills it if less than a batch's worth is left after an address, and returns where that text
   * is now.
   */
  public long topUp(long from) {
    return last || end - from >= Workspace.BATCH_STRING_BYTES - PADDING ? from : refill(from);
  }

  /**
   * Drops the text before an address, reads more, and returns where the rest is now. It grows if it
   * is full.
   */
  public long refill(long from) {
    long kept = end - from;
    dropped = offset(from);
    Raw.copy(from, buffer.address(), kept);
    if (kept + PADDING == buffer.capacity()) {
      if (kept > workspace.maxValueBytes()) {
        throw error(
            ErrorCode.LIMIT_EXCEEDED,
            buffer.address(),
            "the record is longer than the limit of "
                + Sizes.format(workspace.maxValueBytes())
                + ".");
      }
      buffer.grow(Math.min(2 * kept, workspace.maxValueBytes() + BYTES), kept);
    }
    end = buffer.address() + kept;
    long limit = buffer.address() + buffer.capacity() - PADDING;
    try {
      int count = 0;
      while (end < limit
          && (count =
                  requireNonNull(text)
                      .read(transfer, 0, (int) Math.min(transfer.length, limit - end)))
              > 0) {
        Raw.copyFromArray(transfer, 0, end, count);
        end += count;
      }
      last = count < 0;
    } catch (IOException e) {
      throw damaged(e);
    }
    Raw.zero(end, PADDING);
    return buffer.address();
  }

  /** Returns the address of the first of two bytes from an address on, or the end. */
  public long find(long from, char first, char second) {
    for (long at = from; at < end; at += Long.BYTES) {
      long one = Raw.getLong(at) ^ (first * Utf8.ONES);
      long other = Raw.getLong(at) ^ (second * Utf8.ONES);
      long found = (((one - Utf8.ONES) & ~one) | ((other - Utf8.ONES) & ~other)) & Utf8.TOP_BITS;
      if (found != 0) {
        return Math.min(end, at + Long.numberOfTrailingZeros(found) / Byte.SIZE);
      }
    }
    return end;
  }

  /**
   * Returns an error that names the file, and the line of an address. It reads the file again to
   * count.
   */
  public WeirException error(ErrorCode code, long address, String problem) {
    try (InputStream again = open()) {
      long line =
          1
              + requireNonNull(morsel).linesBefore(requireNonNull(file))
              + LineMorsel.lines(again, offset(address));
      return new WeirException(code, morsel.input().path() + ", line " + line + ": " + problem);
    } catch (IOException e) {
      return damaged(e);
    }
  }

  @Override
  public void close() {
    try (OpenFile _ = file;
        InputStream _ = text) {
      file = null;
      text = null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
