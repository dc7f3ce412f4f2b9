package dev.weir.planner.syntax;

import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One SQL statement. */
public sealed interface Statement {
  /** A query, with its text or the start of that. */
  record Rows(QueryTree query, String text) implements Statement {}

  /** What an explanation shows. */
  enum Detail {
    SIMPLE,
    /** The logical plans too. */
    EXTENDED,
    /** An outline, and then each operator's details. */
    FORMATTED,
    /** The query is run, and its plan shows what was measured. */
    ANALYZE
  }

  record Explain(Rows rows, Detail detail) implements Statement {}

  /** A statement about functions. */
  sealed interface AboutFunctions extends Statement {}

  record CreateFunction(SqlFunction function, IfTaken ifTaken, Position position)
      implements AboutFunctions {}

  record DropFunction(String name, boolean temporary, boolean ifExists, Position position)
      implements AboutFunctions {}

  /**
   * Lists users' functions, the built-in ones or both, whose names match a pattern of {@code *} and
   * {@code |}.
   */
  record ShowFunctions(boolean users, boolean builtIn, String pattern) implements AboutFunctions {}

  record DescribeFunction(String name, Position position) implements AboutFunctions {}

  /** Without a query, the view or table of that name is cached. */
  record CacheTable(String name, @Nullable QueryTree query, boolean lazy, Position position)
      implements Statement {}

  record UncacheTable(String name, boolean ifExists, Position position) implements Statement {}

  /** What to do when a name is taken. */
  enum IfTaken {
    FAIL,
    REPLACE,
    SKIP
  }

  record CreateView(String name, QueryTree query, IfTaken ifTaken, Position position)
      implements Statement {}

  /**
   * A column of CREATE TABLE.
   *
   * @param length the n of VARCHAR(n) or CHAR(n), or 0
   * @param padded whether it is a CHAR(n)
   */
  record Column(StructField field, int length, boolean padded, @Nullable String comment) {
    public Column(StructField field) {
      this(field, 0, false, null);
    }

    /** Returns the type as it was written. */
    public String type() {
      return length == 0
          ? field.dataType().simpleString()
          : (padded ? "char(" : "varchar(") + length + ")";
    }
  }

  /**
   * Has columns, or else a query that gives them and the first rows.
   *
   * @param key the columns of its primary key, if it has one
   */
  record CreateTable(
      String name,
      List<Column> columns,
      List<String> key,
      Map<String, String> properties,
      @Nullable QueryTree query,
      IfTaken ifTaken,
      Position position)
      implements Statement {}

  record CreateIndex(
      String name, String table, List<String> columns, boolean ifNotExists, Position position)
      implements Statement {}

  record DropIndex(String name, String table, boolean ifExists, Position position)
      implements Statement {}

  /** A change to the rows of a table, whose name is a path if it has a format. */
  sealed interface Change extends Statement {
    @Nullable String format();

    String table();

    Position position();
  }

  /**
   * UPDATE, DELETE or MERGE.
   *
   * @param alias what its expressions call the table
   * @param with the queries of a WITH before it
   */
  record Modify(
      @Nullable String format,
      String table,
      String alias,
      List<QueryTree.Aliased> with,
      Modification modification,
      String text,
      Position position)
      implements Change {}

  record ExplainChange(Modify change) implements Statement {}

  /** Without a query, and overwriting, it is TRUNCATE. */
  record Insert(
      @Nullable String format,
      String table,
      @Nullable List<String> columns,
      boolean byName,
      @Nullable QueryTree query,
      boolean overwrite,
      Position position)
      implements Change {}

  record ShowTables(boolean onlyViews) implements Statement {}

  record Describe(QueryTree query) implements Statement {}

  /** Gives a setting, or with no key every one, the value that the session started with. */
  record Reset(@Nullable String key, Position position) implements Statement {}

  /** DROP TABLE drops a view too, as in Spark. */
  record Drop(String name, boolean onlyView, boolean ifExists, Position position)
      implements Statement {}

  /** Files of a format, with its options. */
  record Files(String format, String path, Map<String, String> options) {}

  record CreateFileView(
      String name, @Nullable StructType schema, Files files, boolean replace, Position position)
      implements Statement {}

  /** The lists are of the columns that choose a row's folder, its bucket and its place there. */
  record InsertDirectory(
      Files files,
      List<String> partitions,
      List<String> bucketKeys,
      long buckets,
      List<String> order,
      QueryTree query)
      implements Statement {}

  /** Without a value the setting is shown, and without a key all of them are. */
  record Setting(@Nullable String key, @Nullable String value, Position position)
      implements Statement {}
}
