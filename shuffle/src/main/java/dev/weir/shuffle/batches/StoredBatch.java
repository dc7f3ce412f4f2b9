package dev.weir.shuffle.batches;

import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import dev.weir.vectors.LazyBatch;
import dev.weir.vectors.PackedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import org.jspecify.annotations.Nullable;

/** Some columns of a stored batch, shown in place or unpacked when first asked for. */
final class StoredBatch extends LazyBatch implements PackedBatch {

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
    Packers.of(into.width(), width, hasNulls(column))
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
          .unpack(values(column), rows.address(), count, 0, startCodes(column, count, into), 0);
      return;
    }
    long to = into.start(count);
    boolean nulls = hasNulls(column);
    Packers.of(into.width(), width, nulls)
        .unpack(
            values(column), rows.address(), count, base(column), to, nulls ? into.startNulls() : 0);
    into.dropClearNulls();
  }

  @Override
  public int packedWidth(int column) {
    int width = width(column);
    return isCoded(column) || width == Storage.of(type(column)).width() ? 0 : width;
  }

  @Override
  public boolean hasNulls(int column) {
    return nulls(column) != 0;
  }

  @Override
  public long packedValues(int column) {
    return values(column);
  }

  @Override
  public long packedBase(int column) {
    return base(column);
  }

  @Override
  public boolean keepBetween(int column, long least, long greatest, Selection rows, boolean all) {
    int width = packedWidth(column);
    if (width == 0) {
      return false;
    }
    long base = base(column);
    long widest = (1L << (8 * width)) - 1;
    long from = least > base ? distance(base, least, widest + 1) : hasNulls(column) ? 1 : 0;
    long to = greatest < base ? -1 : distance(base, greatest, widest);
    if (from > to) {
      rows.finish(0);
    } else if (from > 0 || to < widest) {
      int count = all ? size() : rows.size();
      long into = rows.start(count);
      rows.finish(
          Packers.of(8, width).select(values(column), all ? 0 : into, count, from, to, into));
    } else if (all) {
      rows.range(0, size());
    }
    return true;
  }

  /** Returns how far a value is above the base, up to a cap. The difference may not fit a long. */
  private static long distance(long base, long value, long cap) {
    return Long.compareUnsigned(value - base, cap) < 0 ? value - base : cap;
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
