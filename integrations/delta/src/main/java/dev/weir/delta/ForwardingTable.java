package dev.weir.delta;

import dev.weir.formats.FileTable;
import dev.weir.tables.ColumnStatistics;
import dev.weir.tables.Table;
import dev.weir.types.StructType;
import java.util.List;

/** A table that is described by the files under it, and shows nobody else that it has those. */
interface ForwardingTable extends Table {
  FileTable files();

  @Override
  default String name() {
    return files().name();
  }

  @Override
  default StructType schema() {
    return files().schema();
  }

  @Override
  default long estimatedRows() {
    return files().estimatedRows();
  }

  @Override
  default Extent extent() {
    return files().extent();
  }

  @Override
  default ColumnStatistics statistics(int column) {
    return files().statistics(column);
  }

  @Override
  default long readerBytes(List<Integer> columns) {
    return files().readerBytes(columns);
  }
}
