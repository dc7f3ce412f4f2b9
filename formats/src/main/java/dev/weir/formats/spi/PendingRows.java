package dev.weir.formats.spi;

import dev.weir.formats.encoding.OutputFormat;
import dev.weir.formats.output.Destination;
import dev.weir.formats.output.Staging;
import dev.weir.formats.output.WriteOptions;
import dev.weir.tables.Table;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The rows of a query that has not run yet, and how their writer asked to arrange them. */
public interface PendingRows {
  /**
   * A column to write.
   *
   * @param source the place of the column that is cast to it, or -1 for none
   * @param otherwise the SQL for its value if it has no source
   * @param length that of a CHAR or VARCHAR, past which spaces are dropped, or else 0
   * @param padded whether shorter strings are filled with spaces
   */
  record Column(
      int source, String name, DataType type, String otherwise, int length, boolean padded) {}

  StructType schema();

  /** Returns the names of the columns that choose a row's folder. */
  List<String> partitions();

  boolean isBucketed();

  /** Returns the tables that the query reads. */
  List<Table> sources();

  /**
   * Returns the rows with the fields of their structs in another order.
   *
   * @param types for the place of each column to change, a type that has its fields, and perhaps
   *     others to be null
   */
  PendingRows withFieldsAsIn(Map<Integer, DataType> types);

  /** Returns the rows with other columns and folders, sorted as before, and with no buckets. */
  PendingRows reshaped(List<Column> columns, List<String> partitions);

  /** Runs the query into files, whose format is made for the columns that are not folders. */
  void writeFiles(
      Path path,
      Destination.Mode mode,
      WriteOptions options,
      Function<StructType, OutputFormat<?>> format);

  /** Is like {@link #writeFiles}, but leaves the files staged, for the caller to commit. */
  void stageFiles(
      Staging staging, WriteOptions options, Function<StructType, OutputFormat<?>> format)
      throws IOException;
}
