package dev.weir.runtime.resources;

import dev.weir.core.Cancellation;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.runtime.scheduler.Uninterruptibly;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/** The threads that are using an engine's memory, which must all have left before it is freed. */
public final class ActiveCalls {
  /** Unlike other sets, this kind makes no garbage as visits come and go. */
  private final Set<Cancellation> inside = Collections.newSetFromMap(new IdentityHashMap<>());

  private boolean closed;

  public synchronized void enter(Cancellation visit) {
    if (closed) {
      throw closed();
    }
    inside.add(visit);
  }

  public synchronized void leave(Cancellation visit) {
    inside.remove(visit);
    if (closed) {
      notifyAll();
    }
  }

  /**
   * Lets nobody else in, stops those inside and waits for them. Returns false if already closed.
   */
  synchronized boolean closeAndWait() {
    if (closed) {
      return false;
    }
    closed = true;
    inside.forEach(visit -> visit.cancel(closed()));
    Uninterruptibly.await(this::wait, () -> {}, inside::isEmpty);
    return true;
  }

  private static WeirException closed() {
    return new WeirException(ErrorCode.CLOSED, "The engine is closed.");
  }
}
