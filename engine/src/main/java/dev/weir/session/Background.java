package dev.weir.session;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/**
 * The threads that wait for an engine's queries in place of their callers. They start on demand.
 */
public final class Background {
  private static final long IDLE_SECONDS = 10;

  private final Set<Thread> threads =
      Collections.newSetFromMap(Collections.synchronizedMap(new WeakHashMap<>()));
  private final ExecutorService pool;

  Background() {
    ThreadFactory factory =
        Thread.ofPlatform()
            .daemon()
            .inheritInheritableThreadLocals(false)
            .name("weir-query-", 1)
            .factory();
    pool =
        new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            work -> {
              Thread thread = factory.newThread(work);
              threads.add(thread);
              return thread;
            });
  }

  /** Starts a query. Ending the future in any way, by a cancellation or a timeout, stops it. */
  public <T> CompletableFuture<T> start(Supplier<T> query) {
    CompletableFuture<T> result = new CompletableFuture<>();
    AtomicBoolean ended = new AtomicBoolean();
    Runnable work =
        () -> {
          try {
            T value = query.get();
            ended.set(true);
            result.complete(value);
          } catch (Throwable e) {
            ended.set(true);
            result.completeExceptionally(e);
          }
        };
    Future<?> running;
    try {
      running = pool.submit(work);
    } catch (RejectedExecutionException e) {
      throw new WeirException(ErrorCode.CLOSED, "The engine is closed.", e);
    }
    var _ = result.whenComplete((_, _) -> running.cancel(!ended.get()));
    return result;
  }

  /**
   * Ends the threads, whose queries have ended. It does not wait long for a caller's own callbacks.
   */
  void close() {
    pool.shutdown();
    try {
      for (Thread thread : threads.toArray(Thread[]::new)) {
        if (!thread.equals(Thread.currentThread())) {
          thread.join(1000);
        }
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
