package dev.weir.shuffle.batches;

import dev.weir.types.DataType;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.LazyBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some columns of a stored batch, shown in place or unpacked when first asked for. */
final class StoredBatch extends LazyBatch {
  private final StoredColumn[] columns;
  private final List<DataType> level;
  private final int base;
  private final int[] positions;
  private final @Nullable StoredNest[] nests;
  private final Workspace workspace;
  private long batch;
  private int first;

  StoredBatch(StructType schema, int[] positions, Workspace workspace) {
    this(PageColumns.types(schema), 0, positions, workspace);
  }

  /**
   * Shows some of the columns of one level, the first of which has the descriptor numbered {@code
   * base}.
   */
  StoredBatch(List<DataType> level, int base, int[] positions, Workspace workspace) {
    super(workspace);
    this.level = level;
    this.base = base;
    this.positions = positions;
    this.workspace = workspace;
    nests = new StoredNest[positions.length];
    columns = new StoredColumn[positions.length];
    Arrays.setAll(
        columns, at -> new StoredColumn(level.get(positions[at]), base + positions[at], workspace));
  }

  void show(long address, int firstRow, int count) {
    batch = address;
    first = firstRow;
    reset(count);
  }

  @Override
  public int columnCount() {
    return columns.length;
  }

  @Override
  public DataType type(int column) {
    return columns[column].type();
  }

  @Override
  public @Nullable StoredColumn packed(int column) {
    StoredColumn stored = stored(column);
    return stored.isSplit() ? null : stored;
  }

  @Override
  public @Nullable Batch storedFields(int column) {
    return type(column) instanceof StructType && stored(column).isSplit()
        ? column(column).members()
        : null;
  }

  StoredColumn stored(int column) {
    return columns[column].in(batch, first);
  }

  @Override
  protected void load(int column, Vector into) {
    StoredColumn stored = stored(column);
    long nulls = stored.nulls();
    if (stored.isPlain()) {
      into.wrap(size(), stored.values(), nulls);
    } else if (stored.isSplit()) {
      nest(column).load(batch, first, size(), into);
    } else if (stored.isCoded()) {
      Packers.of(4, stored.width())
          .unpack(stored.values(), size(), 0, startCodes(stored, size(), into));
    } else {
      Packers.of(into.width(), stored.width(), nulls != 0)
          .unpack(stored.values(), size(), stored.base(), into.start(size()));
      if (nulls != 0) {
        into.wrap(size(), into.values(), nulls);
      }
    }
  }

  @Override
  public void gather(int column, Selection rows, Vector into) {
    StoredColumn stored = stored(column);
    int count = rows.size();
    if (stored.isPlain() || stored.isSplit() || isLoaded(column)) {
      into.gather(column(column), rows);
    } else if (stored.isCoded()) {
      Packers.of(4, stored.width())
          .unpack(stored.values(), rows.address(), count, 0, startCodes(stored, count, into), 0);
    } else {
      long to = into.start(count);
      boolean nulls = stored.nulls() != 0;
      Packers.of(into.width(), stored.width(), nulls)
          .unpack(
              stored.values(),
              rows.address(),
              count,
              stored.base(),
              to,
              nulls ? into.startNulls() : 0);
      into.dropClearNulls();
    }
  }

  private static long startCodes(StoredColumn stored, int count, Vector into) {
    return into.startDictionary(count, stored.dictionary(), stored.dictionaryId());
  }

  private StoredNest nest(int column) {
    StoredNest nest = nests[column];
    if (nest == null) {
      nest =
          new StoredNest(
              type(column),
              base + positions[column],
              base + PageColumns.firstMember(level, positions[column]),
              workspace);
      nests[column] = nest;
    }
    return nest;
  }
}
