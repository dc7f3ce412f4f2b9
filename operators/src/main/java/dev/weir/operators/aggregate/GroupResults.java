package dev.weir.operators.aggregate;

import dev.weir.types.DataType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.LazyBatch;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowBatch;

/** The keys and results of consecutive groups, each result computed when first asked for. */
final class GroupResults extends LazyBatch {
  private final GroupLayout layout;
  private final RowBatch keys;
  private long rows;

  GroupResults(GroupLayout layout, Workspace workspace) {
    super(workspace);
    this.layout = layout;
    keys = new RowBatch(layout.group, workspace);
  }

  Batch show(long first, int count) {
    rows = first;
    keys.show(rows, count);
    reset(count);
    return this;
  }

  @Override
  public int columnCount() {
    return layout.resultTypes.size();
  }

  @Override
  public DataType type(int column) {
    return layout.resultTypes.get(column);
  }

  @Override
  protected void load(int column, Vector into) {
    int keyCount = layout.group.keyCount();
    if (column < keyCount) {
      into.wrap(size(), keys.column(column).values(), keys.column(column).nulls());
    } else {
      layout.finish(column - keyCount, rows, size(), into);
    }
  }
}
