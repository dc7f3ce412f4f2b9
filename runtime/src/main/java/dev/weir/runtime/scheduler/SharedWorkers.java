package dev.weir.runtime.scheduler;

import dev.weir.core.Cancellation;
import dev.weir.core.Workers;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Lends the scheduler's workers to work that is not a stage, a time slice at a time. A few helpers
 * serve all callers, so the scheduler's queue does not grow with the number of calls.
 */
public final class SharedWorkers implements Workers {

  private final Scheduler scheduler;
  private final int threads;
  private final Queue<Job> jobs = new ConcurrentLinkedQueue<>();

  /** A permit for each helper that is not with the scheduler. The caller is one of the threads. */
  private final Semaphore idleHelpers;

  public SharedWorkers(Scheduler scheduler, int threads) {
    this.scheduler = scheduler;
    this.threads = threads;
    idleHelpers = new Semaphore(threads - 1);
  }

  @Override
  public int threads() {
    return threads;
  }

  @Override
  public void forEach(int tasks, Cancellation cancellation, IntConsumer task) {
    if (threads == 1 || tasks < 2) {
      NONE.forEach(tasks, cancellation, task);
      return;
    }
    Job job = new Job(tasks, cancellation, task);
    jobs.add(job);
    for (int helpers = 1; helpers < tasks && idleHelpers.tryAcquire(); helpers++) {
      scheduler.submit(this::help);
    }
    while (job.runNext()) {}
    jobs.remove(job);
    job.finish();
  }

  /** Runs a helper's time slice, and returns whether it wants another. */
  private boolean help() {
    long end = System.nanoTime() + Scheduler.SLICE_NANOS;
    for (Job job; (job = jobs.peek()) != null; ) {
      if (!job.runNext()) {
        jobs.remove(job);
      } else if (System.nanoTime() - end > 0) {
        return true;
      }
    }
    idleHelpers.release();
    // A job that came just before the release found no helper to submit.
    return !jobs.isEmpty() && idleHelpers.tryAcquire();
  }

  /** The tasks of one call, which threads claim in order. */
  private static final class Job {
    private final int tasks;
    private final Cancellation cancellation;
    private final IntConsumer task;
    private final AtomicInteger claimed = new AtomicInteger();
    private final CountDownLatch unfinished;
    private volatile int firstFailed = Integer.MAX_VALUE;
    private @Nullable Throwable failure;

    Job(int tasks, Cancellation cancellation, IntConsumer task) {
      this.tasks = tasks;
      this.cancellation = cancellation;
      this.task = task;
      unfinished = new CountDownLatch(tasks);
    }

    /**
     * Runs a task, or passes over it if an earlier one has failed. Returns false if none was left.
     */
    boolean runNext() {
      int number = claimed.getAndIncrement();
      if (number >= tasks) {
        return false;
      }
      try {
        if (number < firstFailed) {
          cancellation.check();
          task.accept(number);
        }
      } catch (RuntimeException | Error e) {
        fail(number, e);
      } finally {
        unfinished.countDown();
      }
      return true;
    }

    private synchronized void fail(int number, Throwable cause) {
      if (number < firstFailed) {
        firstFailed = number;
        failure = cause;
      }
    }

    /** Waits for the tasks that helpers are running, which may use the caller's memory. */
    void finish() {
      Uninterruptibly.await(
          unfinished::await, cancellation::interrupt, () -> unfinished.getCount() == 0);
      switch (failure) {
        case Error error -> throw error;
        case RuntimeException exception -> throw exception;
        case null, default -> {}
      }
    }
  }
}
