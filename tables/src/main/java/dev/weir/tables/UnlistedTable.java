package dev.weir.tables;

import dev.weir.expressions.Expression;
import dev.weir.vectors.stream.BatchSource;
import java.nio.file.Path;
import java.util.List;

/**
 * A table whose files are costly to find, and are found only once a plan's filters are known. The
 * optimiser scans what {@link #listed} gives, and never this.
 */
public interface UnlistedTable extends Table {
  /**
   * Finds the files now, or those that some conditions over its columns leave.
   *
   * @return their own columns, which the caller matches to this table's by name and casts
   */
  Table listed(List<Expression> filters);

  /**
   * Returns the files that a write to some path can be sure that its query has seen, and has later
   * plans read those.
   *
   * @param cached whether the query may take rows from an earlier listing
   */
  Table seenBy(Path written, boolean cached);

  @Override
  default long estimatedRows() {
    return listed(List.of()).estimatedRows();
  }

  @Override
  default BatchSource scan(List<Integer> columns, List<Expression> filters) {
    throw new IllegalStateException(name() + " has not been listed.");
  }
}
