package dev.weir.tables;

/**
 * What UPDATE, DELETE or MERGE does with one row of its query. That query gives what identifies the
 * target's row, then the action's code, and then any new values for all its columns.
 */
public enum RowAction {
  /** The source matched the row, and no clause applied. */
  KEEP(0),
  DELETE(1),
  UPDATE(2),
  INSERT(3);

  public final int code;

  RowAction(int code) {
    this.code = code;
  }

  /** The name of the column that identifies a row of a table. */
  public static final String ROW_ID = "the row's id";
}
