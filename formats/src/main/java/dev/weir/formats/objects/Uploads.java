package dev.weir.formats.objects;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Cancellation;
import dev.weir.core.Sizes;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The local files of one write on their way to objects. Each is sent in parts, which nobody sees,
 * and is then published by one short request. Closing it takes back all that was not published. For
 * one thread.
 */
public final class Uploads implements AutoCloseable {
  private static final long PART_BYTES = 16 * Sizes.MIB;
  private static final int MOST_PARTS = 10_000;
  private static final ScopedValue<Cancellation> STOP = ScopedValue.newInstance();

  private final Path target;
  private final Map<ObjectPath, ObjectStore.Upload> sent = new ConcurrentHashMap<>();

  private record Part(ObjectPath place, Path file, int number, long offset, long length) {}

  /**
   * Takes the path that the write was given. Others may be writing an object of that name too, but
   * the files within a folder have random names.
   */
  public Uploads(Path target) {
    this.target = target;
  }

  /**
   * Does a write, whose sending of data files some cancellation stops. Nothing else heeds that,
   * since a commit that has begun must end.
   */
  public static <T> T stoppedBy(Cancellation cancellation, Supplier<T> write) {
    return ScopedValue.where(STOP, cancellation).call(write::get);
  }

  /**
   * Sends the files of some places, but for those that have been sent. An interrupt or the write's
   * {@linkplain #stoppedBy cancellation} stops it between parts.
   */
  public void send(Map<ObjectPath, Path> files) throws IOException {
    send(files, STOP.isBound() ? STOP.get()::check : () -> {});
  }

  private void send(Map<ObjectPath, Path> files, Runnable check) throws IOException {
    List<ObjectPath> places =
        files.keySet().stream().filter(place -> !sent.containsKey(place)).toList();
    List<Part> parts = new ArrayList<>();
    for (ObjectPath place : places) {
      Path file = requireNonNull(files.get(place));
      long size = Files.size(file);
      long step = Math.max(PART_BYTES, Math.ceilDiv(size, MOST_PARTS));
      for (long at = 0; at == 0 || at < size; at += step) {
        parts.add(new Part(place, file, (int) (at / step) + 1, at, Math.min(step, size - at)));
      }
    }
    Thread caller = Thread.currentThread();
    Requests.forEach(
        places.size(),
        at ->
            sent.put(
                places.get(at),
                places
                    .get(at)
                    .store()
                    .upload(places.get(at).key(), !places.get(at).equals(target))));
    Requests.forEach(
        parts.size(),
        at -> {
          if (caller.isInterrupted()) {
            throw new ClosedByInterruptException();
          }
          check.run();
          Part part = parts.get(at);
          requireNonNull(sent.get(part.place))
              .add(part.number, part.file, part.offset, part.length);
        });
    if (!parts.isEmpty()) {
      check.run();
    }
  }

  /** Gives some files their places. If it fails, some may have them. */
  public void publish(Map<ObjectPath, Path> files, boolean onlyIfAbsent) throws IOException {
    send(files, () -> {});
    List<ObjectPath> places = List.copyOf(files.keySet());
    Requests.forEach(
        places.size(),
        at -> {
          ObjectPath place = places.get(at);
          requireNonNull(sent.get(place)).complete(onlyIfAbsent && place.isFreeOrConditional());
          sent.remove(place);
        });
  }

  @Override
  public void close() throws IOException {
    List<ObjectStore.Upload> left = List.copyOf(sent.values());
    sent.clear();
    AtomicReference<@Nullable IOException> failure = new AtomicReference<>();
    Requests.forEach(
        left.size(),
        at -> {
          try {
            left.get(at).abort();
          } catch (IOException e) {
            failure.set(e);
          }
        });
    IOException last = failure.get();
    if (last != null) {
      throw last;
    }
  }
}
