package dev.weir.vectors;

import static java.util.Objects.requireNonNull;

import dev.weir.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of another batch, in any order and with repeats. A column is gathered only when asked
 * for, and through several selections in one move. Every parent must have the same column types.
 */
public final class SelectedBatch extends LazyBatch {
  private final Selection composed;
  private @Nullable Batch parent;
  private @Nullable Selection selection;
  private @Nullable Selection composedWith;
  private long composedVersion;

  public SelectedBatch(Workspace workspace) {
    super(workspace);
    composed = new Selection(workspace);
  }

  /** Shows these rows of a batch. Neither may change while this batch is in use. */
  public SelectedBatch select(Batch from, Selection rows) {
    parent = from;
    selection = rows;
    composedWith = null;
    reset(rows.size());
    return this;
  }

  /** Like {@link #select} for ascending rows with no repeats: all of them are the batch itself. */
  public Batch filter(Batch from, Selection rows) {
    return rows.size() == from.size() ? from : select(from, rows);
  }

  @Override
  public int columnCount() {
    return requireNonNull(parent).columnCount();
  }

  @Override
  public DataType type(int column) {
    return requireNonNull(parent).type(column);
  }

  @Override
  protected void load(int column, Vector into) {
    requireNonNull(parent).gather(column, requireNonNull(selection), into);
  }

  @Override
  public void gather(int column, Selection rows, Vector into) {
    if (isLoaded(column)) {
      into.gather(column(column), rows);
      return;
    }
    if (composedWith != rows || composedVersion != rows.version()) {
      composed.compose(requireNonNull(selection), rows);
      composedWith = rows;
      composedVersion = rows.version();
    }
    requireNonNull(parent).gather(column, composed, into);
  }

  @Override
  public @Nullable ColumnBounds bounds(int column) {
    return requireNonNull(parent).bounds(column);
  }
}
