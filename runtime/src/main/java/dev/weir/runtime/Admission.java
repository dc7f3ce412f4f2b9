package dev.weir.runtime;

import dev.weir.core.Cancellation;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Lets queries start while the least memory that they need fits together, in the order they came. A
 * query that needs more than all of it runs alone. Thread-safe.
 */
final class Admission {
  static final int MOST_RUNNING = 256;

  /** How often a waiting query looks for its cancellation, which wakes nobody. */
  private static final long POLL_MILLIS = 10;

  private final long capacity;
  private final Deque<Ticket> waiting = new ArrayDeque<>();
  private long admittedBytes;
  private int running;

  Admission(long capacity) {
    this.capacity = capacity;
  }

  /** A query's place. Closing it lets the next in. */
  final class Ticket implements AutoCloseable {
    private final long bytes;

    private Ticket(long bytes) {
      this.bytes = bytes;
    }

    @Override
    public void close() {
      synchronized (Admission.this) {
        admittedBytes -= bytes;
        running--;
        Admission.this.notifyAll();
      }
    }
  }

  synchronized Ticket enter(long bytes, int queueLimit, Cancellation cancellation) {
    Ticket ticket = new Ticket(bytes);
    if (!waiting.isEmpty() || !fits(bytes)) {
      if (waiting.size() >= queueLimit) {
        throw new WeirException(
            ErrorCode.QUEUE_FULL,
            "%d queries are running and %d waiting for memory. Try again, or raise `memory` or `query.queue`."
                .formatted(running, waiting.size()));
      }
      awaitTurn(ticket, cancellation);
    }
    admittedBytes += bytes;
    running++;
    return ticket;
  }

  synchronized int running() {
    return running;
  }

  synchronized int queued() {
    return waiting.size();
  }

  private boolean fits(long bytes) {
    return running == 0 || (running < MOST_RUNNING && admittedBytes + bytes <= capacity);
  }

  private synchronized void awaitTurn(Ticket ticket, Cancellation cancellation) {
    waiting.add(ticket);
    try {
      while (waiting.peek() != ticket || !fits(ticket.bytes)) {
        cancellation.check();
        try {
          wait(POLL_MILLIS);
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
        }
      }
    } finally {
      waiting.remove(ticket);
      notifyAll();
    }
  }
}
