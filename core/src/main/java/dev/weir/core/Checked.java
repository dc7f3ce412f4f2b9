package dev.weir.core;

import java.util.IdentityHashMap;
import java.util.List;

/**
 * The checked mode, {@code -Dweir.checked=true}: every native access is checked against live pages,
 * and every open resource is remembered with the place that opened it. Off, it costs nothing.
 */
public final class Checked {
  public static final boolean ENABLED = Boolean.getBoolean("weir.checked");

  private static final IdentityHashMap<Object, Throwable> OPEN = new IdentityHashMap<>();

  private Checked() {}

  /** Remembers a resource that must be closed: a pool, a budget, a file. */
  public static void opened(Object resource, String what) {
    if (ENABLED) {
      synchronized (OPEN) {
        OPEN.put(resource, new Throwable(what + " was opened here"));
      }
    }
  }

  public static void closed(Object resource) {
    if (ENABLED) {
      synchronized (OPEN) {
        OPEN.remove(resource);
      }
    }
  }

  /** Returns where each resource that is still open was opened. */
  public static List<Throwable> openResources() {
    synchronized (OPEN) {
      return List.copyOf(OPEN.values());
    }
  }
}
