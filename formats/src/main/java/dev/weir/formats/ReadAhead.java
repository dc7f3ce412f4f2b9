package dev.weir.formats;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Cancellation;
import dev.weir.core.Sizes;
import dev.weir.formats.objects.ObjectPath;
import dev.weir.formats.objects.Prefetch;
import dev.weir.formats.objects.Requests;
import dev.weir.memory.Budget;
import dev.weir.memory.Reservation;
import dev.weir.vectors.Workspace;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Function;

/**
 * Fetches the bytes of a scan's coming morsels while its drivers decode the present ones. It looks
 * further ahead as the scan goes on, so one that a LIMIT ends has fetched little. Thread-safe.
 */
final class ReadAhead<P extends FileScan.Morsel> implements AutoCloseable {
  private static final int FIRST_DEPTH = 8;
  private static final int MOST_DEPTH = 64;

  /** It holds at most this part of a query's memory. */
  private static final int MEMORY_PART = 8;

  private static final long MOST_BYTES = 128 * Sizes.MIB;

  private final List<FileScan.Part<P>> parts;
  private final Cancellation cancellation;

  /** Apart from the query's own, which may be swapped out while requests still write to it. */
  private final Budget budget;

  private final Reservation memory;
  private final long room;

  /** The parts that have been looked at and not yet finished, by their turn in the scan. */
  private final SortedMap<Integer, Coming> coming = new TreeMap<>();

  private final Map<Prefetch, Long> held = new HashMap<>();
  private long heldBytes;
  private int looked;
  private int depth = FIRST_DEPTH;

  /** A part, with a fetch for each of its first morsels that no driver has started. */
  private final class Coming {
    final CompletableFuture<List<P>> morsels;
    final Deque<Optional<Prefetch>> fetched = new ArrayDeque<>();
    int planned;

    Coming(FileScan.Part<P> part) {
      morsels =
          part instanceof FileScan.Known<P>(P morsel)
              ? CompletableFuture.completedFuture(List.of(morsel))
              : Requests.start(() -> part.morsels(cancellation));
    }
  }

  /** Takes the parts in the order in which drivers will. */
  ReadAhead(List<FileScan.Part<P>> parts, Workspace workspace) {
    this.parts = parts;
    cancellation = workspace.cancellation();
    budget = workspace.reservation().budget().sibling("Reading ahead");
    memory = budget.reservation("Reading ahead");
    room = Math.min(MOST_BYTES, budget.cap() / MEMORY_PART);
  }

  /** Returns the morsels of the part whose turn has come. */
  List<P> morsels(int turn) throws IOException {
    CompletableFuture<List<P>> own;
    synchronized (this) {
      for (depth = Math.min(MOST_DEPTH, depth + 2);
          looked < Math.min(parts.size(), turn + depth);
          looked++) {
        coming.put(looked, new Coming(parts.get(looked)));
      }
      own = requireNonNull(coming.get(turn)).morsels;
    }
    List<P> morsels = Requests.await(own, cancellation);
    if (morsels.isEmpty()) {
      synchronized (this) {
        coming.remove(turn);
      }
    }
    return morsels;
  }

  /**
   * Returns the bytes of a part's next morsel, if there was room for them, and starts to fetch
   * later ones.
   *
   * @param extents is called on this thread alone
   */
  synchronized Optional<Prefetch> next(int turn, Function<P, List<Prefetch.Extent>> extents) {
    Coming own = requireNonNull(coming.get(turn));
    if (own.fetched.isEmpty() && !fetchNext(own, extents, room + room / 2)) {
      own.planned++;
      own.fetched.add(Optional.empty());
    }
    Optional<Prefetch> bytes = own.fetched.remove();
    if (own.fetched.isEmpty() && own.planned == own.morsels.resultNow().size()) {
      coming.remove(turn);
    }
    for (Coming part : coming.values()) {
      while (part.morsels.state() == Future.State.SUCCESS
          && part.planned < part.morsels.resultNow().size()
          && part.fetched.size() < FIRST_DEPTH) {
        if (!fetchNext(part, extents, room)) {
          return bytes;
        }
      }
    }
    return bytes;
  }

  private boolean fetchNext(Coming part, Function<P, List<Prefetch.Extent>> extents, long limit) {
    P morsel = part.morsels.resultNow().get(part.planned);
    List<Prefetch.Extent> plan = Prefetch.plan(extents.apply(morsel));
    long bytes = Prefetch.bytes(plan);
    Prefetch fetch = null;
    if (!plan.isEmpty() && morsel.input().path() instanceof ObjectPath path) {
      if (heldBytes + bytes > limit || !budget.hasRoomToSpare()) {
        return false;
      }
      fetch = new Prefetch(path, morsel.input().size(), plan, memory, cancellation);
      held.put(fetch, bytes);
      heldBytes += bytes;
    }
    part.planned++;
    part.fetched.add(Optional.ofNullable(fetch));
    return true;
  }

  synchronized void release(Prefetch fetch) {
    fetch.close();
    heldBytes -= Objects.requireNonNullElse(held.remove(fetch), 0L);
  }

  @Override
  public synchronized void close() {
    held.keySet().forEach(Prefetch::close);
    held.clear();
    budget.close();
  }
}
