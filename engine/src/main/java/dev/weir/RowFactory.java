package dev.weir;

import org.jspecify.annotations.Nullable;

/** Makes rows for {@link Weir#createDataFrame}. */
public final class RowFactory {
  private RowFactory() {}

  /** Returns a row of these values. A lone null needs a cast: {@code create((Object) null)}. */
  public static Row create(@Nullable Object... values) {
    return new Row(values.clone(), null);
  }
}
