package dev.weir.vectors.nested;

import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Buffer;
import dev.weir.memory.ByteHeap;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Flags;
import dev.weir.vectors.Spans;
import dev.weir.vectors.Storage;
import dev.weir.vectors.ValueMover;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.compose.VectorList;

/**
 * A vector of any type that grows at its end, for one thread. The members of a nested value are
 * added to its {@link #member} builders first, and then the value itself. Its growth counts against
 * the ration of strings.
 */
public final class VectorBuilder {
  /** Room beyond this is given back when it is cleared. */
  private static final long KEPT_BYTES = 256 * Sizes.KIB;

  /** Past this many values, a call to the JVM's copy routine beats moving each. */
  private static final int FEW = 16;

  private final Workspace workspace;
  private final boolean isList;
  private final boolean isStruct;
  private final boolean hasStrings;
  private final int width;
  private final Buffer values;
  private final Buffer nulls;
  private final ByteHeap heap;
  private final VectorBuilder[] members;
  private final VectorList columns;
  private final Vector built;
  private int size;
  private int capacity;
  private boolean hasNulls;

  /** Where the members of the next list start. */
  private int listed;

  public VectorBuilder(DataType type, Workspace workspace) {
    this.workspace = workspace;
    isStruct = type instanceof StructType;
    isList = type.kind().isNested() && !isStruct;
    hasStrings = Storage.of(type) == Storage.VIEW && !type.kind().isNested();
    width = isStruct ? 0 : isList ? Spans.BYTES : Storage.of(type).width();
    values = workspace.buffer();
    nulls = workspace.buffer();
    heap = new ByteHeap(workspace.reservation());
    members =
        type.memberTypes().stream()
            .map(member -> new VectorBuilder(member, workspace))
            .toArray(VectorBuilder[]::new);
    columns = new VectorList(members.length);
    built = new Vector(type, workspace);
  }

  public DataType type() {
    return built.type();
  }

  public int size() {
    return size;
  }

  public VectorBuilder member(int position) {
    return members[position];
  }

  /** Returns where to keep long strings that would not otherwise last. */
  public ByteHeap heap() {
    return heap;
  }

  /** Returns the address of a value that is not nested, until more are added. */
  public long value(int row) {
    return values.address() + (long) row * width;
  }

  public void clear() {
    size = 0;
    listed = 0;
    hasNulls = false;
    heap.reset();
    if (capacity * (1L + width) > KEPT_BYTES) {
      values.close();
      nulls.close();
      capacity = 0;
    }
    for (VectorBuilder member : members) {
      member.clear();
    }
  }

  /** Keeps the first rows, and forgets the rest along with any members that no row has yet. */
  public void truncate(int rows) {
    if (hasNulls) {
      Raw.zero(nulls.address() + rows, size - rows);
    }
    size = rows;
    long last = isList && rows > 0 ? Raw.getLong(value(rows - 1)) : 0;
    listed = Spans.start(last) + Spans.length(last);
    for (VectorBuilder member : members) {
      member.truncate(isList ? listed : rows);
    }
  }

  private void grow(int more) {
    long rows = Math.max(Math.max(64, (long) size + more), capacity + capacity / 2L);
    if (rows > Integer.MAX_VALUE) {
      throw new WeirException(
          ErrorCode.LIMIT_EXCEEDED, "The arrays of one batch have over 2 billion elements.");
    }
    workspace.reservation().spend((rows - capacity) * width);
    values.grow(rows * width, (long) size * width);
    if (hasNulls) {
      Raw.zero(nulls.grow(rows, size) + size, rows - size);
    }
    capacity = (int) rows;
  }

  /** Adds rows that are not null, and returns the address at which to write their values. */
  public long add(int count) {
    if (count > capacity - size) {
      grow(count);
    }
    size += count;
    return value(size - count);
  }

  private long flags() {
    if (!hasNulls) {
      Raw.zero(nulls.ensure(capacity), capacity);
      hasNulls = true;
    }
    return nulls.address();
  }

  public void addNull() {
    if (isStruct) {
      for (VectorBuilder member : members) {
        member.addNull();
      }
      add(1);
    } else if (isList) {
      endList();
    } else {
      long value = add(1);
      Raw.put(value, Math.min(width, Long.BYTES), 0);
      if (width > Long.BYTES) {
        Raw.putLong(value + Long.BYTES, 0);
      }
    }
    Raw.putByte(flags() + size - 1, (byte) 1);
  }

  /** Adds the array or map of the members that have been added since the last one. */
  public void endList() {
    Raw.putLong(add(1), Spans.of(listed, members[0].size - listed));
    listed = members[0].size;
  }

  /** Adds copies of some rows of a vector, which share nothing with it. */
  public void add(Vector from, int first, int count) {
    if (count == 0) {
      return;
    }
    long to = add(count);
    if (isList) {
      addLists(from, first, count, to);
    } else if (isStruct) {
      addMembers(from.members(), first, count);
    } else {
      copy(from.values() + (long) first * width, to, width, count);
      long outside = hasStrings ? Views.outsideBytes(to, Views.BYTES, count) : 0;
      if (outside > 0) {
        Views.moveAll(to, Views.BYTES, count, heap.allocate(outside));
      }
    }
    if (from.nulls() != 0) {
      copy(from.nulls() + first, flags() + size - count, 1, count);
    }
  }

  private static void copy(long from, long to, int width, int count) {
    if (count > FEW) {
      Raw.copy(from, to, (long) count * width);
    } else {
      ValueMover.of(width).copy(from, width, to, width, count);
    }
  }

  /** Adds some rows of a batch to the members, column by column. */
  public void addMembers(Batch from, int first, int count) {
    for (int at = 0; at < members.length && count > 0; at++) {
      members[at].add(from.column(at), first, count);
    }
  }

  /** Members that lie side by side are copied together. */
  private void addLists(Vector from, int first, int count, long to) {
    long spans = from.spans();
    int runStart = 0;
    int runEnd = 0;
    for (int row = 0; row < count; row++) {
      long span = Spans.get(spans, first + row);
      int length = Spans.length(span);
      if (length > 0 && Spans.start(span) != runEnd) {
        addMembers(from.members(), runStart, runEnd - runStart);
        runStart = Spans.start(span);
        runEnd = runStart;
      }
      runEnd += length;
      Spans.put(to, row, Spans.of(listed, length));
      listed += length;
    }
    addMembers(from.members(), runStart, runEnd - runStart);
  }

  /** Returns the members that have been added, which are valid until it next changes. */
  public Batch members() {
    for (int at = 0; at < members.length; at++) {
      columns.set(at, members[at].finish());
    }
    return columns;
  }

  /** Returns the rows that have been added, which are valid until it next changes. */
  public Vector finish() {
    return finish(built);
  }

  /** Shows them in a vector of the same type. */
  public Vector finish(Vector into) {
    long flags = hasNulls && Flags.any(nulls.address(), size) ? nulls.address() : 0;
    if (capacity == 0) {
      values.ensure(0);
    }
    if (isList) {
      into.wrapLists(size, values.address(), flags, members());
    } else if (isStruct) {
      columns.resize(size);
      into.wrapStructs(members(), flags);
    } else {
      into.wrap(size, values.address(), flags);
    }
    return into;
  }

  /** Clears it, and frees its memory. */
  public void release() {
    clear();
    values.close();
    nulls.close();
    heap.close();
    capacity = 0;
    for (VectorBuilder member : members) {
      member.release();
    }
  }
}
