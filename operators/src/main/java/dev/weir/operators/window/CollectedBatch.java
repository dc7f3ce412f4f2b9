package dev.weir.operators.window;

import dev.weir.types.DataType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import java.util.HashMap;
import java.util.Map;

/**
 * A window's output when some of its calls collect. Each row may then stand for a whole partition,
 * so a batch is given in slices, each of a bounded size once it is copied.
 */
final class CollectedBatch implements Batch {
  private final Map<Integer, FrameCollector> collectors = new HashMap<>();
  private final Map<Integer, Vector> results = new HashMap<>();
  private final Selection range;
  private final SelectedBatch others;
  private Batch whole = EMPTY;
  private int end;

  CollectedBatch(Workspace workspace) {
    range = new Selection(workspace);
    others = new SelectedBatch(workspace);
  }

  void add(int column, FrameCollector collector) {
    collectors.put(column, collector);
  }

  boolean isNeeded() {
    return !collectors.isEmpty();
  }

  /** Starts on a batch that has all the other columns. */
  void start(Batch batch, boolean isFresh) {
    whole = batch;
    end = 0;
    if (isFresh) {
      collectors.values().forEach(FrameCollector::forget);
    }
  }

  boolean hasNext() {
    return end < whole.size();
  }

  Batch next() {
    int first = end;
    collectors.values().forEach(collector -> collector.begin(first));
    for (long bytes = 0; hasNext() && bytes < Workspace.BATCH_STRING_BYTES; end++) {
      for (FrameCollector collector : collectors.values()) {
        bytes += collector.add(end);
      }
    }
    collectors.forEach((column, collector) -> results.put(column, collector.finish()));
    others.select(whole, range.range(first, end - first));
    return this;
  }

  @Override
  public int size() {
    return others.size();
  }

  @Override
  public int columnCount() {
    return others.columnCount();
  }

  @Override
  public DataType type(int column) {
    return others.type(column);
  }

  @Override
  public Vector column(int column) {
    Vector collected = results.get(column);
    return collected == null ? others.column(column) : collected;
  }
}
