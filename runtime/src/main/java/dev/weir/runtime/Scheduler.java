package dev.weir.runtime;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.agrona.concurrent.IdleStrategy;
import org.agrona.concurrent.ManyToManyConcurrentArrayQueue;
import org.agrona.concurrent.YieldingIdleStrategy;

/** The worker threads, which give every waiting lane, of any query, a short turn in rotation. */
final class Scheduler implements AutoCloseable {
  /** How long the first worker is idle before it does its chore. */
  private static final long IDLE_SECONDS = 10;

  private static final AtomicInteger ENGINES = new AtomicInteger();

  /** Only for the moment between another thread's claim of a queue slot and its use of it. */
  private static final IdleStrategy BRIEFLY = YieldingIdleStrategy.INSTANCE;

  private final ManyToManyConcurrentArrayQueue<Lane> ready;

  /** One permit for each lane in the queue. Idle workers park on it. */
  private final Semaphore permits = new Semaphore(0);

  private final List<Thread> workers = new ArrayList<>();
  private volatile boolean closed;

  Scheduler(int threads, Runnable idleChore) {
    ready = new ManyToManyConcurrentArrayQueue<>(Admission.MOST_RUNNING * threads);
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
    while (!ready.offer(lane)) {
      BRIEFLY.idle();
    }
    permits.release();
  }

  private void work(long patience, Runnable idleChore) {
    while (!closed) {
      try {
        if (!permits.tryAcquire(patience, TimeUnit.SECONDS)) {
          idleChore.run();
        } else if (!closed) {
          takeTurns();
        }
      } catch (InterruptedException e) {
        // Only closing the engine ends a worker: queries depend on it.
      }
    }
  }

  private void takeTurns() {
    Lane lane;
    while ((lane = ready.poll()) == null) {
      BRIEFLY.idle();
    }
    while (lane.takeTurn()) {
      if (permits.availablePermits() > 0) {
        submit(lane);
        return;
      }
    }
  }

  /** Ends the workers. No lane may be left. */
  @Override
  public void close() {
    closed = true;
    permits.release(workers.size());
    for (Thread worker : workers) {
      Uninterruptibly.await(worker::join, () -> {}, () -> !worker.isAlive());
    }
  }
}
