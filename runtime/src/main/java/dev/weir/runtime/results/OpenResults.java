package dev.weir.runtime.results;

import dev.weir.core.Resource;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Frees the results that their callers dropped without closing. It needs no thread of its own. */
public final class OpenResults {
  private final ReferenceQueue<Object> dropped = new ReferenceQueue<>();
  private final Map<Reference<?>, Resource> open = new ConcurrentHashMap<>();

  /** Watches a result, whose rows must not refer to it, and returns what ends the watch. */
  Runnable watch(Object result, Resource rows) {
    Reference<Object> reference = new PhantomReference<>(result, dropped);
    open.put(reference, rows);
    return () -> open.remove(reference);
  }

  /** Frees each result that the collector has found, and tells a listener of it. */
  public void reclaim(Runnable listener) {
    for (Reference<?> gone = dropped.poll(); gone != null; gone = dropped.poll()) {
      Resource rows = open.remove(gone);
      if (rows != null) {
        rows.close();
        listener.run();
      }
    }
  }
}
