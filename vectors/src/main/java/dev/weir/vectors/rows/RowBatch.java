package dev.weir.vectors.rows;

import dev.weir.types.DataType;
import dev.weir.vectors.LazyBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.ValueMover;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows seen as a batch, each column decoded when first asked for. The rows must stay in place. */
public final class RowBatch extends LazyBatch {
  private final RowLayout layout;
  private final int[] columns;
  private final Selection composed;
  private long rows;
  private @Nullable Selection selection;

  /** Makes a batch of the listed columns of the layout. */
  public RowBatch(RowLayout layout, int[] columns, Workspace workspace) {
    super(workspace);
    this.layout = layout;
    this.columns = columns.clone();
    composed = new Selection(workspace);
  }

  public RowBatch(RowLayout layout, Workspace workspace) {
    this(layout, IntStream.range(0, layout.schema().size()).toArray(), workspace);
  }

  /** Shows consecutive rows. */
  public RowBatch show(long first, int count) {
    rows = first;
    selection = null;
    reset(count);
    return this;
  }

  /** Shows the selected ones of the rows that start at an address. */
  public RowBatch show(long first, Selection selected) {
    show(first, selected.size());
    selection = selected;
    return this;
  }

  @Override
  public int columnCount() {
    return columns.length;
  }

  @Override
  public DataType type(int column) {
    return layout.schema().field(columns[column]).dataType();
  }

  @Override
  protected void load(int column, Vector into) {
    decode(columns[column], selection, into);
  }

  @Override
  public void gather(int column, Selection wanted, Vector into) {
    decode(columns[column], selection == null ? wanted : composed.compose(selection, wanted), into);
  }

  private void decode(int column, @Nullable Selection wanted, Vector into) {
    int count = wanted == null ? size() : wanted.size();
    move(layout.offset(column), into.width(), wanted, into.start(count));
    if (layout.nullOffset(column) >= 0) {
      move(layout.nullOffset(column), 1, wanted, into.startNulls());
      into.dropClearNulls();
    }
  }

  private void move(int offset, int width, @Nullable Selection wanted, long to) {
    ValueMover mover = ValueMover.of(width);
    if (wanted == null) {
      mover.copy(rows + offset, layout.width(), to, width, size());
    } else {
      mover.gather(rows + offset, layout.width(), wanted.address(), wanted.size(), to);
    }
  }
}
