package dev.weir.tables.memory;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The present version of a table, which readers take without a lock. Thread-safe. */
public final class Versions<V extends TableVersion> {
  private final String name;
  private final AtomicReference<@Nullable V> present;

  public Versions(String name, V first) {
    this.name = name;
    present = new AtomicReference<>(first);
  }

  /**
   * A version that was freed between the two steps has been replaced, so the next try finds
   * another.
   */
  public V retain() {
    while (true) {
      V rows = present();
      if (rows.tryRetain()) {
        return rows;
      }
    }
  }

  /** Returns the present version without retaining it, for whoever alone may replace it. */
  public V present() {
    V rows = present.get();
    if (rows == null) {
      throw new WeirException(ErrorCode.CLOSED, name + " is closed.");
    }
    return rows;
  }

  /**
   * Takes over the next version, or with none closes the table. No other thread may do so
   * meanwhile.
   */
  public void replace(@Nullable V next) {
    V earlier = present.getAndSet(next);
    if (earlier != null) {
      earlier.release();
    }
  }

  public void close() {
    replace(null);
  }
}
