package dev.weir.runtime;

import dev.weir.expressions.table.Table;

/** A query's rows, kept in an engine or on its cluster. */
public interface KeptTable extends Table, AutoCloseable {
  /** Frees the rows, once the queries that are reading them have ended. */
  @Override
  void close();
}
