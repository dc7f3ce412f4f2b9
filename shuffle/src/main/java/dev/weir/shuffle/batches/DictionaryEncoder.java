package dev.weir.shuffle.batches;

import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.compose.OneColumn;
import dev.weir.vectors.hash.HashSeed;
import dev.weir.vectors.rows.RowLayout;
import dev.weir.vectors.table.CodedKeys;
import dev.weir.vectors.table.KeyTable;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Codes one writer's column of strings or bigints for as long as it has few distinct values.
 * Entries are only ever added. Each page holds its own copy of them, made again whenever they have
 * grown.
 */
final class DictionaryEncoder {

  private final RowLayout layout;
  private final KeyTable table;
  private final Buffer codes;
  private final CodedKeys known;
  private final long mostBytes;
  private long stringBytes;
  private long repeatedBytes;
  private long id;

  /** The table's first entry: its row 0 is the null, which is left out until there is one. */
  private int firstEntry = 1;

  /** Where the page in hand has the entries as they are now, or 0. */
  private long stored;

  private boolean abandoned;

  /** Whether the rows in hand have too many bytes to be coded. */
  private boolean tooLong;

  DictionaryEncoder(DataType type, long mostBytes, Workspace workspace) {
    layout = new RowLayout(new StructType().add("entry", type, false), 1);
    this.mostBytes = mostBytes;
    table =
        new KeyTable(
            layout, HashSeed.of(ThreadLocalRandom.current().nextLong()), workspace.reservation());
    table.clear(0);
    codes = workspace.buffer();
    known =
        new CodedKeys(
            new int[] {0},
            (batch, into) -> find(batch.column(0), 0, batch.size(), into),
            workspace);
  }

  /** Codes some rows of a column, and returns whether storing them so is worth it. */
  boolean encode(Vector column, int first, int count) {
    if (abandoned) {
      return false;
    }
    int before = entries();
    long into = codes.ensure(4L * count);
    tooLong = false;
    // A dictionary's codes are mapped to these, without reading the strings.
    if (column.encoding() == Vector.Encoding.DICTIONARY && count == column.size()) {
      known.find(new OneColumn(column), into);
    } else {
      find(column, first, count, into);
    }
    if (tooLong) {
      known.forget();
    }
    if (entries() != before) {
      id = Vector.newDictionaryId();
      stored = 0;
    }
    if (entryBytes() > mostBytes) {
      abandoned = true;
      table.close();
      codes.close();
      return false;
    }
    if (tooLong || stored != 0) {
      return !tooLong;
    }
    // A copy of many entries pays only over several batches, so it waits for as many bytes of
    // repeated values.
    long plain = plainBytes(column, first, count);
    repeatedBytes += entries() - before < count / 16 ? plain : 0;
    return entryBytes() < 4 * plain + repeatedBytes;
  }

  private long plainBytes(Vector column, int first, int count) {
    long values = column.values() + (long) first * layout.width();
    return layout.outsideBytes(values, count) + (long) count * layout.width();
  }

  private void find(Vector column, int first, int count, long into) {
    long values = column.values() + (long) first * layout.width();
    if (layout.outsideBytes(values, count) > Workspace.BATCH_STRING_BYTES) {
      tooLong = true;
      Raw.zero(into, 4L * count);
      return;
    }
    int rows = table.rows().size();
    table.findOrAdd(values, layout.width(), count, into);
    stringBytes += layout.outsideBytes(table.rows().row(rows), table.rows().size() - rows);
    long nulls = column.nulls();
    for (int row = 0; nulls != 0 && row < count; row++) {
      if (Raw.getByte(nulls + first + row) != 0) {
        Raw.putInt(into + 4L * row, 0);
        firstEntry = 0;
      }
    }
  }

  private int entries() {
    return table.rows().size() - firstEntry;
  }

  private long entryBytes() {
    return BatchPage.DICTIONARY_HEADER
        + (long) entries() * layout.width()
        + BatchPage.padded(entries())
        + BatchPage.padded(stringBytes);
  }

  boolean hasNull() {
    return firstEntry == 0;
  }

  int codeWidth() {
    return entries() <= 256 ? 1 : 2;
  }

  /** Returns the bytes that {@link #write} will add after the codes. */
  long extraBytes() {
    return stored == 0 ? entryBytes() : 0;
  }

  /** Says that the next batch goes into another page. */
  void turnPage() {
    stored = 0;
  }

  /** Writes the codes, and the entries if the page lacks them. Returns the entries' address. */
  long write(int count, long codesTo, long entriesTo) {
    Packers.of(4, codeWidth()).pack(codes.address(), count, firstEntry, codesTo);
    if (stored == 0) {
      stored = entriesTo;
      repeatedBytes = Math.max(0, repeatedBytes - entryBytes());
      Raw.zero(stored, entryBytes());
      Raw.putLong(stored + BatchPage.DICTIONARY_ID, id);
      Raw.putInt(stored + BatchPage.ENTRIES, entries());
      Raw.putInt(stored + BatchPage.HAS_NULL_ENTRY, 1 - firstEntry);
      long values = stored + BatchPage.DICTIONARY_HEADER;
      long nulls = values + (long) entries() * layout.width();
      Raw.copy(table.rows().row(firstEntry), values, nulls - values);
      Raw.putByte(nulls, (byte) (1 - firstEntry));
      layout.moveOutside(values, entries(), nulls + BatchPage.padded(entries()));
    }
    return stored;
  }
}
