package dev.weir.tables.live;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * The one thread that compacts an engine's tables and drops their old rows. It starts on demand.
 */
public final class Upkeep {
  private static final long IDLE_SECONDS = 10;

  private final Set<Thread> threads =
      Collections.newSetFromMap(Collections.synchronizedMap(new WeakHashMap<>()));
  private final ScheduledThreadPoolExecutor executor;

  public Upkeep() {
    ThreadFactory factory =
        Thread.ofPlatform()
            .daemon()
            .inheritInheritableThreadLocals(false)
            .name("weir-tables")
            .factory();
    executor =
        new ScheduledThreadPoolExecutor(
            1,
            work -> {
              Thread thread = factory.newThread(work);
              threads.add(thread);
              return thread;
            },
            new ThreadPoolExecutor.DiscardPolicy());
    executor.setKeepAliveTime(IDLE_SECONDS, TimeUnit.SECONDS);
    executor.allowCoreThreadTimeOut(true);
  }

  /** Does a short piece of work after some time, unless the engine has closed by then. */
  void schedule(Runnable work, Duration delay) {
    var _ = executor.schedule(work, delay.toNanos(), TimeUnit.NANOSECONDS);
  }

  /** Drops the work that has not begun, and returns the threads to wait for. */
  public List<Thread> stop() {
    executor.shutdownNow();
    return List.of(threads.toArray(Thread[]::new));
  }
}
