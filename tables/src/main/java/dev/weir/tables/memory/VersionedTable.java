package dev.weir.tables.memory;

import dev.weir.expressions.Expression;
import dev.weir.tables.Table;
import dev.weir.vectors.stream.BatchSource;
import java.util.List;

/** A table in an engine's memory, which may change or be freed. A query reads one version of it. */
public interface VersionedTable extends Table {
  /**
   * Returns the present rows, and keeps them until they are released; or fails with {@code CLOSED}.
   */
  TableVersion retain();

  /** Returns an object that is the same for all that show the same rows. */
  default Object identity() {
    return this;
  }

  @Override
  default BatchSource scan(List<Integer> columns, List<Expression> filters) {
    throw new IllegalStateException("Only a retained version of " + name() + " can be scanned.");
  }
}
