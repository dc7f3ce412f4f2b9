package dev.weir.formats.objects;

import dev.weir.core.Cancellation;
import dev.weir.core.Sizes;
import dev.weir.memory.Page;
import dev.weir.memory.Raw;
import dev.weir.memory.Reservation;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.LongStream;

/**
 * Ranges of an object on their way into native memory, all at once and off the workers. One thread
 * reads and closes it.
 */
public final class Prefetch implements AutoCloseable {
  /** What the morsel that a reader is being started on has coming. */
  public static final ScopedValue<Prefetch> OF_MORSEL = ScopedValue.newInstance();

  /**
   * A request costs about as much as this many bytes, so a smaller gap between two ranges is
   * fetched too, while that wastes little.
   */
  private static final long LONGEST_GAP = 256 * Sizes.KIB;

  private static final int WASTE_PART = 16;

  /** A longer range is several requests. */
  private static final long LONGEST_PIECE = 4 * Sizes.MIB;

  private static final int CHUNK = 32 * 1024;

  /** The bytes from one position to before another. */
  public record Extent(long start, long end) {
    public long length() {
      return end - start;
    }
  }

  private record Piece(Extent extent, Page page, CompletableFuture<Boolean> arrival) {}

  private final NavigableMap<Long, Piece> pieces = new TreeMap<>();
  private final Cancellation cancellation;

  /** Held for each copy into a page, so that none follows {@link #close}. */
  private final ReentrantLock writing = new ReentrantLock();

  private boolean closed;

  /** Merges the ranges that are near one another, and cuts long ones. */
  public static List<Extent> plan(List<Extent> wanted) {
    long spare = wanted.stream().mapToLong(Extent::length).sum() / WASTE_PART;
    List<Extent> merged = new ArrayList<>();
    for (Extent next :
        wanted.stream()
            .filter(extent -> extent.length() > 0)
            .sorted(Comparator.comparingLong(Extent::start))
            .toList()) {
      long gap = merged.isEmpty() ? Long.MAX_VALUE : Math.max(0, next.start - merged.getLast().end);
      if (gap <= Math.min(LONGEST_GAP, spare)) {
        spare -= gap;
        Extent last = merged.removeLast();
        merged.add(new Extent(last.start, Math.max(last.end, next.end)));
      } else {
        merged.add(next);
      }
    }
    return merged.stream()
        .flatMap(whole ->
            LongStream.iterate(whole.start, at -> at < whole.end, at -> at + LONGEST_PIECE)
                .mapToObj(at -> new Extent(at, Math.min(whole.end, at + LONGEST_PIECE))))
        .toList();
  }

  /** Returns the memory that a plan takes. */
  public static long bytes(List<Extent> plan) {
    return plan.stream().mapToLong(extent -> Page.sizeFor(extent.length())).sum();
  }

  /** Starts to fetch a plan, of an object that must have some size. */
  public Prefetch(
      ObjectPath path,
      long size,
      List<Extent> plan,
      Reservation memory,
      Cancellation cancellation) {
    this.cancellation = cancellation;
    try {
      for (Extent extent : plan) {
        Page page = memory.allocate(extent.length());
        pieces.put(
            extent.start,
            new Piece(
                extent,
                page,
                Requests.start(() ->
                    fetch(
                        new RangeBody(
                            path, size, path.version(), extent.start, extent.end, cancellation),
                        page))));
      }
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  private boolean fetch(RangeBody body, Page page) throws IOException {
    try (body) {
      byte[] chunk = new byte[(int) Math.min(CHUNK, body.end - body.position)];
      for (long to = page.address(); body.position < body.end; ) {
        int count = (int) Math.min(chunk.length, body.end - body.position);
        body.read(chunk, 0, count);
        writing.lock();
        try {
          if (closed) {
            return false;
          }
          Raw.segment(to, count).asByteBuffer().put(chunk, 0, count);
        } finally {
          writing.unlock();
        }
        to += count;
      }
      return true;
    }
  }

  /** Reads one byte or more once they have come, or returns 0 if the position is not among them. */
  public int read(ByteBuffer into, long position) throws IOException {
    Map.Entry<Long, Piece> found = pieces.floorEntry(position);
    if (found == null || position >= found.getValue().extent.end) {
      return 0;
    }
    Piece piece = found.getValue();
    var _ = Requests.await(piece.arrival, cancellation);
    int count = (int) Math.min(into.remaining(), piece.extent.end - position);
    into.put(
        Raw.segment(piece.page.address() + position - piece.extent.start, count).asByteBuffer());
    return count;
  }

  @Override
  public void close() {
    writing.lock();
    try {
      closed = true;
    } finally {
      writing.unlock();
    }
    pieces.values().forEach(piece -> piece.page.close());
    pieces.clear();
  }
}
