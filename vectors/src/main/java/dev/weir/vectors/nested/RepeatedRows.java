package dev.weir.vectors.nested;

import static java.util.Objects.requireNonNull;

import dev.weir.types.DataType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.LazyBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import org.jspecify.annotations.Nullable;

/**
 * Rows of another batch, once for each of their members. A nested column is made whole and then
 * shared, so that a long array is taken apart once and not for every batch of its repeats.
 */
public final class RepeatedRows extends LazyBatch {
  private Batch parent = EMPTY;
  private @Nullable Selection rows;

  public RepeatedRows(Workspace workspace) {
    super(workspace);
  }

  /** Shows these rows of a batch. Neither may change while this batch is in use. */
  public RepeatedRows show(Batch from, Selection repeats) {
    parent = from;
    rows = repeats;
    reset(repeats.size());
    return this;
  }

  @Override
  public int columnCount() {
    return parent.columnCount();
  }

  @Override
  public DataType type(int column) {
    return parent.type(column);
  }

  @Override
  protected void load(int column, Vector into) {
    if (into.type().kind().isNested()) {
      into.gather(parent.column(column), requireNonNull(rows));
    } else {
      parent.gather(column, requireNonNull(rows), into);
    }
  }
}
