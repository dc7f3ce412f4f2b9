package dev.weir.vectors;

import dev.weir.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Some rows, column by column, for one thread. A batch belongs to its producer, and is valid, with
 * its vectors and the strings they point to, until that producer is next called: a consumer copies
 * what it keeps. Columns may be made only when first asked for, so ask for no more than is needed.
 */
public interface Batch {
  /** What stands for a sum that is not known. */
  long NO_SUM = Long.MIN_VALUE;

  /** No rows and no columns: what a producer gives for work that made no rows. */
  Batch EMPTY =
      new Batch() {
        @Override
        public int size() {
          return 0;
        }

        @Override
        public int columnCount() {
          return 0;
        }

        @Override
        public DataType type(int column) {
          throw new IndexOutOfBoundsException(column);
        }

        @Override
        public Vector column(int column) {
          throw new IndexOutOfBoundsException(column);
        }
      };

  /** Returns the number of rows, which may be 0. */
  int size();

  int columnCount();

  DataType type(int column);

  Vector column(int column);

  /** Fills a vector with some rows of a column, without making the whole column if it can. */
  default void gather(int column, Selection rows, Vector into) {
    into.gather(column(column), rows);
  }

  /** Returns a column as it is stored, or null if it is not. */
  default @Nullable PackedColumn packed(int column) {
    return null;
  }

  /** Returns a column's {@link Vector#nulls}, without unpacking it if it can. */
  default long nulls(int column) {
    PackedColumn packed = packed(column);
    return packed == null || packed.isCoded() ? column(column).nulls() : packed.nulls();
  }

  /** Returns what is known of a column's values, if anything. */
  default @Nullable ColumnBounds bounds(int column) {
    return packed(column);
  }

  /**
   * Returns the fields of a column of structs if they are stored as columns, and else null. They
   * are those of {@link Vector#members}, but no vector of the structs is made.
   */
  default @Nullable Batch storedFields(int column) {
    return null;
  }

  /**
   * Returns the sum of a column of integers, if it is most of a packed one and that is quicker than
   * unpacking it, and else {@link #NO_SUM}.
   */
  default long maskedSum(int column) {
    return NO_SUM;
  }
}
