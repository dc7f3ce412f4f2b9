package dev.weir.expressions.table;

import dev.weir.expressions.Expression;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.BatchReader;
import dev.weir.vectors.BatchSource;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Values;
import dev.weir.vectors.Vector;
import dev.weir.vectors.VectorBatch;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Rows of Java values, as VALUES and a caller's lists give them. They stay on the heap. */
public final class LiteralTable implements Table {
  private static final int PIECE_ROWS = 16_384;

  private final String name;
  private final StructType schema;
  private final List<@Nullable Object[]> rows;

  /** Takes rows that nothing will change, whose values {@link JavaValues} made for the schema. */
  public LiteralTable(String name, StructType schema, List<@Nullable Object[]> rows) {
    this.name = name;
    this.schema = schema;
    this.rows = rows;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public StructType schema() {
    return schema;
  }

  @Override
  public long estimatedRows() {
    return rows.size();
  }

  @Override
  public BatchSource scan(List<Integer> columns, List<Expression> filters) {
    AtomicLong pieces = new AtomicLong();
    return new BatchSource() {
      @Override
      public int maxReaders() {
        return Math.max(1, Math.ceilDiv(rows.size(), PIECE_ROWS));
      }

      @Override
      public BatchReader open(Workspace workspace) {
        return new Reader(columns, pieces, workspace);
      }
    };
  }

  private final class Reader implements BatchReader {
    private final int[] columns;
    private final AtomicLong pieces;
    private final Workspace workspace;
    private final VectorBatch batch;
    private long piece;
    private int next;
    private int end;

    Reader(List<Integer> columns, AtomicLong pieces, Workspace workspace) {
      this.columns = columns.stream().mapToInt(Integer::intValue).toArray();
      this.pieces = pieces;
      this.workspace = workspace;
      batch =
          new VectorBatch(new StructType(columns.stream().map(schema::field).toList()), workspace);
    }

    @Override
    public boolean next() {
      if (next == end) {
        piece = pieces.getAndIncrement();
        if (piece * PIECE_ROWS >= rows.size()) {
          return false;
        }
        next = (int) (piece * PIECE_ROWS);
        end = (int) Math.min(rows.size(), (long) next + PIECE_ROWS);
      }
      int most = Math.min(workspace.batchRows(), end - next);
      for (int column = 0; column < columns.length; column++) {
        batch.column(column).start(most);
      }
      int count = 0;
      for (long bytes = 0; count < most && bytes < Workspace.BATCH_STRING_BYTES; count++) {
        bytes += write(rows.get(next++), count);
      }
      for (int column = 0; column < columns.length; column++) {
        batch.column(column).truncate(count);
      }
      batch.resize(count);
      return true;
    }

    /** Returns the bytes of the row's long strings. */
    private long write(@Nullable Object[] values, int row) {
      long bytes = 0;
      for (int column = 0; column < columns.length; column++) {
        Vector vector = batch.column(column);
        Values.set(vector, row, values[columns[column]]);
        if (Storage.of(vector.type()) == Storage.VIEW) {
          int outside = Views.outsideBytes(vector.values() + (long) row * Views.BYTES);
          workspace.checkValueSize(outside);
          bytes += outside;
        }
      }
      return bytes;
    }

    @Override
    public Batch batch() {
      return batch;
    }

    @Override
    public long piece() {
      return piece;
    }
  }
}
