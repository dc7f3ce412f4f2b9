package dev.weir.errors;

/** Why something failed. The names are stable; the messages beside them are not. */
public enum ErrorCode {
  /** The SQL text does not parse. */
  SYNTAX_ERROR(Category.QUERY),
  /** No column has that name. */
  UNKNOWN_COLUMN(Category.QUERY),
  /** Several columns have that name. */
  AMBIGUOUS_COLUMN(Category.QUERY),
  /** No table, view or schema has that name. */
  UNKNOWN_TABLE(Category.QUERY),
  /** No function has that name. */
  UNKNOWN_FUNCTION(Category.QUERY),
  /** A value or column has the wrong type for its use. */
  TYPE_MISMATCH(Category.QUERY),
  /** The query breaks a rule of the language, such as a column that is not grouped. */
  INVALID_QUERY(Category.QUERY),
  /** An argument or option is out of range or unknown. */
  INVALID_ARGUMENT(Category.QUERY),
  /** A setting is unknown, malformed or cannot be changed here. */
  INVALID_SETTING(Category.QUERY),
  /** Weir does not have this feature. */
  UNSUPPORTED(Category.QUERY),
  /** A stated limit was passed. */
  LIMIT_EXCEEDED(Category.QUERY),
  /** The engine, table or result was closed. */
  CLOSED(Category.QUERY),
  /** A number does not fit its type. */
  ARITHMETIC_OVERFLOW(Category.DATA),
  /** A division or remainder by zero. */
  DIVIDE_BY_ZERO(Category.DATA),
  /** A value cannot be converted to the type asked for. */
  INVALID_CAST(Category.DATA),
  /**
   * A subquery that stands for one value gave several rows, or several of MERGE's source matched
   * one.
   */
  TOO_MANY_ROWS(Category.DATA),
  /** A table's primary key, or that of a join that was to be validated, came more than once. */
  DUPLICATE_KEY(Category.DATA),
  /** The caller's own Java code threw an exception, which is the cause. */
  FUNCTION_FAILED(Category.DATA),
  /** The query itself called {@code raise_error}, or an {@code assert_true} did not hold. */
  RAISED_ERROR(Category.DATA),
  /** A file is damaged, or holds a value that does not fit its column. */
  MALFORMED_FILE(Category.DATA),
  /** An input path does not exist. */
  FILE_NOT_FOUND(Category.ENVIRONMENT),
  /** An input could not be read, or an output written. */
  IO_FAILED(Category.ENVIRONMENT),
  /** An output path exists, and the mode or what it holds forbids writing there. */
  OUTPUT_EXISTS(Category.ENVIRONMENT),
  /** Another writer changed a table first. Nothing was written. */
  WRITE_CONFLICT(Category.ENVIRONMENT),
  /** A path lies outside {@code files.roots}, or the session is read-only. */
  ACCESS_DENIED(Category.ENVIRONMENT),
  /** The JVM was started without a flag that Weir needs. */
  JVM_FLAGS_MISSING(Category.ENVIRONMENT),
  /** A spill file could not be written: the disk is full or the folder unwritable. */
  SPILL_FAILED(Category.ENVIRONMENT),
  /** A spill or shuffle file was truncated, damaged or lost. */
  SHUFFLE_CORRUPT(Category.ENVIRONMENT),
  /** A cluster gave up on a stage, as when its executors were lost again and again. */
  CLUSTER_FAILED(Category.ENVIRONMENT),
  /** The least memory that the work needs is more than the limit allows. */
  OUT_OF_MEMORY(Category.RESOURCE),
  /** Spill files would pass {@code spill.limit}. */
  SPILL_LIMIT(Category.RESOURCE),
  /** A broadcast passed {@code broadcast.limit} with {@code broadcast.overflow=fail}. */
  BROADCAST_LIMIT(Category.RESOURCE),
  /** Too many queries are already waiting for memory. */
  QUEUE_FULL(Category.RESOURCE),
  /** {@code query.timeout} or {@code broadcast.timeout} passed. */
  TIMEOUT(Category.RESOURCE),
  /** The query was cancelled, or its thread interrupted. */
  CANCELLED(Category.RESOURCE),
  /** A fault in Weir. */
  INTERNAL(Category.INTERNAL);

  private final Category category;

  ErrorCode(Category category) {
    this.category = category;
  }

  /** Returns where the cause lies. */
  public Category category() {
    return category;
  }

  /** Where the cause of an error lies. */
  public enum Category {
    /** In the query or call: change it. */
    QUERY,
    /** In the values read. */
    DATA,
    /** In the files, disk or JVM around the engine. */
    ENVIRONMENT,
    /** In a limit on memory, disk or time: a retry or a higher limit may help. */
    RESOURCE,
    /** In Weir itself. */
    INTERNAL
  }
}
