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

  /** For how many turns the workers make way after a caller has come while they were busy. */
  private static final int POLITE_TURNS = 2000;

  private static final AtomicInteger ENGINES = new AtomicInteger();

  private final ReadyQueue<Lane> ready;
  private final List<Thread> workers = new ArrayList<>();
  private final AtomicInteger busy = new AtomicInteger();
  private final AtomicInteger politeTurns = new AtomicInteger();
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

  /**
   * Says that a query is starting. With a worker on every core, a caller that has just woken would
   * wait out a time slice, so workers then yield between turns. Alone they do not: on a busy
   * machine, each yield would give a slice to some other process.
   */
  void noteCaller() {
    if (busy.get() > 0 && politeTurns.get() < POLITE_TURNS / 2) {
      politeTurns.set(POLITE_TURNS);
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
    if (lane == null) {
      return false;
    }
    busy.incrementAndGet();
    while (lane.takeTurn()) {
      if (politeTurns.get() > 0) {
        politeTurns.decrementAndGet();
        Thread.yield();
      }
      if (!ready.isEmpty()) {
        ready.add(lane);
        break;
      }
    }
    busy.decrementAndGet();
    return true;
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
