package dev.weir.runtime.resources;

import dev.weir.core.Cancellation;
import dev.weir.core.Settings;
import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Budget;
import dev.weir.memory.Quota;
import dev.weir.operators.join.SharedTable;
import dev.weir.vectors.Workspace;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;

/**
 * Builds the hash tables that outlive queries. They cannot spill, so they come out of the quota
 * that running queries draw on for their own tables. Thread-safe.
 */
public final class HashTableCache {
  private static final long POLL_NANOS = 10_000_000;

  private final MemoryShare memory;

  private final AtomicLong bytes = new AtomicLong();

  HashTableCache(MemoryShare memory) {
    this.memory = memory;
  }

  long bytes() {
    return bytes.get();
  }

  /** Builds a table as {@link SharedTable#keep} does. */
  public interface Builder {
    SharedTable build(Workspace own, LongConsumer admit, Runnable free);
  }

  /**
   * Builds a table, or fails with {@code BROADCAST_LIMIT}.
   *
   * @param needed whether to wait for running queries to give back memory, and to take the last of
   *     it
   */
  public SharedTable build(
      String name, Builder builder, boolean needed, Settings settings, Cancellation cancellation) {
    Budget budget = memory.pool.budget(name);
    Quota quota = memory.quota.child(Long.MAX_VALUE);
    AtomicLong own = new AtomicLong();
    Runnable free =
        () -> {
          budget.close();
          quota.close();
          bytes.addAndGet(-own.getAndSet(0));
        };
    LongConsumer admit =
        size -> {
          own.set(size);
          admit(name, size, bytes.addAndGet(size), needed, settings);
          while (!quota.tryTake(size)) {
            refuseIf(!needed, name, size, "running queries can spare");
            cancellation.check();
            LockSupport.parkNanos(POLL_NANOS);
          }
        };
    try {
      Workspace workspace =
          new Workspace(
              budget.reservation(name),
              settings.get(Settings.BATCH_ROWS),
              settings.maxValueBytes(),
              cancellation);
      Duration allowed = settings.get(Settings.BROADCAST_TIMEOUT);
      return cancellation.within(
          allowed,
          Settings.BROADCAST_TIMEOUT,
          allowed,
          () -> builder.build(workspace, admit, free));
    } catch (RuntimeException | Error e) {
      free.run();
      throw e;
    }
  }

  private void admit(String name, long size, long total, boolean needed, Settings settings) {
    long limit = settings.get(Settings.BROADCAST_LIMIT);
    refuseIf(size > limit, name, size, "`broadcast.limit` of " + Sizes.format(limit));
    long most = memory.pool.limit() / (needed ? 2 : 4);
    refuseIf(
        total > most || total + memory.pinned.bytes() > memory.pool.limit() / 2,
        name,
        size,
        "is left of the " + Sizes.format(most) + " that shared tables may take of `memory`");
  }

  private static void refuseIf(boolean refused, String name, long size, String bound) {
    if (refused) {
      throw new WeirException(
          ErrorCode.BROADCAST_LIMIT,
          "%s needs %s, which is more than %s.".formatted(name, Sizes.format(size), bound));
    }
  }
}
