package dev.weir.delta;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Expression;
import dev.weir.formats.FileTable;
import dev.weir.formats.OpenContext;
import dev.weir.formats.PartitionedTable;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.PartitionNames;
import dev.weir.formats.files.Roots;
import dev.weir.formats.parquet.ListedTable;
import dev.weir.tables.ColumnStatistics;
import dev.weir.tables.Table;
import dev.weir.types.DataType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.stream.BatchSource;
import io.delta.kernel.Snapshot;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.util.VectorUtils;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One version of a table.
 *
 * @param latest whether the reader asked for whichever version was the last
 */
record DeltaTable(FileTable files, Path root, long version, boolean latest) implements Table {
  static DeltaTable open(DeltaLog log, Snapshot snapshot, boolean latest, OpenContext context)
      throws IOException {
    DeltaSchema schema = DeltaSchema.of(snapshot);
    FileStatistics statistics = new FileStatistics(schema);
    List<Map.Entry<Long, LoggedFile>> files = new ArrayList<>();
    log.forEachFile(
        snapshot,
        add -> {
          InputFile input =
              input(
                  log.files.resolve(log.root, URI.create(add.getPath())),
                  add,
                  schema,
                  context.roots());
          files.add(
              Map.entry(
                  add.getModificationTime(),
                  new LoggedFile(
                      log,
                      input,
                      statistics,
                      add.getStatsJson().orElse(null),
                      add.getDeletionVector().orElse(null))));
        });
    // The log is replayed from its end, and users expect the oldest rows first.
    files.sort(
        Map.Entry.<Long, LoggedFile>comparingByKey()
            .thenComparing(file -> file.getValue().input().path()));
    String name =
        InputFile.describe("delta", List.of(log.root)) + " version " + snapshot.getVersion();
    List<StructField> keys = schema.keys().fields().stream().map(StructField::asNullable).toList();
    FileTable table =
        PartitionedTable.of(
            ListedTable.open(
                name,
                schema.storedNames(),
                files.stream().map(Map.Entry::getValue).toList(),
                context),
            new StructType(keys),
            keys.stream().map(key -> PartitionValues.parser(key, log.root)).toList(),
            schema.declared().fieldNames(),
            context);
    return new DeltaTable(table, log.root, snapshot.getVersion(), latest);
  }

  /** Returns the text of each partition column, with null for an empty one as Delta has it. */
  static List<@Nullable String> partitionValues(AddFile add, DeltaSchema schema) {
    Map<String, @Nullable String> logged = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    logged.putAll(VectorUtils.<String, String>toJavaMap(add.getPartitionValues()));
    List<@Nullable String> values = new ArrayList<>();
    for (String key : schema.partitions()) {
      String text = logged.get(schema.physicalName(schema.declared().get(key)));
      values.add(text == null || text.isEmpty() ? null : text);
    }
    return values;
  }

  private static InputFile input(Path path, AddFile add, DeltaSchema schema, Roots roots) {
    List<String> folders = new ArrayList<>();
    partitionValues(add, schema).forEach(text -> folders.add(PartitionNames.folder("key", text)));
    try {
      BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
      if (!now.isRegularFile()) {
        throw new IOException("it is not a plain file");
      }
      return new InputFile(
          path,
          now.size(),
          now.lastModifiedTime(),
          folders,
          null,
          new InputFile.Origin(List.of(path), Map.of(), roots));
    } catch (java.nio.file.NoSuchFileException e) {
      throw new WeirException(
          ErrorCode.FILE_NOT_FOUND,
          "The Delta log names "
              + path
              + ", which is gone. VACUUM removes the files of old versions.",
          e);
    } catch (IOException e) {
      throw InputFile.failure(path, e);
    }
  }

  @Override
  public String name() {
    return files.name();
  }

  @Override
  public StructType schema() {
    return files.schema();
  }

  @Override
  public long estimatedRows() {
    return files.estimatedRows();
  }

  @Override
  public Extent extent() {
    return files.extent();
  }

  @Override
  public ColumnStatistics statistics(int column) {
    return files.statistics(column);
  }

  @Override
  public long readerBytes(List<Integer> columns) {
    return files.readerBytes(columns);
  }

  @Override
  public BatchSource scan(List<Integer> columns, List<Expression> filters) {
    return files.scan(columns, filters);
  }

  @Override
  public Table narrowed(int column, DataType type) {
    return new DeltaTable(files.narrowed(column, type), root, version, latest);
  }
}
