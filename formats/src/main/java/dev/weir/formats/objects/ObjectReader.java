package dev.weir.formats.objects;

import dev.weir.core.Cancellation;
import dev.weir.core.Sizes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads an object by position, where nothing was fetched ahead. Each place that is read in order,
 * such as a column, gets a request that stays open, and whose ranges grow as it goes on. For one
 * thread.
 */
public final class ObjectReader implements AutoCloseable {
  /** How much of the heap each place takes, and so how far back it can be read again. */
  private static final int WINDOW = 32 * 1024;

  private static final long FIRST_RANGE = 128 * Sizes.KIB;
  private static final long LONGEST_RANGE = 16 * Sizes.MIB;
  private static final int MOST_PLACES = 64;

  private final ObjectPath path;
  private final long size;
  private final Cancellation cancellation;

  /** The most recently used first. */
  private final List<Place> places = new ArrayList<>();

  private @Nullable String version;

  /** A request, and the last bytes that it gave. */
  private final class Place {
    final byte[] window = new byte[(int) Math.min(WINDOW, size)];
    RangeBody body;
    long length;
    int filled;

    Place(long start, long wanted) {
      length = Math.max(FIRST_RANGE, wanted);
      body = range(start, length);
    }

    boolean reaches(long position) {
      return position >= body.position - filled && position < body.position + WINDOW;
    }

    /** Keeps the window's second half, since a reader may look ahead and come back. */
    void advance() throws IOException {
      if (body.position == body.end) {
        length = Math.min(8 * length, LONGEST_RANGE);
        body = range(body.end, length);
      }
      int kept = Math.min(filled, window.length / 2);
      System.arraycopy(window, filled - kept, window, 0, kept);
      int count = (int) Math.min(window.length - kept, body.end - body.position);
      body.read(window, kept, count);
      version = body.version;
      filled = kept + count;
    }
  }

  /** Takes the size that the object must have. */
  public ObjectReader(ObjectPath path, long size, Cancellation cancellation) {
    this.path = path;
    this.size = size;
    this.cancellation = cancellation;
    version = path.version();
  }

  private RangeBody range(long start, long length) {
    return new RangeBody(path, size, version, start, Math.min(size, start + length), cancellation);
  }

  /** Has the next read of a position ask for all up to another. */
  public void willRead(long start, long end) {
    if (start < size) {
      places.addFirst(new Place(start, end - start));
    }
  }

  /** Reads one byte or more, or returns -1 at the end. */
  public int read(ByteBuffer into, long position) throws IOException {
    if (position >= size) {
      return -1;
    }
    Place place = placeOf(position, into.remaining());
    try {
      while (position >= place.body.position) {
        place.advance();
      }
    } catch (IOException | RuntimeException e) {
      places.removeFirst().body.close();
      throw e;
    }
    int left = (int) (place.body.position - position);
    int count = Math.min(into.remaining(), left);
    into.put(place.window, place.filled - left, count);
    return count;
  }

  private Place placeOf(long position, int wanted) {
    int at = 0;
    while (at < places.size() && !places.get(at).reaches(position)) {
      at++;
    }
    if (at != 0 || places.isEmpty()) {
      places.addFirst(at < places.size() ? places.remove(at) : new Place(position, wanted));
    }
    if (places.size() > MOST_PLACES) {
      places.removeLast().body.close();
    }
    return places.getFirst();
  }

  @Override
  public void close() {
    places.forEach(place -> place.body.close());
    places.clear();
  }
}
