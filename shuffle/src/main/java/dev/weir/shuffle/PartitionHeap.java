package dev.weir.shuffle;

import dev.weir.core.HeapAccount;
import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the Java heap that one query keeps for each of its partitions. Thread-safe. */
final class PartitionHeap implements AutoCloseable {
  private static final long MOST_BYTES = HeapAccount.HEAP / 8 * 3;

  /** Only whole lots are counted, so a small query never touches the JVM's account. */
  private static final long LOT = Sizes.MIB;

  private final HeapAccount account = HeapAccount.open();
  private final AtomicLong bytes = new AtomicLong();
  private boolean closed;

  /** Counts more bytes, or fewer if negative. They stay counted even if it throws. */
  void add(long more) {
    long total = bytes.addAndGet(more);
    if (more > 0 && total > MOST_BYTES) {
      throw new WeirException(
          ErrorCode.LIMIT_EXCEEDED,
          "The query's partitions need more than %s, three eighths of the Java heap. Ask for fewer partitions, or raise -Xmx."
              .formatted(Sizes.format(MOST_BYTES)));
    }
    if (total / LOT != (total - more) / LOT) {
      settle(more > 0);
    }
  }

  private synchronized void settle(boolean mayTake) {
    long lacking = bytes.get() / LOT * LOT - account.held();
    if (lacking < 0) {
      account.giveBack(-lacking);
    } else if (mayTake && !closed) {
      account.take(lacking, "Partitioning");
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    account.close();
  }
}
