package dev.weir.tables;

/**
 * What UPDATE, DELETE or MERGE does with one row of its query. That query gives what identifies the
 * target's row, then the action's ordinal as an int, and then any new values for all its columns.
 */
public enum RowAction {
  /** The source matched the row, and no clause applied. */
  KEEP,
  DELETE,
  UPDATE,
  INSERT;

  /** The name of the column that identifies a row of a table in memory. */
  public static final String ROW_ID = "the row's id";
}
