package dev.weir.formats.objects;

import dev.weir.core.Cancellation;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One range of one version of an object, as it arrives. If the connection breaks, it asks for the
 * rest. For one thread.
 */
final class RangeBody implements AutoCloseable {
  static final int MOST_BREAKS = 5;

  private final ObjectPath path;
  private final long size;
  private final Cancellation cancellation;
  final long end;
  @Nullable String version;
  long position;
  private @Nullable InputStream bytes;

  /** Takes the size that the object must have and, if it is known, the version. */
  RangeBody(
      ObjectPath path,
      long size,
      @Nullable String version,
      long start,
      long end,
      Cancellation cancellation) {
    this.path = path;
    this.size = size;
    this.version = version;
    position = start;
    this.end = end;
    this.cancellation = cancellation;
  }

  /** Fills part of an array, which must not reach past the range's end. */
  void read(byte[] into, int offset, int length) throws IOException {
    for (int done = 0, breaks = 0; done < length; ) {
      InputStream source = bytes != null ? bytes : open();
      try {
        int count = source.read(into, offset + done, length - done);
        if (count < 0) {
          throw new EOFException("the store sent too few bytes");
        }
        done += count;
        position += count;
      } catch (IOException e) {
        close();
        cancellation.check();
        if (++breaks > MOST_BREAKS) {
          throw e;
        }
      }
    }
    if (position == end) {
      close();
    }
  }

  private InputStream open() throws IOException {
    long start = position;
    String wanted = version;
    CompletableFuture<ObjectStore.Body> answer =
        Requests.start(() -> path.store().get(path.key(), start, end, wanted));
    ObjectStore.Body body;
    try {
      body = Requests.await(answer, cancellation);
    } catch (IOException | RuntimeException e) {
      var _ = answer.thenAccept(late -> drop(late.bytes()));
      throw e;
    }
    bytes = body.bytes();
    // Not every store honours the condition on the version.
    if (body.head().size() != size || (wanted != null && !wanted.equals(body.head().version()))) {
      close();
      throw new ObjectStore.Replaced();
    }
    version = body.head().version();
    return body.bytes();
  }

  private static void drop(@Nullable InputStream stream) {
    try (stream) {
      // Nothing more is wanted of it.
    } catch (IOException _) {
      // The connection is dropped either way.
    }
  }

  @Override
  public void close() {
    drop(bytes);
    bytes = null;
  }
}
