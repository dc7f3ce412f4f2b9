package dev.weir.runtime;

import dev.weir.expressions.Expression;
import dev.weir.expressions.table.ColumnStatistics;
import dev.weir.expressions.table.Layout;
import dev.weir.expressions.table.Table;
import dev.weir.types.StructType;
import dev.weir.vectors.BatchSource;
import dev.weir.vectors.PartSource;
import java.util.List;

/**
 * A query's rows, kept as a table. Closing it frees them once the queries that use it have ended.
 */
public final class CachedTable implements Table, AutoCloseable {
  private final String name;
  private final KeptRows rows;
  private final QueryProfile profile;
  private final StructType schema;
  private final Layout layout;
  private final List<ColumnStatistics> statistics;
  private int queries;
  private boolean closed;

  CachedTable(
      String name,
      KeptRows rows,
      Layout layout,
      List<ColumnStatistics> statistics,
      QueryProfile profile) {
    this.layout = layout;
    this.statistics = statistics;
    this.name = name;
    this.rows = rows;
    this.profile = profile;
    schema = rows.store().exactSchema();
  }

  /** Returns what happened when the table was filled. */
  public QueryProfile profile() {
    return profile;
  }

  @Override
  public String name() {
    return "cached " + name;
  }

  /** Returns the query's columns, with only those that do hold a null marked as nullable. */
  @Override
  public StructType schema() {
    return schema;
  }

  @Override
  public long estimatedRows() {
    return rows.store().rows();
  }

  @Override
  public ColumnStatistics statistics(int column) {
    return statistics.get(column);
  }

  @Override
  public long readerBytes(List<Integer> columns) {
    return rows.store().pageBytes();
  }

  @Override
  public BatchSource scan(List<Integer> columns, List<Expression> filters) {
    int[] wanted = columns.stream().mapToInt(Integer::intValue).toArray();
    return rows.store().scan(wanted, 0, Long.MAX_VALUE);
  }

  @Override
  public Layout layout() {
    return layout;
  }

  @Override
  public PartSource scanPartitions(List<Integer> columns, List<Expression> filters) {
    return rows.store()
        .scanPartitions(columns.stream().mapToInt(Integer::intValue).toArray(), () -> {});
  }

  /** Keeps the rows until {@link #release}, or fails with {@code CLOSED} if they are gone. */
  synchronized CachedTable retain() {
    rows.requireOpen();
    queries++;
    return this;
  }

  synchronized void release() {
    if (--queries == 0 && closed) {
      rows.close();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (queries == 0) {
      rows.close();
    }
  }
}
