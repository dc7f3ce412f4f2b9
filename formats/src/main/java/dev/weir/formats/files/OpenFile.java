package dev.weir.formats.files;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Cancellation;
import dev.weir.core.Checked;
import dev.weir.core.Planning;
import dev.weir.formats.objects.ObjectPath;
import dev.weir.formats.objects.ObjectReader;
import dev.weir.formats.objects.Prefetch;
import dev.weir.memory.Raw;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * An input file, read by position. It is never mapped, so that a file cut short is an error and not
 * a crash; and never shared, so that an interrupt closes it for one reader only.
 */
public final class OpenFile implements AutoCloseable {
  private final InputFile file;
  private final @Nullable FileChannel channel;
  private final InputFile.Contents contents;
  private final @Nullable ObjectReader object;
  private @Nullable Prefetch prefetch;
  private final Cancellation cancellation;

  /** Opens a file for the query, if any, that this thread is planning. */
  public OpenFile(InputFile file) {
    this(file, Planning.cancellation());
  }

  /**
   * Fails if the file is no longer the one that its table describes. Each read checks for
   * cancellation, and so does any loop that reads.
   */
  public OpenFile(InputFile file, Cancellation cancellation) {
    this.cancellation = cancellation;
    this.file = file;
    InputFile.Contents given = file.contents();
    object =
        file.path() instanceof ObjectPath path
            ? new ObjectReader(path, file.size(), cancellation)
            : null;
    channel = given == null && object == null ? open(file) : null;
    contents =
        given != null ? given : object != null ? this::readObject : requireNonNull(channel)::read;
    expect();
    Checked.opened(this, file.path().toString());
  }

  /**
   * Takes its bytes from those that were fetched for the morsel, if a reader is being started on
   * one.
   */
  public void expect() {
    prefetch = object != null && Prefetch.OF_MORSEL.isBound() ? Prefetch.OF_MORSEL.get() : null;
  }

  /** Says that a range is about to be read in order, which one request can then fetch. */
  public void willRead(long start, long end) {
    if (object != null) {
      object.willRead(start, end);
    }
  }

  private int readObject(ByteBuffer into, long position) throws IOException {
    int count = prefetch == null ? 0 : prefetch.read(into, position);
    return count > 0 ? count : requireNonNull(object).read(into, position);
  }

  private static FileChannel open(InputFile file) {
    Roots roots = file.origin().roots();
    Path place = roots.check(file.path());
    try {
      BasicFileAttributes now = Files.readAttributes(place, BasicFileAttributes.class);
      if (!file.matches(now)) {
        throw new IOException("it has changed since its table was opened; open the table again");
      }
      return roots.open(place);
    } catch (IOException e) {
      throw file.origin().failure(file.path(), e);
    }
  }

  public InputFile file() {
    return file;
  }

  /** Reads exactly this many bytes into native memory. */
  public void read(long position, long address, int length) {
    read(position, Raw.segment(address, length).asByteBuffer());
  }

  /** Fills what remains of a buffer. */
  public void read(long position, ByteBuffer into) {
    cancellation.check();
    try {
      for (long start = position - into.position(); into.hasRemaining(); ) {
        if (contents.read(into, start + into.position()) < 0) {
          throw new IOException("it was cut short while it was being read");
        }
      }
    } catch (IOException e) {
      throw file.origin().failure(file.path(), e);
    }
  }

  /** Returns a range of the file as an unbuffered stream, which needs no closing. */
  public InputStream stream(long start, long end) {
    return new RangeStream(end - start) {
      @Override
      protected void read(long offset, ByteBuffer into) {
        OpenFile.this.read(start + offset, into);
      }
    };
  }

  /** Returns the text of some of its bytes that are gzip, which may be a thousand times as long. */
  public InputStream unzipped(InputStream bytes) throws IOException {
    return new GZIPInputStream(bytes, 16 * 1024) {
      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        cancellation.check();
        return super.read(into, offset, length);
      }
    };
  }

  @Override
  public void close() {
    Checked.closed(this);
    try {
      if (channel != null) {
        channel.close();
      } else if (object != null) {
        object.close();
      }
    } catch (IOException e) {
      throw InputFile.failure(file.path(), e);
    }
  }
}
