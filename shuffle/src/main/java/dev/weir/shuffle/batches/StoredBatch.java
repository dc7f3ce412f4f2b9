package dev.weir.shuffle.batches;

import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import dev.weir.vectors.LazyBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.ValueMover;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import org.jspecify.annotations.Nullable;

/** Some columns of a stored batch, shown in place or unpacked when first asked for. */
final class StoredBatch extends LazyBatch {
  private final StructType schema;
  private final int[] columns;
  private final Workspace workspace;
  private final @Nullable Vector[] dictionaries;
  private long batch;
  private int first;

  StoredBatch(StructType schema, int[] columns, Workspace workspace) {
    super(workspace);
    this.schema = schema;
    this.columns = columns;
    this.workspace = workspace;
    dictionaries = new Vector[columns.length];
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
    return schema.field(columns[column]).dataType();
  }

  @Override
  protected void load(int column, Vector into) {
    int width = width(column);
    if (width == into.width()) {
      into.wrap(size(), values(column), nulls(column));
      return;
    }
    if (isCoded(column)) {
      Packers.of(4, width).unpack(values(column), size(), 0, startCodes(column, size(), into));
      return;
    }
    Packers.of(into.width(), width)
        .unpack(values(column), size(), base(column), into.start(size()));
    if (nulls(column) != 0) {
      into.wrap(size(), into.values(), nulls(column));
    }
  }

  @Override
  public void gather(int column, Selection rows, Vector into) {
    int width = width(column);
    if (width == into.width() || isLoaded(column)) {
      into.gather(column(column), rows);
      return;
    }
    int count = rows.size();
    if (isCoded(column)) {
      Packers.of(4, width)
          .unpack(values(column), rows.address(), count, 0, startCodes(column, count, into));
      return;
    }
    Packers.of(into.width(), width)
        .unpack(values(column), rows.address(), count, base(column), into.start(count));
    if (nulls(column) != 0) {
      ValueMover.of(1).gather(nulls(column), 1, rows.address(), count, into.startNulls());
    }
  }

  private long startCodes(int column, int count, Vector into) {
    Vector entries = dictionaries[column];
    if (entries == null) {
      entries = new Vector(type(column), workspace);
      dictionaries[column] = entries;
    }
    long dictionary = batch + base(column);
    int size = Raw.getInt(dictionary + BatchPage.ENTRIES);
    long start = dictionary + BatchPage.DICTIONARY_HEADER;
    entries.wrap(
        size,
        start,
        Raw.getInt(dictionary + BatchPage.HAS_NULL_ENTRY) == 0
            ? 0
            : start + (long) size * into.width());
    return into.startDictionary(count, entries, Raw.getLong(dictionary + BatchPage.DICTIONARY_ID));
  }

  private long descriptor(int column) {
    return batch + BatchPage.descriptor(columns[column]);
  }

  private boolean isCoded(int column) {
    return Raw.getInt(descriptor(column) + BatchPage.CODED) != 0;
  }

  private int width(int column) {
    return Raw.getInt(descriptor(column) + BatchPage.WIDTH);
  }

  private long base(int column) {
    return Raw.getLong(descriptor(column) + BatchPage.BASE);
  }

  private long values(int column) {
    return batch + Raw.getInt(descriptor(column) + BatchPage.VALUES) + (long) first * width(column);
  }

  private long nulls(int column) {
    int offset = Raw.getInt(descriptor(column) + BatchPage.NULLS);
    return offset == 0 ? 0 : batch + offset + first;
  }
}
