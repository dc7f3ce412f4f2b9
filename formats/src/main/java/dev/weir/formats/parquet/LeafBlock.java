package dev.weir.formats.parquet;

import static java.util.Objects.requireNonNull;

import dev.weir.formats.files.OpenFile;
import dev.weir.formats.parquet.decoding.Damage;
import dev.weir.formats.parquet.pages.LeafCursor;
import dev.weir.formats.parquet.pages.PageContext;
import dev.weir.memory.Buffer;
import dev.weir.memory.ByteHeap;
import dev.weir.memory.Raw;
import dev.weir.vectors.Spans;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.format.RowGroup;

/**
 * Some rows of one stored column within a nested one, with its levels turned into offsets. At depth
 * 0 there is a slot for each row, and at each greater depth one for each member of a list above.
 */
final class LeafBlock implements AutoCloseable {
  private final PageContext context;
  private final Workspace workspace;
  private final LeafCursor cursor;
  private final int width;
  private final boolean hasStrings;
  private final ByteHeap strings;
  private final Buffer values;
  private final Depth[] depths;
  private final Depth last;
  private int valueLevel;
  private long groupRows;
  private long firstRow;

  /** How many of the last slots have values, which lie side by side until the block is complete. */
  private int valued;

  private long bytes;

  /** Whether some last slot has no value. Until then their levels are not kept. */
  private boolean sparse;

  /** The slots of one depth. */
  private static final class Depth {
    /** The definition level of each slot's first entry, as a byte. */
    final Buffer levels;

    /**
     * Where each slot's members start among the slots of the next depth, and then where the last's
     * end.
     */
    final Buffer starts;

    /** The least definition level of an entry that has a slot here. */
    int present;

    int count;

    // The slots of the rows that are shown.
    int from;
    int to;

    Depth(Workspace workspace) {
      levels = workspace.buffer();
      starts = workspace.buffer();
    }

    int start(int slot) {
      return Raw.getInt(starts.address() + 4L * slot);
    }
  }

  LeafBlock(Node leaf, PageContext context, Workspace workspace) {
    this.context = context;
    this.workspace = workspace;
    cursor = new LeafCursor(requireNonNull(leaf.leaf()).format(), context);
    width = Storage.of(leaf.type()).width();
    hasStrings = Storage.of(leaf.type()) == Storage.VIEW;
    strings = new ByteHeap(workspace.reservation());
    values = workspace.buffer();
    depths =
        Stream.generate(() -> new Depth(workspace))
            .limit(leaf.repetition() + 1L)
            .toArray(Depth[]::new);
    last = depths[leaf.repetition()];
  }

  /**
   * Starts on a chunk, given the levels at which the lists above it, from the outermost, are not
   * null.
   */
  void start(OpenFile file, Node leaf, List<Integer> lists, RowGroup group) {
    Footer.Column column = requireNonNull(leaf.leaf());
    valueLevel = leaf.defined();
    for (int depth = 1; depth < depths.length; depth++) {
      depths[depth].present = lists.get(depth - 1) + 1;
    }
    cursor.start(file, column.chunk(group), column.format(), leaf.repetition(), valueLevel);
    groupRows = group.getNum_rows();
    firstRow = 0;
    depths[0].count = 0;
  }

  /** Returns how many of the rows wanted, one at least, it has from a row on. */
  int offer(long row, int wanted) {
    long end = firstRow + depths[0].count;
    if (row >= end) {
      if (row > end) {
        cursor.skipRows(row - end);
      }
      firstRow = row;
      read();
    }
    return (int) Math.min(wanted, firstRow + depths[0].count - row);
  }

  private void read() {
    for (Depth depth : depths) {
      depth.count = 0;
    }
    valued = 0;
    bytes = 0;
    sparse = false;
    strings.reset();
    Damage.require(cursor.repetition() == 0, "a list starts in the middle");
    int most = (int) Math.min(workspace.batchRows(), groupRows - firstRow);
    do {
      workspace.cancellation().check();
      take(most);
      if (bytes >= context.listBytesEach) {
        // Only the last row goes on, so all but two steps' worth is one value.
        most = depths[0].count;
        workspace.checkValueSize(bytes - 2L * Workspace.BATCH_STRING_BYTES);
      }
    } while (depths[0].count < most || cursor.repetition() != 0);
    for (int depth = 0; depth + 1 < depths.length; depth++) {
      Raw.putInt(
          depths[depth].starts.address() + 4L * depths[depth].count, depths[depth + 1].count);
    }
    if (sparse) {
      spread();
    }
  }

  /** Takes the entries that are at hand, short of any that would start a row too many. */
  private void take(int mostRows) {
    int entries = cursor.lookAhead();
    entries = fitting(hasStrings ? fittingStrings(entries) : entries, mostRows - depths[0].count);
    for (int depth = 0; depth + 1 < depths.length; depth++) {
      takeLists(depth, entries);
    }
    int taken = takeSlots(entries);
    long out =
        values.grow((last.count + 1L) * width, (long) valued * width) + (long) valued * width;
    Raw.copy(cursor.values(), out, (long) taken * width);
    valued += taken;
    bytes += entries + (long) taken * width + (hasStrings ? keepStrings(out, taken) : 0);
    cursor.advance(entries, taken);
  }

  private int fitting(int entries, int moreRows) {
    if (entries <= moreRows) {
      return entries;
    }
    long repetitions = cursor.repetitions();
    int at = 0;
    for (int left = moreRows;
        at < entries && (left -= (Raw.getInt(repetitions + 4L * at) - 1) >>> 31) >= 0; ) {
      at++;
    }
    return at;
  }

  /** Returns how many entries are sure to have no more bytes than a batch may, and one at least. */
  private int fittingStrings(int entries) {
    int decoded = Math.min(entries, cursor.decodedValues());
    long room = context.stringBytesEach;
    for (int at = 0; at < decoded; at++) {
      room -= Views.length(cursor.values() + (long) at * Views.BYTES);
      if (room < 0) {
        return Math.max(1, at);
      }
    }
    return entries;
  }

  private long keepStrings(long views, int taken) {
    long outside = Views.outsideBytes(views, Views.BYTES, taken);
    if (outside > 0 && !cursor.keepsStrings()) {
      Views.moveAll(views, Views.BYTES, taken, strings.allocate(outside));
    }
    return outside;
  }

  /**
   * Lengths cannot be predicted, so every entry writes the next slot, and only some move past it.
   */
  private void takeLists(int depth, int entries) {
    Depth own = depths[depth];
    long starts = own.starts.grow(4L * (own.count + entries + 1), 4L * own.count);
    long levels = own.levels.grow(own.count + entries + 1L, own.count);
    long repetitions = cursor.repetitions();
    long definitions = cursor.definitions();
    int slotLevel = own.present;
    int memberLevel = depths[depth + 1].present;
    int deepest = depth + 2 == depths.length ? Short.MAX_VALUE : depth + 1;
    int slots = own.count;
    int members = depths[depth + 1].count;
    for (int at = 0; at < entries; at++) {
      int repetition = Raw.getInt(repetitions + 4L * at) & Short.MAX_VALUE;
      int level = Raw.getInt(definitions + 4L * at);
      Raw.putInt(starts + 4L * slots, members);
      Raw.putByte(levels + slots, (byte) level);
      slots += ~((depth - repetition) | (level - slotLevel)) >>> 31;
      members += ~((deepest - repetition) | (level - memberLevel)) >>> 31;
    }
    own.count = slots;
  }

  /** Counts the last slots among some entries, and returns how many have values. */
  private int takeSlots(int entries) {
    long definitions = cursor.definitions();
    int slotLevel = last.present;
    int most = valueLevel;
    int slots = entries;
    int taken = entries;
    for (int at = cursor.isDense() ? entries : 0; at < entries; at++) {
      int level = Raw.getInt(definitions + 4L * at);
      slots -= (level - slotLevel) >>> 31;
      taken -= (level - most) >>> 31;
    }
    if (sparse || taken < slots) {
      long levels = last.levels.grow(last.count + entries + 1L, sparse ? last.count : 0);
      if (!sparse) {
        Raw.fill(levels, last.count, (byte) most);
      }
      sparse = true;
      for (int at = 0, slot = last.count; at < entries; at++) {
        int level = Raw.getInt(definitions + 4L * at);
        Raw.putByte(levels + slot, (byte) level);
        slot += ~(level - slotLevel) >>> 31;
      }
    }
    last.count += slots;
    return taken;
  }

  /** Moves each value to its slot, from the end so that none is overwritten. */
  private void spread() {
    long base = values.address();
    int word = Math.min(width, Long.BYTES);
    for (int to = last.count - 1, from = valued - 1; to > from; to--) {
      boolean isNull = Raw.getByte(last.levels.address() + to) != (byte) valueLevel;
      for (int part = 0; part < width; part += word) {
        Raw.put(
            base + (long) to * width + part,
            word,
            isNull ? 0 : Raw.get(base + (long) from * width + part, word));
      }
      from -= isNull ? 0 : 1;
    }
  }

  /** Makes the rows that are shown some of those that it offered. */
  void show(long row, int count) {
    depths[0].from = (int) (row - firstRow);
    depths[0].to = depths[0].from + count;
    for (int depth = 1; depth < depths.length; depth++) {
      depths[depth].from = depths[depth - 1].start(depths[depth - 1].from);
      depths[depth].to = depths[depth - 1].start(depths[depth - 1].to);
    }
  }

  int size(int depth) {
    return depths[depth].to - depths[depth].from;
  }

  /** Returns flags for the shown slots whose level is below one, or 0 if there are none. */
  long nulls(int depth, int defined, Buffer room) {
    Depth own = depths[depth];
    if (defined <= own.present || (depth + 1 == depths.length && !sparse)) {
      return 0;
    }
    int count = size(depth);
    long flags = room.ensure(count);
    long levels = own.levels.address() + own.from;
    int any = 0;
    for (int at = 0; at < count; at++) {
      int isNull = ((Raw.getByte(levels + at) & 0xFF) - defined) >>> 31;
      Raw.putByte(flags + at, (byte) isNull);
      any |= isNull;
    }
    return any == 0 ? 0 : flags;
  }

  /** Returns the spans of the shown lists of a depth, among the shown slots of the next. */
  long spans(int depth, Buffer room) {
    Depth own = depths[depth];
    int count = size(depth);
    long spans = room.ensure((long) count * Spans.BYTES);
    long starts = own.starts.address() + 4L * own.from;
    int base = depths[depth + 1].from;
    for (int at = 0; at < count; at++) {
      int start = Raw.getInt(starts + 4L * at);
      Spans.put(spans, at, Spans.of(start - base, Raw.getInt(starts + 4L * at + 4) - start));
    }
    return spans;
  }

  /** Returns the address of the shown values. */
  long values() {
    return values.address() + (long) last.from * width;
  }

  @Override
  public void close() {
    cursor.close();
  }
}
