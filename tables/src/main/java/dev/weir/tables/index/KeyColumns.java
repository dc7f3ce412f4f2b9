package dev.weir.tables.index;

import dev.weir.expressions.SqlText;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Values;
import dev.weir.vectors.Vector;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the key of any row of a batch, for one thread. */
public final class KeyColumns {
  private final int[] columns;
  private final Vector[] vectors;
  private final Storage[] storages;
  private final IndexKey key = new IndexKey();
  private @Nullable Vector integers;

  /** Takes the places of the key's columns in the batches to come. */
  public KeyColumns(int[] columns) {
    this.columns = columns.clone();
    vectors = new Vector[columns.length];
    storages = new Storage[columns.length];
  }

  public void show(Batch batch) {
    for (int at = 0; at < columns.length; at++) {
      vectors[at] = batch.column(columns[at]);
      storages[at] = Storage.of(vectors[at].type());
    }
    boolean isInteger =
        switch (storages[0]) {
          case INT8, INT16, INT32, INT64 -> true;
          default -> false;
        };
    integers = vectors.length == 1 && isInteger && vectors[0].nulls() == 0 ? vectors[0] : null;
  }

  /** Returns whether each key of the last batch was one integer, and none was null. */
  public boolean wereIntegers() {
    return integers != null;
  }

  /** Returns the batch's keys if each is one integer, and none is null. */
  @Nullable Vector integers() {
    return integers;
  }

  public boolean hasNull(int row) {
    for (Vector vector : vectors) {
      if (vector.isNull(row)) {
        return true;
      }
    }
    return false;
  }

  /** Returns a row's key, which the next call fills again. */
  public IndexKey of(int row) {
    key.clear();
    for (int at = 0; at < vectors.length; at++) {
      Vector vector = vectors[at];
      if (vector.isNull(row)) {
        key.addNull();
      } else if (storages[at] == Storage.VIEW && vector.type().kind().isNested()) {
        key.add(vector.type(), Values.get(vector, row));
      } else {
        key.add(storages[at], vector.values() + (long) row * vector.width());
      }
    }
    return key;
  }

  /** Returns a row's key as an error shows it. */
  public String describe(int row) {
    return SqlText.shorten(
        Arrays.deepToString(Stream.of(vectors).map(vector -> Values.get(vector, row)).toArray()));
  }
}
