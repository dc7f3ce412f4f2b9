package dev.weir.shuffle.batches;

import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.vectors.PackedColumn;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import org.jspecify.annotations.Nullable;

/**
 * Reads one column's descriptor in a {@link BatchPage}. It is pointed at one batch after another.
 */
final class StoredColumn implements PackedColumn {
  private final DataType type;
  private final int fullWidth;
  private final boolean nested;
  private final boolean floating;
  private final long offset;
  private final Workspace workspace;
  private @Nullable Vector entries;
  private long batch;
  private int first;

  StoredColumn(DataType type, int position, Workspace workspace) {
    this.type = type;
    this.workspace = workspace;
    fullWidth = Storage.of(type).width();
    nested = type.kind().isNested();
    floating = type.kind().isFloating();
    offset = BatchPage.descriptor(position);
  }

  /** Shows the column in the batch at an address, from one of its rows on. */
  StoredColumn in(long address, int firstRow) {
    batch = address;
    first = firstRow;
    return this;
  }

  DataType type() {
    return type;
  }

  /** Returns whether the values are those of a flat vector. */
  boolean isPlain() {
    return width() == fullWidth;
  }

  @Override
  public long least() {
    return floating ? Long.MIN_VALUE : leastKey();
  }

  @Override
  public long leastKey() {
    return Raw.getLong(batch + offset + BatchPage.LEAST);
  }

  @Override
  public long greatest() {
    return floating ? Long.MAX_VALUE : greatestKey();
  }

  @Override
  public long greatestKey() {
    return Raw.getLong(batch + offset + BatchPage.GREATEST);
  }

  @Override
  public boolean isAscii() {
    return Raw.getShort(batch + offset + BatchPage.ASCII) != 0;
  }

  @Override
  public long values() {
    return batch + Raw.getInt(batch + offset + BatchPage.VALUES) + (long) first * width();
  }

  @Override
  public int width() {
    return Raw.getShort(batch + offset + BatchPage.WIDTH);
  }

  @Override
  public boolean isNarrow() {
    return !isPlain() && !isCoded();
  }

  @Override
  public long base() {
    return !isNarrow() ? 0 : nulls() == 0 ? least() : least() - 1;
  }

  @Override
  public long nulls() {
    int flags = Raw.getInt(batch + offset + BatchPage.NULLS);
    return flags == 0 ? 0 : batch + flags + first;
  }

  @Override
  public boolean isCoded() {
    return dictionaryAddress() != batch;
  }

  @Override
  public Vector dictionary() {
    if (entries == null) {
      entries = new Vector(type, workspace);
    }
    long dictionary = dictionaryAddress();
    int size = Raw.getInt(dictionary + BatchPage.ENTRIES);
    long start = dictionary + BatchPage.DICTIONARY_HEADER;
    entries.wrap(
        size,
        start,
        Raw.getInt(dictionary + BatchPage.HAS_NULL_ENTRY) == 0
            ? 0
            : start + (long) size * fullWidth);
    return entries;
  }

  @Override
  public long dictionaryId() {
    return Raw.getLong(dictionaryAddress() + BatchPage.DICTIONARY_ID);
  }

  private long dictionaryAddress() {
    return batch + Raw.getInt(batch + offset + BatchPage.DICTIONARY);
  }

  /** Returns whether it is nested, and stored as {@link PageColumns}. */
  boolean isSplit() {
    return nested && !isPlain() && !isCoded();
  }
}
