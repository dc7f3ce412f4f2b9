package dev.weir.runtime;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** The worker threads, which give every waiting lane, of any query, a short turn in rotation. */
final class Scheduler implements AutoCloseable {
  /** How long the first worker is idle before it does its chore. */
  private static final long IDLE_SECONDS = 10;

  private static final AtomicInteger ENGINES = new AtomicInteger();

  private final ReadyQueue<Lane> ready;
  private final List<Thread> workers = new ArrayList<>();
  private volatile boolean closed;

  Scheduler(int threads, Runnable idleChore) {
    ready = new ReadyQueue<>(Admission.MOST_RUNNING * threads);
    Thread.Builder builder =
        Thread.ofPlatform()
            .daemon()
            .inheritInheritableThreadLocals(false)
            .name("weir-" + ENGINES.incrementAndGet() + "-worker-", 1);
    try {
      for (int worker = 0; worker < threads; worker++) {
        long patience = worker == 0 ? IDLE_SECONDS : Long.MAX_VALUE;
        workers.add(builder.start(() -> work(patience, idleChore)));
      }
    } catch (OutOfMemoryError e) {
      close();
      throw new WeirException(
          ErrorCode.OUT_OF_MEMORY, "The system refused a worker thread. Lower `threads`.", e);
    }
  }

  void submit(Lane lane) {
    ready.add(lane);
  }

  private void work(long patience, Runnable idleChore) {
    while (!closed) {
      try {
        if (!takeTurns(patience)) {
          idleChore.run();
        }
      } catch (InterruptedException e) {
        // Only closing the engine ends a worker: queries depend on it.
      }
    }
  }

  /** Runs the next lane until it ends or another is waiting. Returns false if none came. */
  @SuppressWarnings("ThreadPriorityCheck") // Only latency depends on the yield.
  private boolean takeTurns(long patience) throws InterruptedException {
    Lane lane = ready.take(patience);
    while (lane != null && lane.takeTurn()) {
      // With a worker on every core, a caller that has just woken would wait out a time slice.
      Thread.yield();
      if (!ready.isEmpty()) {
        ready.add(lane);
        break;
      }
    }
    return lane != null;
  }

  /** Ends the workers. No lane may be left. */
  @Override
  public void close() {
    closed = true;
    workers.forEach(Thread::interrupt);
    for (Thread worker : workers) {
      Uninterruptibly.await(worker::join, () -> {}, () -> !worker.isAlive());
    }
  }
}
