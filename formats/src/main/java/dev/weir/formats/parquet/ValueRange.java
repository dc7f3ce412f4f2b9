package dev.weir.formats.parquet;

import org.jspecify.annotations.Nullable;

/**
 * What is known of a column in one file. Whatever is not known is null.
 *
 * @param least no value is below it; of the class that {@link dev.weir.types.DataTypes} lists
 * @param greatest no value is above it, not even a NaN
 * @param nulls how many of the file's rows are null
 */
public record ValueRange(
    @Nullable Object least, @Nullable Object greatest, @Nullable Long nulls, @Nullable Long rows) {
  public static final ValueRange UNKNOWN = new ValueRange(null, null, null, null);

  /** Returns one of the facts that a {@link BoundsCondition} reads. */
  @Nullable Object fact(int fact) {
    return switch (fact) {
      case BoundsCondition.LEAST -> least;
      case BoundsCondition.GREATEST -> greatest;
      case BoundsCondition.HAS_NULL -> nulls == null ? null : nulls != 0;
      default -> (nulls == null || rows == null) ? null : !nulls.equals(rows);
    };
  }
}
