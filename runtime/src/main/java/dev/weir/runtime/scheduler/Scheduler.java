package dev.weir.runtime.scheduler;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** The worker threads, which give each query a short time slice in rotation. */
public final class Scheduler implements AutoCloseable {
  /** How long the first worker is idle before it does its chore. */
  private static final long IDLE_SECONDS = 10;

  /**
   * For how many time slices the workers yield the CPU after a query starts while they are busy.
   */
  private static final int POLITE_SLICES = 2000;

  /** About how long a task works before it returns. */
  public static final long SLICE_NANOS = 1_000_000;

  /**
   * A query's next stage usually comes within this time, and waking a sleeping core takes about as
   * long.
   */
  private static final long SPIN_NANOS = 200_000;

  private static final long DOUBLING_NANOS = 20 * SLICE_NANOS;
  private static final int MOST_DOUBLINGS = 10;

  private static final AtomicInteger ENGINES = new AtomicInteger();

  /** Work that runs a time slice at a time. */
  public interface Task {
    /** Works for a short while, and returns whether to call it again. It never throws. */
    boolean runSlice();
  }

  /** One query's tasks, which together get one query's share of the workers. */
  public final class Share {
    private final ReadyQueue.Group<Queued> group = new ReadyQueue.Group<>();

    public void submit(Task task) {
      ready.add(group, new Queued(group, task));
    }

    /**
     * Runs a time slice of a waiting task on the calling thread, or returns false if none waits.
     */
    public boolean helpOut() {
      Queued next = ready.poll(group);
      if (next != null && next.task().runSlice()) {
        ready.add(group, next);
      }
      return next != null;
    }
  }

  private record Queued(ReadyQueue.Group<Queued> group, Task task) {}

  private final ReadyQueue<Queued> ready = new ReadyQueue<>();
  private final List<Thread> workers = new ArrayList<>();

  private final AtomicInteger politeSlices = new AtomicInteger();
  private final Cores cores;
  private volatile boolean closed;

  public Scheduler(int threads, int coreCount, Runnable idleChore) {
    cores = new Cores(threads, coreCount);
    Thread.Builder builder =
        Thread.ofPlatform()
            .daemon()
            .inheritInheritableThreadLocals(false)
            .name("weir-" + ENGINES.incrementAndGet() + "-worker-", 1);
    try {
      for (int worker = 0; worker < threads; worker++) {
        long patience = worker == 0 ? TimeUnit.SECONDS.toNanos(IDLE_SECONDS) : Long.MAX_VALUE;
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
   * wait out the operating system's quantum, so workers then yield the CPU between their time
   * slices. Otherwise they do not: on a busy machine, each yield would give a quantum to some other
   * process.
   */
  public void noteCaller() {
    if (ready.idleWorkers() < workers.size() && politeSlices.get() < POLITE_SLICES / 2) {
      politeSlices.set(POLITE_SLICES);
    }
  }

  public Share newShare() {
    return new Share();
  }

  /** Runs a task that belongs to no running query. */
  public void submit(Task task) {
    newShare().submit(task);
  }

  /**
   * Returns how many drivers are worth having in a stage that has run for some time. Those beyond
   * the cores help only if others are blocked, so they come as the stage goes on.
   */
  public int usefulDrivers(long stageNanos) {
    return cores.scarce
        ? cores.count << Math.min(MOST_DOUBLINGS, stageNanos / DOUBLING_NANOS)
        : workers.size();
  }

  public boolean hasIdleWorker() {
    return ready.idleWorkers() > 0;
  }

  /** Only closing the engine ends a worker, and not an interrupt: queries depend on it. */
  private void work(long patience, Runnable idleChore) {
    while (!closed) {
      Queued next = ready.take(cores.scarce ? 0 : SPIN_NANOS, patience);
      if (next != null) {
        runSlices(next);
      } else if (!closed) {
        idleChore.run();
      }
    }
  }

  /** Runs tasks in turn until one ends. */
  @SuppressWarnings("ThreadPriorityCheck") // Only latency depends on the yield.
  private void runSlices(Queued first) {
    Cores.User core = cores.new User();
    for (Queued current = first;
        current.group().age()
            ? current.task().runSlice()
            : core.runSlice(current.group(), current.task()); ) {
      if (politeSlices.get() > 0) {
        politeSlices.decrementAndGet();
        Thread.yield();
      }
      if (!ready.isEmpty()) {
        current = ready.rotate(current.group(), current);
      }
    }
    core.release();
    // Users' code may have left an interrupt set.
    Thread.interrupted();
  }

  /** Ends the workers. No task may be left. */
  @Override
  public void close() {
    closed = true;
    workers.forEach(Thread::interrupt);
    for (Thread worker : workers) {
      Uninterruptibly.await(worker::join, () -> {}, () -> !worker.isAlive());
    }
  }
}
