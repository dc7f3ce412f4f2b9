package dev.weir.tables.memory;

import static java.util.Objects.requireNonNull;

import dev.weir.expressions.Expression;
import dev.weir.shuffle.batches.BatchStore;
import dev.weir.shuffle.batches.StoredRows;
import dev.weir.tables.ColumnStatistics;
import dev.weir.tables.Layout;
import dev.weir.tables.Table;
import dev.weir.types.StructType;
import dev.weir.vectors.stream.BatchSource;
import dev.weir.vectors.stream.PartSource;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The one version of some rows that never change. Thread-safe. */
public final class TableSnapshot implements TableVersion {
  private final Table table;
  private final StoredRows rows;
  private final @Nullable BatchStore partitioned;
  private final @Nullable Object index;
  private final Runnable free;

  /** Its table counts as a holder until it has another version. */
  private final AtomicInteger holders = new AtomicInteger(1);

  /**
   * Makes a version that has one holder.
   *
   * @param partitioned the rows' store, if the table's layout has partitions
   * @param index the hash table, if it stands for a join's build side
   */
  public TableSnapshot(
      Table table,
      StoredRows rows,
      @Nullable BatchStore partitioned,
      @Nullable Object index,
      Runnable free) {
    this.table = table;
    this.rows = rows;
    this.partitioned = partitioned;
    this.index = index;
    this.free = free;
  }

  @Override
  public boolean tryRetain() {
    for (int count = holders.get(); count > 0; count = holders.get()) {
      if (holders.compareAndSet(count, count + 1)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void release() {
    if (holders.decrementAndGet() == 0) {
      free.run();
    }
  }

  /** Returns the store of a cached table. */
  public BatchStore store() {
    return requireNonNull(partitioned);
  }

  public StoredRows rows() {
    return rows;
  }

  /** Returns the index, whose form only the operators know. */
  public <T> T index(Class<T> form) {
    return form.cast(requireNonNull(index));
  }

  @Override
  public String name() {
    return table.name();
  }

  @Override
  public StructType schema() {
    return table.schema();
  }

  @Override
  public long estimatedRows() {
    return rows.size();
  }

  @Override
  public long readerBytes(List<Integer> columns) {
    return table.readerBytes(columns);
  }

  @Override
  public ColumnStatistics statistics(int column) {
    return table.statistics(column);
  }

  @Override
  public Layout layout() {
    return table.layout();
  }

  private static int[] array(List<Integer> columns) {
    return columns.stream().mapToInt(Integer::intValue).toArray();
  }

  @Override
  public BatchSource scan(List<Integer> columns, List<Expression> filters) {
    return rows.scan(array(columns), new PageRanges(table.schema(), columns, filters));
  }

  @Override
  public PartSource scanPartitions(List<Integer> columns, List<Expression> filters) {
    return requireNonNull(partitioned).scanPartitions(array(columns), () -> {});
  }
}
