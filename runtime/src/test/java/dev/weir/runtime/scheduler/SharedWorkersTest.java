package dev.weir.runtime.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.Cancellation;
import dev.weir.core.Faults;
import dev.weir.core.Workers;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.util.List;
import java.util.concurrent.Phaser;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SharedWorkersTest {
  private static final int THREADS = 4;

  private final Scheduler scheduler = new Scheduler(THREADS, THREADS, () -> {});
  private final Workers workers = new SharedWorkers(scheduler, THREADS);
  private final Cancellation cancellation = new Cancellation(Faults.NONE);

  @AfterEach
  void close() {
    scheduler.close();
  }

  @Test
  void everyCallGetsAllTheThreads() {
    Phaser together = new Phaser(THREADS);
    for (int call = 0; call < 200; call++) {
      workers.forEach(THREADS, cancellation, _ -> together.arriveAndAwaitAdvance());
    }
    assertThat(together.getPhase()).isEqualTo(200);
  }

  @Test
  void theCallerFinishesAloneWhileTheWorkersAreBusy() {
    Semaphore free = new Semaphore(0);
    for (int worker = 0; worker < THREADS; worker++) {
      scheduler.submit(() -> {
        free.acquireUninterruptibly();
        return false;
      });
    }
    for (int call = 0; call < 100; call++) {
      assertThat(workers.map(9, cancellation, _ -> Thread.currentThread()))
          .containsOnly(Thread.currentThread());
    }
    free.release(THREADS);
  }

  @Test
  void tasksMayShareOutTasksOfTheirOwn() {
    assertThat(
            workers
                .map(
                    100,
                    cancellation,
                    outer -> workers.map(100, cancellation, inner -> 100 * outer + inner))
                .stream()
                .flatMap(List::stream))
        .containsExactlyElementsOf(IntStream.range(0, 10_000).boxed().toList());
  }

  @Test
  void theEarliestFailureIsThrownOnceNoTaskIsRunning() {
    for (int call = 0; call < 200; call++) {
      AtomicInteger running = new AtomicInteger();
      assertThatThrownBy(() ->
              workers.forEach(
                  500,
                  cancellation,
                  task -> {
                    running.incrementAndGet();
                    LockSupport.parkNanos(task == 20 ? 100_000 : 0);
                    running.decrementAndGet();
                    if (task >= 20) {
                      throw new IllegalStateException("task " + task);
                    }
                  }))
          .hasMessage("task 20");
      assertThat(running).hasValue(0);
    }
  }

  @Test
  void noTaskStartsAfterACancellation() {
    AtomicInteger started = new AtomicInteger();
    assertThatThrownBy(() ->
            workers.forEach(
                1000,
                cancellation,
                _ -> {
                  started.incrementAndGet();
                  cancellation.cancel(new WeirException(ErrorCode.CANCELLED, "Enough."));
                }))
        .hasMessageContaining("Enough.");
    assertThat(started).hasValueBetween(1, THREADS);
  }
}
