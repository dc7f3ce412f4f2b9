package dev.weir;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.table.Table;
import dev.weir.formats.csv.CsvTable;
import dev.weir.formats.parquet.ParquetTable;
import dev.weir.planner.sql.Sql;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.session.FilePaths;
import dev.weir.session.Session;
import dev.weir.types.StructType;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Describes files to read, for one thread. Their columns are found at once, and their rows are read
 * by each query. A path is a file or a folder of files.
 */
public final class DataFrameReader {
  private final Session session;
  private final Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private @Nullable StructType schema;

  DataFrameReader(Session session) {
    this.session = session;
  }

  /** Sets an option, such as {@code header}, {@code sep} or {@code nullValue}. */
  public DataFrameReader option(String name, String value) {
    options.put(name, Objects.requireNonNull(value, name));
    return this;
  }

  /** Turns an option on or off. */
  public DataFrameReader option(String name, boolean value) {
    return option(name, Boolean.toString(value));
  }

  /** Sets an option to a number. */
  public DataFrameReader option(String name, long value) {
    return option(name, Long.toString(value));
  }

  /** Sets several options. */
  public DataFrameReader options(Map<String, String> more) {
    more.forEach(this::option);
    return this;
  }

  /** Gives the columns: of CSV in the order of its fields, and of Parquet by name. */
  public DataFrameReader schema(StructType columns) {
    schema = columns;
    return this;
  }

  /** Gives the columns as text, such as {@code id INT, name STRING}. */
  public DataFrameReader schema(String columns) {
    return schema(Sql.schema(columns));
  }

  /** Reads CSV. Unless told otherwise, it takes a header and infers the types. */
  public DataFrame csv(String... paths) {
    return frame(session.open(context -> CsvTable.open(parse(paths), options, schema, context)));
  }

  /** Reads Parquet. With a schema, those columns are picked and cast to its types. */
  public DataFrame parquet(String... paths) {
    DataFrame all =
        frame(session.open(context -> ParquetTable.open(parse(paths), options, context)));
    return schema == null
        ? all
        : all.select(
            schema.fields().stream()
                .map(field -> new Column(ColumnNames.exact(field.name())).cast(field.dataType()))
                .toArray(Column[]::new));
  }

  private static List<Path> parse(String... paths) {
    if (paths.length == 0) {
      throw new WeirException(ErrorCode.INVALID_ARGUMENT, "Give at least one path to read.");
    }
    return Stream.of(paths).map(FilePaths::parse).toList();
  }

  private DataFrame frame(Table table) {
    return new DataFrame(session, session.analyze(new QueryTree.Stored(table)));
  }
}
