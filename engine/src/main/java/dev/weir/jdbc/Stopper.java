package dev.weir.jdbc;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Stops one statement from another thread or at its timeout, and leaves the connection's others
 * running. It interrupts the thread, which a query notices even if it has not started yet.
 */
final class Stopper {
  private volatile @Nullable Run current;

  private static final class Run {
    private final Thread thread = Thread.currentThread();
    private @Nullable WeirException reason;
    private boolean over;

    synchronized void stop(WeirException why) {
      if (!over && reason == null) {
        reason = why;
        thread.interrupt();
      }
    }

    /** Takes the interrupt back, and returns why there was one. */
    synchronized @Nullable WeirException end() {
      if (!over && reason != null) {
        Thread.interrupted();
      }
      over = true;
      return reason;
    }
  }

  void run(int timeoutSeconds, Runnable work) {
    Run run = new Run();
    current = run;
    CompletableFuture<Run> timer = timeoutSeconds > 0 ? new CompletableFuture<>() : null;
    if (timer != null) {
      var _ =
          timer
              .orTimeout(timeoutSeconds, TimeUnit.SECONDS)
              .exceptionally(_ -> {
                run.stop(
                    new WeirException(
                        ErrorCode.TIMEOUT,
                        "The statement ran past its timeout of " + timeoutSeconds + " s."));
                return run;
              });
    }
    try {
      work.run();
    } catch (WeirException e) {
      WeirException reason = run.end();
      throw reason == null ? e : new WeirException(reason.code(), reason.detail(), e);
    } finally {
      run.end();
      if (timer != null) {
        timer.complete(run);
      }
    }
  }

  void stop(WeirException why) {
    Run run = current;
    if (run != null) {
      run.stop(why);
    }
  }
}
