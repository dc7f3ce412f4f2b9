package dev.weir.vectors;

import static java.util.Objects.requireNonNull;

import dev.weir.types.DataType;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of another batch, in any order and with repeats. A column is gathered only when asked
 * for, and through several selections in one move. Every parent must have the same column types.
 */
public final class SelectedBatch extends LazyBatch {
  private final Selection composed;
  private @Nullable Batch parent;
  private @Nullable Selection selection;

  /** Makes the selection, if that has been put off. */
  private @Nullable Supplier<Selection> lister;

  private @Nullable SelectedBatch[] fields = {};
  private final Supplier<Selection> ownRows = this::selection;
  private final Workspace workspace;
  private @Nullable Selection composedWith;
  private long composedVersion;

  public SelectedBatch(Workspace workspace) {
    super(workspace);
    this.workspace = workspace;
    composed = new Selection(workspace);
  }

  /** Shows these rows of a batch. Neither may change while this batch is in use. */
  public SelectedBatch select(Batch from, Selection rows) {
    show(from, rows.size());
    selection = rows;
    return this;
  }

  /** Shows some number of a batch's rows, which are listed only if a value is asked for. */
  public SelectedBatch select(Batch from, int count, Supplier<Selection> rows) {
    show(from, count);
    selection = null;
    lister = rows;
    return this;
  }

  private void show(Batch from, int count) {
    parent = from;
    composedWith = null;
    reset(count);
    for (SelectedBatch each : fields) {
      if (each != null) {
        each.parent = null;
      }
    }
  }

  private Selection selection() {
    if (selection == null) {
      selection = requireNonNull(lister).get();
    }
    return selection;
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
    requireNonNull(parent).gather(column, selection(), into);
  }

  @Override
  public void gather(int column, Selection rows, Vector into) {
    if (isLoaded(column)) {
      into.gather(column(column), rows);
      return;
    }
    if (composedWith != rows || composedVersion != rows.version()) {
      composed.compose(selection(), rows);
      composedWith = rows;
      composedVersion = rows.version();
    }
    requireNonNull(parent).gather(column, composed, into);
  }

  @Override
  public @Nullable ColumnBounds bounds(int column) {
    return requireNonNull(parent).bounds(column);
  }

  @Override
  public @Nullable Batch storedFields(int column) {
    Batch all = requireNonNull(parent).storedFields(column);
    if (all == null) {
      return null;
    }
    if (column >= fields.length) {
      fields = Arrays.copyOf(fields, column + 1);
    }
    SelectedBatch some = fields[column];
    if (some == null) {
      some = new SelectedBatch(workspace);
      fields[column] = some;
    }
    return some.parent == null ? some.select(all, size(), ownRows) : some;
  }
}
