package dev.weir.vectors;

import dev.weir.memory.Raw;
import dev.weir.types.DataType;

/** Some rows of another batch, among which the number -1 stands for a row of nulls. */
public final class PickedBatch extends LazyBatch {
  public static final int NONE = -1;

  private final SelectedBatch present;
  private final Selection kept;
  private final Selection places;

  public PickedBatch(Workspace workspace) {
    super(workspace);
    present = new SelectedBatch(workspace);
    kept = new Selection(workspace);
    places = new Selection(workspace);
  }

  /** Is like {@link #pick}, for rows that are all there. */
  Batch pickPresent(Batch from, Selection picks) {
    return present.select(from, picks);
  }

  /** Shows these rows of a batch. Neither may change while the result is in use. */
  public Batch pick(Batch from, Selection picks) {
    int count = picks.size();
    long rows = picks.address();
    int signs = 0;
    for (int at = 0; at < count; at++) {
      signs |= Raw.getInt(rows + 4L * at);
    }
    if (signs >= 0) {
      return present.select(from, picks);
    }
    long keptRows = kept.start(count);
    long ranks = places.start(count);
    int found = 0;
    for (int at = 0; at < count; at++) {
      int row = Raw.getInt(rows + 4L * at);
      Raw.putInt(keptRows + 4L * found, row);
      Raw.putInt(ranks + 4L * at, found | row >> 31);
      found += ~row >>> 31;
    }
    places.finish(count);
    present.select(from, kept.finish(found));
    reset(count);
    return this;
  }

  @Override
  public int columnCount() {
    return present.columnCount();
  }

  @Override
  public DataType type(int column) {
    return present.type(column);
  }

  @Override
  protected void load(int column, Vector into) {
    if (present.size() == 0) {
      into.setConstantNull(size());
    } else {
      into.gatherOrNull(present.column(column), places);
    }
  }
}
