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
  sealed interface AboutFunctions extends OnNames {}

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
  record CacheTable(TableName name, @Nullable QueryTree query, boolean lazy) implements Statement {}

  record UncacheTable(TableName name, boolean ifExists) implements Statement {}

  /** What to do when a name is taken. */
  enum IfTaken {
    FAIL,
    REPLACE,
    SKIP
  }

  /** One that makes, changes, drops or describes what a catalog names. */
  sealed interface OnNames extends Statement {}

  record OnCatalog(CatalogCommand command) implements OnNames {}

  /**
   * CREATE VIEW, or ALTER VIEW ... AS.
   *
   * @param columns none if the query names them
   * @param text the query as it was written
   */
  record CreateView(
      TableName name,
      boolean temporary,
      List<ViewColumn> columns,
      Map<String, String> properties,
      QueryTree query,
      String text,
      IfTaken ifTaken,
      boolean mustExist)
      implements OnNames {}

  record ViewColumn(String name, @Nullable String comment) {}

  /** The clauses of CREATE TABLE that say how files keep it. */
  record Storage(
      @Nullable String format,
      @Nullable String location,
      Map<String, String> options,
      List<String> partitions,
      @Nullable Bucketing buckets) {
    public static final Storage NONE = new Storage(null, null, Map.of(), List.of(), null);
  }

  /** The columns that choose a row's bucket and its place there, and the number of buckets. */
  record Bucketing(List<String> keys, List<String> order, long count) {}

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
   * Has columns, or else a query that gives them and the first rows, or a table to take them from,
   * or files.
   *
   * @param key the columns of its primary key, if it has one
   */
  record CreateTable(
      TableName name,
      List<Column> columns,
      List<String> key,
      Storage storage,
      Map<String, String> properties,
      @Nullable QueryTree query,
      @Nullable TableName like,
      IfTaken ifTaken,
      boolean mustExist)
      implements OnNames {
    public CreateTable(
        TableName name,
        List<Column> columns,
        List<String> key,
        Storage storage,
        Map<String, String> properties,
        @Nullable QueryTree query,
        @Nullable TableName like,
        IfTaken ifTaken) {
      this(name, columns, key, storage, properties, query, like, ifTaken, false);
    }
  }

  record CreateIndex(String name, TableName table, List<String> columns, boolean ifNotExists)
      implements Statement {}

  record DropIndex(String name, TableName table, boolean ifExists) implements Statement {}

  /** A change to the rows of a table. */
  sealed interface Change extends Statement {
    TableName table();

    default Position position() {
      return table().position();
    }
  }

  /**
   * UPDATE, DELETE or MERGE.
   *
   * @param alias what its expressions call the table
   * @param with the queries of a WITH before it
   */
  record Modify(
      TableName table,
      String alias,
      List<QueryTree.Aliased> with,
      Modification modification,
      String text)
      implements Change {}

  record ExplainChange(Modify change) implements Statement {}

  /**
   * Without a query, and overwriting, it is TRUNCATE.
   *
   * @param replaced the condition of the rows that an overwrite removes, if not all or those of
   *     partitions
   * @param options those of a DataFrame's writer
   */
  record Insert(
      TableName table,
      List<CatalogCommand.PartitionValue> partition,
      @Nullable List<String> columns,
      boolean byName,
      @Nullable QueryTree query,
      boolean overwrite,
      @Nullable Term replaced,
      Map<String, String> options)
      implements Change {
    public Insert withQuery(QueryTree rows, boolean matchesByName) {
      return new Insert(table, partition, null, matchesByName, rows, overwrite, replaced, options);
    }
  }

  record Describe(QueryTree query) implements Statement {}

  /** Gives a setting, or with no key every one, the value that the session started with. */
  record Reset(@Nullable String key, Position position) implements Statement {}

  /** DROP TABLE drops a view too, as in Spark. */
  record Drop(TableName name, boolean onlyView, boolean ifExists) implements OnNames {}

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
