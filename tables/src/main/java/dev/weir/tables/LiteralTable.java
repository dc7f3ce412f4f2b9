package dev.weir.tables;

import dev.weir.expressions.Expression;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.heap.HeapBatch;
import dev.weir.vectors.stream.BatchReader;
import dev.weir.vectors.stream.BatchSource;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Rows that VALUES or a caller's lists gave. They stay on the heap. */
public final class LiteralTable implements Table {
  private static final int MORSEL_ROWS = 16_384;

  private final String name;
  private final HeapBatch rows;
  private boolean reply;

  /** Takes rows that nothing will change. */
  public LiteralTable(String name, HeapBatch rows) {
    this.name = name;
    this.rows = rows;
  }

  /** Copies rows whose values {@link JavaValues} made for the schema. */
  public LiteralTable(String name, StructType schema, List<@Nullable Object[]> values) {
    this(name, new HeapBatch(schema));
    rows.reserve(values.size());
    for (@Nullable Object[] row : values) {
      for (int column = 0; column < schema.size(); column++) {
        rows.column(column).set(rows.size(), row[column]);
      }
      rows.adopt(1);
    }
  }

  public HeapBatch rows() {
    return rows;
  }

  public @Nullable Object value(int row, int column) {
    return rows.column(column).get(row);
  }

  /** Returns the rows with which a command answers, such as the text of a plan. */
  public static LiteralTable reply(StructType schema, List<@Nullable Object[]> rows) {
    LiteralTable table = new LiteralTable("result", schema, rows);
    table.reply = true;
    return table;
  }

  public boolean isReply() {
    return reply;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public StructType schema() {
    return rows.schema();
  }

  @Override
  public long estimatedRows() {
    return rows.size();
  }

  @Override
  public BatchSource scan(List<Integer> columns, List<Expression> filters) {
    AtomicLong next = new AtomicLong();
    return new BatchSource() {
      @Override
      public int maxReaders() {
        return (int) Math.max(1, morsels());
      }

      @Override
      public long morsels() {
        return Math.ceilDiv(rows.size(), MORSEL_ROWS);
      }

      @Override
      public BatchReader open(Workspace workspace) {
        HeapBatch.Reader reader =
            new HeapBatch.Reader(
                schema(), columns.stream().mapToInt(Integer::intValue).toArray(), workspace);
        return new BatchReader() {
          private long morsel;

          @Override
          public boolean next() {
            while (!reader.next()) {
              morsel = next.getAndIncrement();
              if (morsel >= morsels()) {
                return false;
              }
              reader.start(
                  rows,
                  (int) (morsel * MORSEL_ROWS),
                  (int) Math.min(rows.size(), (morsel + 1) * MORSEL_ROWS));
            }
            return true;
          }

          @Override
          public Batch batch() {
            return reader;
          }

          @Override
          public long morsel() {
            return morsel;
          }
        };
      }
    };
  }
}
