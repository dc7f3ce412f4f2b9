package dev.weir.tables;

import dev.weir.types.StructType;

/**
 * Stands, in the plan of a recursive query's step, for rows that the levels before have given.
 * Equal only to itself.
 */
public final class WorkTable implements Placeholder {
  /** Few enough that joins expect to build on it. They change their minds if it proves large. */
  private static final long GUESSED_ROWS = 1000;

  private final String name;
  private final StructType schema;

  public WorkTable(String name, StructType schema) {
    this.name = name;
    this.schema = schema;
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
    return GUESSED_ROWS;
  }
}
