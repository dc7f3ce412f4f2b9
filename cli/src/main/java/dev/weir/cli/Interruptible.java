package dev.weir.cli;

import dev.weir.Weir;
import dev.weir.errors.WeirException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Runs work on an engine that is closed, and its files removed, even if the process is stopped. */
final class Interruptible {
  /** For the work to remove its unfinished output. It may be stuck on a full pipe, though. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  private final CountDownLatch finished = new CountDownLatch(1);
  private volatile boolean stopping;

  private Interruptible() {}

  static void run(Weir.Builder builder, Consumer<Weir> work) {
    new Interruptible().run(builder.open(), work);
  }

  private void run(Weir weir, Consumer<Weir> work) {
    Thread hook = new Thread(() -> stop(weir));
    Runtime.getRuntime().addShutdownHook(hook);
    try (weir) {
      work.accept(weir);
    } catch (WeirException e) {
      if (!stopping) {
        throw e;
      }
    } finally {
      finished.countDown();
      if (!stopping) {
        Runtime.getRuntime().removeShutdownHook(hook);
      }
    }
  }

  private void stop(Weir weir) {
    stopping = true;
    // A library that is still loading fails, on its own thread, to add its shutdown hook.
    Thread.setDefaultUncaughtExceptionHandler((_, _) -> {});
    weir.close();
    try {
      finished.await(GRACE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
