package dev.weir.vectors;

import static java.util.Objects.requireNonNull;

import dev.weir.memory.Buffer;
import dev.weir.memory.ByteHeap;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One column of a batch, for one thread. A producer refills the same vector for each batch,
 * starting with {@link #start}, {@link #startConstant}, {@link #startDictionary}, {@link #wrap} or
 * {@link #gather}; readers never write to it.
 *
 * <p>Whatever the {@link Encoding}, {@link #values} and {@link #nulls} give the flat form, made on
 * first use. A reader looks at the encoding only to save work.
 *
 * <p>A vector of a nested type has two forms, each made from the other when first asked for. As
 * columns it is {@link #members}, and for arrays and maps {@link #spans}: this is what expressions
 * and files use. {@link #values} gives views of the row form that {@link Member} describes, which
 * is what operators that hold rows use.
 *
 * <p><b>The value under a null is all zero bytes.</b> Keys compare, sums add and views are followed
 * without looking at nulls, so every producer must keep to this. Both arrays may be read up to the
 * next multiple of 8 bytes.
 */
public final class Vector {
  /** How the rows are held. */
  public enum Encoding {
    /** A value for each row. */
    FLAT,
    /** One value, or null, for all rows. */
    CONSTANT,
    /** A 32-bit code for each row, into a flat vector. A null is an entry of that vector. */
    DICTIONARY
  }

  private static final AtomicLong DICTIONARY_IDS = new AtomicLong();

  private final DataType type;
  private final int width;
  private final ValueMover mover;
  private final Buffer valueBuffer;
  private final Buffer nullBuffer;
  private final Buffer codeBuffer;
  private final ByteHeap heap;
  private final @Nullable NestedForms forms;

  private Encoding encoding = Encoding.FLAT;
  private int size;
  private boolean flat = true;
  private long values;
  private long nulls;
  private boolean constantNull;
  private @Nullable Vector dictionary;
  private long dictionaryId;

  public Vector(DataType type, Workspace workspace) {
    this.type = type;
    width = Storage.of(type).width();
    mover = ValueMover.of(width);
    valueBuffer = workspace.buffer();
    nullBuffer = workspace.buffer();
    codeBuffer = workspace.buffer();
    heap = new ByteHeap(workspace.reservation());
    forms = type.kind().isNested() ? new NestedForms(this, workspace) : null;
  }

  /** Returns an id that no other dictionary's contents have had. */
  public static long newDictionaryId() {
    return DICTIONARY_IDS.incrementAndGet();
  }

  public DataType type() {
    return type;
  }

  /** Returns the bytes of one value. */
  public int width() {
    return width;
  }

  public int size() {
    return size;
  }

  public Encoding encoding() {
    return encoding;
  }

  /** Returns the address of one value for each row. */
  public long values() {
    if (!flat) {
      flatten();
    }
    return values;
  }

  /** Returns the address of one byte for each row, 1 for null and else 0; or 0 if none is null. */
  public long nulls() {
    if (!flat) {
      findNulls();
    }
    return nulls;
  }

  public boolean isNull(int row) {
    return nulls() != 0 && Raw.getByte(nulls + row) != 0;
  }

  /** Returns a cursor at the start of a row of a nested type, good until the next call. */
  public NestedCursor open(int row) {
    return requireNonNull(forms).cursor().open(values() + (long) row * width);
  }

  /**
   * Returns a struct's fields, row for row, each of which is null where the struct is. Or returns
   * the elements of arrays, or the keys and values of maps, of which there may be any number.
   */
  public Batch members() {
    return members(true);
  }

  Batch members(boolean fewerHelps) {
    return requireNonNull(forms).members(fewerHelps);
  }

  /** Returns the address of the {@link Spans} of arrays or maps, among their {@link #members}. */
  public long spans() {
    return requireNonNull(forms).spans();
  }

  /** Returns whether nested values are at hand as columns. */
  public boolean hasColumns() {
    return requireNonNull(forms).hasColumns();
  }

  /** Returns whether nested values are at hand in row form. */
  public boolean prefersRows() {
    return flat || encoding != Encoding.FLAT || requireNonNull(forms).sourceHasRows();
  }

  /** Returns the address of a constant's value. */
  public long constantValue() {
    return values;
  }

  public boolean isConstantNull() {
    return encoding == Encoding.CONSTANT && constantNull;
  }

  public Vector dictionary() {
    return requireNonNull(dictionary);
  }

  /** Returns a number that stays the same for as long as the dictionary's entries do. */
  public long dictionaryId() {
    return dictionaryId;
  }

  /** Returns the address of a dictionary vector's codes. */
  public long codes() {
    return codeBuffer.address();
  }

  /** Starts a flat vector with no nulls, and returns the address at which to write its values. */
  public long start(int rows) {
    begin(Encoding.FLAT, rows);
    values = valueBuffer.ensure((long) rows * width);
    return values;
  }

  /** Returns the null flags of a vector being written, all clear the first time after a start. */
  public long startNulls() {
    if (nulls == 0) {
      nulls = nullBuffer.ensure(size);
      Raw.zero(nulls, size);
    }
    return nulls;
  }

  /** Makes a row of a vector being written null, and clears its value. */
  public void setNull(int row) {
    Raw.putByte(startNulls() + row, (byte) 1);
    clearValue(row);
  }

  /** Clears the value under each null, for a producer that wrote the flags itself. */
  public void clearNullValues() {
    for (int row = 0; nulls != 0 && row < size; row++) {
      if (Raw.getByte(nulls + row) != 0) {
        clearValue(row);
      }
    }
  }

  private void clearValue(int row) {
    long value = values + (long) row * width;
    Raw.put(value, Math.min(width, 8), 0);
    if (width == 16) {
      Raw.putLong(value + 8, 0);
    }
  }

  /** Forgets the null flags if none is set, which spares every reader a pass. */
  public void dropClearNulls() {
    if (nulls != 0 && !Flags.any(nulls, size)) {
      nulls = 0;
    }
  }

  /** Shortens a vector that was started with more rows than came. */
  public void truncate(int rows) {
    size = rows;
  }

  /** Returns where to keep the long strings of a vector being written. Each start empties it. */
  public ByteHeap heap() {
    return heap;
  }

  /** Starts a constant, and returns the address at which to write its value. */
  public long startConstant(int rows) {
    begin(Encoding.CONSTANT, rows);
    constantNull = false;
    values = valueBuffer.ensure(width);
    return values;
  }

  public void setConstantNull(int rows) {
    Raw.zero(startConstant(rows), width);
    constantNull = true;
  }

  /**
   * Gives a constant another length, keeping its value, and its flat form if that is long enough.
   */
  public void resizeConstant(int rows) {
    if (forms != null && rows != size) {
      forms.resize();
    }
    flat &= rows <= size;
    size = rows;
  }

  /** Starts a dictionary vector, and returns the address at which to write its codes. */
  public long startDictionary(int rows, Vector entries, long id) {
    begin(Encoding.DICTIONARY, rows);
    dictionary = entries;
    dictionaryId = id;
    return codeBuffer.ensure(4L * rows);
  }

  /** Shows arrays or maps whose parts belong to someone else. {@code nulls} may be 0. */
  public void wrapLists(int rows, long spans, long nulls, Batch members) {
    beginNested(rows).show(members, spans, null);
    this.nulls = nulls;
  }

  /**
   * Shows structs whose fields belong to someone else, and are null wherever {@code nulls} says.
   */
  public void wrapStructs(Batch fields, long nulls) {
    wrapLists(fields.size(), 0, nulls, fields);
  }

  /** Shows structs whose null flags are found only if they are asked for. */
  public void wrapStructs(Batch fields, LongSupplier nulls) {
    beginNested(fields.size()).show(fields, 0, nulls);
  }

  private NestedForms beginNested(int rows) {
    begin(Encoding.FLAT, rows);
    flat = false;
    return requireNonNull(forms);
  }

  /** Shows flat arrays that belong to someone else, without copying. {@code nulls} may be 0. */
  public void wrap(int rows, long values, long nulls) {
    begin(Encoding.FLAT, rows);
    this.values = values;
    this.nulls = nulls;
  }

  /**
   * Takes the selected rows of another vector, in its encoding. Long strings and nested values are
   * not copied.
   */
  public void gather(Vector source, Selection selection) {
    int rows = selection.size();
    if (forms != null && source.encoding == Encoding.FLAT) {
      beginNested(rows).link(source, selection, false);
      return;
    }
    switch (source.encoding) {
      case CONSTANT -> {
        mover.copy(source.values, 0, startConstant(rows), 0, 1);
        constantNull = source.constantNull;
      }
      case DICTIONARY -> {
        long codes = startDictionary(rows, source.dictionary(), source.dictionaryId);
        ValueMover.of(4).gather(source.codes(), 4, selection.address(), rows, codes);
      }
      case FLAT -> {
        begin(Encoding.FLAT, rows);
        gatherFlat(source, selection.address());
      }
    }
  }

  /** Is like {@link #gather} from a vector that has rows, but a row of -1 gives a null. */
  void gatherOrNull(Vector source, Selection selection) {
    int rows = selection.size();
    if (forms != null) {
      beginNested(rows).link(source, selection, true);
      return;
    }
    begin(Encoding.FLAT, rows);
    long indexes = codeBuffer.ensure(4L * rows);
    for (int row = 0; row < rows; row++) {
      Raw.putInt(indexes + 4L * row, Math.max(0, selection.get(row)));
    }
    gatherFlat(source, indexes);
    for (int row = 0; row < rows; row++) {
      if (selection.get(row) < 0) {
        setNull(row);
      }
    }
  }

  private void gatherFlat(Vector source, long indexes) {
    values = valueBuffer.ensure((long) size * width);
    mover.gather(source.values(), width, indexes, size, values);
    if (source.nulls() != 0) {
      nulls = nullBuffer.ensure(size);
      ValueMover.of(1).gather(source.nulls, 1, indexes, size, nulls);
      dropClearNulls();
    }
  }

  private void begin(Encoding next, int rows) {
    encoding = next;
    flat = next == Encoding.FLAT;
    size = rows;
    nulls = 0;
    if (forms != null) {
      forms.clear();
    }
    heap.reset();
  }

  private void findNulls() {
    if (encoding == Encoding.FLAT) {
      nulls = requireNonNull(forms).nulls(nulls);
    } else {
      flatten();
    }
  }

  private void flatten() {
    if (encoding == Encoding.FLAT) {
      findNulls();
      values = valueBuffer.ensure((long) size * width);
      requireNonNull(forms).join(values);
    } else if (encoding == Encoding.DICTIONARY) {
      gatherFlat(dictionary(), codes());
    } else {
      values = valueBuffer.grow((long) size * width, width);
      mover.copy(values, 0, values, width, size);
      if (constantNull) {
        nulls = nullBuffer.ensure(size);
        Raw.fill(nulls, size, (byte) 1);
      }
    }
    flat = true;
  }

  /** Frees the vector's memory before its driver ends. It can be started again. */
  public void release() {
    wrap(0, 0, 0);
    valueBuffer.close();
    nullBuffer.close();
    codeBuffer.close();
    heap.close();
  }
}
