package dev.weir.vectors.heap;

import static java.util.Objects.requireNonNull;

import dev.weir.types.DataType;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.LazyBatch;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Any number of rows in {@link HeapColumn}s, for one thread. */
public final class HeapBatch {
  private final StructType schema;
  private final HeapColumn[] columns;
  private int size;
  private int capacity;

  public HeapBatch(StructType schema) {
    this.schema = schema;
    columns =
        schema.fields().stream()
            .map(field -> new HeapColumn(field.dataType()))
            .toArray(HeapColumn[]::new);
  }

  public StructType schema() {
    return schema;
  }

  public int size() {
    return size;
  }

  public HeapColumn column(int column) {
    return columns[column];
  }

  /** Makes room to set this many rows after the last. */
  public void reserve(int more) {
    if (more > capacity - size) {
      int rows = Math.max(Math.addExact(size, more), Math.max(16, capacity + capacity / 2));
      for (HeapColumn column : columns) {
        column.reserve(rows);
      }
      capacity = rows;
    }
  }

  /** Counts rows that have been set in every column. */
  public void adopt(int rows) {
    size += rows;
  }

  /** Keeps only the first rows, and forgets what was set after them. */
  public void truncate(int rows) {
    size = rows;
    for (HeapColumn column : columns) {
      column.truncate(rows);
    }
  }

  /** Returns the bytes that the first rows' strings take. */
  public long stringBytes(int rows) {
    long bytes = 0;
    for (HeapColumn column : columns) {
      bytes += column.stringBytes(rows);
    }
    return bytes;
  }

  /** Adds a copy of a batch's rows. */
  public HeapBatch add(Batch batch) {
    reserve(batch.size());
    for (int column = 0; column < columns.length; column++) {
      columns[column].copy(size, batch.column(column));
    }
    size += batch.size();
    return this;
  }

  /** Adds a copy of some rows of a batch with the same types. */
  public HeapBatch add(HeapBatch other, int first, int count) {
    reserve(count);
    for (int column = 0; column < columns.length && count > 0; column++) {
      columns[column].copy(size, other.columns[column], first, count);
    }
    size += count;
    return this;
  }

  /** Returns about how much of the heap the rows take. */
  public long bytes() {
    return 8L * size * columns.length + stringBytes(size);
  }

  /** Shows a heap batch's rows as batches of vectors, each column copied when first asked for. */
  public static final class Reader extends LazyBatch {
    private final StructType schema;
    private final int[] columns;
    private final Workspace workspace;
    private final LongConsumer sizeCheck;
    private @Nullable HeapBatch source;
    private int first;
    private int end;

    /** Makes a reader of some columns of batches with a schema. */
    public Reader(StructType schema, int[] columns, Workspace workspace) {
      super(workspace);
      this.schema = schema;
      this.columns = columns.clone();
      this.workspace = workspace;
      sizeCheck = workspace::checkValueSize;
    }

    public Reader(StructType schema, Workspace workspace) {
      this(schema, IntStream.range(0, schema.size()).toArray(), workspace);
    }

    public void start(HeapBatch rows) {
      start(rows, 0, rows.size());
    }

    /** Begins the rows from one up to another. */
    public void start(HeapBatch rows, int from, int to) {
      source = rows;
      first = from;
      end = to;
      reset(0);
    }

    /** Moves to the next rows, or returns false at the end. */
    public boolean next() {
      first += size();
      int count = Math.min(workspace.batchRows(), end - first);
      while (count > 1 && stringBytes(count) > Workspace.BATCH_STRING_BYTES) {
        count /= 2;
      }
      reset(count);
      return count > 0;
    }

    private long stringBytes(int count) {
      return requireNonNull(source).stringBytes(first + count) - source.stringBytes(first);
    }

    public Batch batch() {
      return this;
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
      requireNonNull(source).columns[columns[column]].store(first, size(), into, sizeCheck);
    }
  }
}
