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
  private static final int MOST_BREAKS = 5;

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

  /** Takes what is wanted from a body. */
  interface Reading<T> {
    T from(InputStream body) throws IOException;
  }

  /**
   * Reads from a body, and from another each time that the connection breaks. A failure to get one
   * is final, since the store has retried that.
   */
  static <T> T despiteBreaks(
      Requests.Request<InputStream> opening, Reading<T> reading, Runnable afterBreak)
      throws IOException {
    for (int breaks = 0; ; breaks++) {
      InputStream body = opening.send();
      try {
        return reading.from(body);
      } catch (IOException e) {
        afterBreak.run();
        if (breaks == MOST_BREAKS) {
          throw e;
        }
      }
    }
  }

  /** Fills part of an array, which must not reach past the range's end. */
  void read(byte[] into, int offset, int length) throws IOException {
    long start = position;
    if (length > 0) {
      var _ =
          despiteBreaks(
              () -> bytes != null ? bytes : open(),
              body -> {
                for (int done; (done = (int) (position - start)) < length; ) {
                  int count = body.read(into, offset + done, length - done);
                  if (count < 0) {
                    throw new EOFException("the store sent too few bytes");
                  }
                  position += count;
                }
                return into;
              },
              () -> {
                close();
                cancellation.check();
              });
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
