package dev.weir.formats.objects;

import dev.weir.core.Cancellation;
import dev.weir.core.Planning;
import dev.weir.core.Workers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/**
 * Runs requests on virtual threads, where their waiting holds up no worker and no interrupt cuts
 * one short.
 */
public final class Requests {
  private static final int AT_ONCE = 32;
  private static final long PATIENCE_MILLIS = 10;

  /** Shares tasks that do little but wait for the store. */
  private static final Workers WORKERS =
      new Workers() {
        @Override
        public int threads() {
          return AT_ONCE;
        }

        @Override
        public void forEach(int tasks, Cancellation cancellation, IntConsumer task) {
          try {
            Requests.forEach(
                tasks,
                number -> {
                  cancellation.check();
                  task.accept(number);
                });
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        }
      };

  /** Work that waits for the store. */
  public interface Request<T> {
    T send() throws IOException;
  }

  /** One of several requests. */
  public interface Numbered {
    void send(int number) throws IOException;
  }

  private Requests() {}

  /**
   * Returns what should share the opening of some files: the engine's own workers, unless they
   * would only wait.
   */
  public static Workers workersFor(Path file, Workers own) {
    return file instanceof ObjectPath ? WORKERS : own;
  }

  public static <T> CompletableFuture<T> start(Request<T> request) {
    CompletableFuture<T> result = new CompletableFuture<>();
    Thread.ofVirtual()
        .name("weir-objects")
        .start(() -> {
          try {
            result.complete(request.send());
          } catch (IOException | RuntimeException | Error e) {
            result.completeExceptionally(e);
          }
        });
    return result;
  }

  /** Waits for an answer, unless the query stops first. */
  public static <T> T await(CompletableFuture<T> answer, Cancellation cancellation)
      throws IOException {
    while (true) {
      try {
        return answer.get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException _) {
        cancellation.check();
      } catch (ExecutionException e) {
        throw rethrown(e);
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
        throw new ClosedByInterruptException();
      }
    }
  }

  /** Sends a request that changes nothing, for the query that this thread is planning. */
  static <T> T ask(Request<T> request) throws IOException {
    return await(start(request), Planning.cancellation());
  }

  /** Sends a request whose outcome must be known, however the caller is stopped. */
  static <T> T settle(Request<T> request) throws IOException {
    try {
      return start(request).join();
    } catch (CompletionException e) {
      throw rethrown(e);
    }
  }

  /**
   * Sends some requests, several at once, and returns when none is under way. After a failure no
   * more start.
   */
  public static void forEach(int count, Numbered request) throws IOException {
    AtomicInteger next = new AtomicInteger();
    Request<Boolean> lane =
        () -> {
          try {
            for (int number; (number = next.getAndIncrement()) < count; ) {
              request.send(number);
            }
            return true;
          } finally {
            next.set(count);
          }
        };
    try {
      CompletableFuture.allOf(
              Stream.generate(() -> start(lane))
                  .limit(Math.min(count, AT_ONCE))
                  .toArray(CompletableFuture<?>[]::new))
          .join();
    } catch (CompletionException e) {
      throw rethrown(e);
    }
  }

  private static IOException rethrown(Exception wrapper) {
    return switch (wrapper.getCause()) {
      case IOException failure -> failure;
      case RuntimeException failure -> throw failure;
      case Error failure -> throw failure;
      case null, default -> new IOException(wrapper);
    };
  }
}
