package dev.weir.delta;

import dev.weir.formats.FileTable;
import dev.weir.formats.OpenContext;
import dev.weir.formats.PartitionedTable;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.PartitionNames;
import dev.weir.formats.objects.ObjectPath;
import dev.weir.formats.parquet.ListedFile;
import dev.weir.formats.parquet.ListedTable;
import dev.weir.tables.RowAction;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import io.delta.kernel.Snapshot;
import io.delta.kernel.internal.actions.AddFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Some files of a table, which are numbered in the order that they were added here. */
final class VersionFiles {
  private final DeltaLog log;
  private final DeltaSchema schema;
  private final FileStatistics statistics;
  private final OpenContext context;
  private final List<LoggedFile> files = new ArrayList<>();
  private final List<Long> times = new ArrayList<>();

  VersionFiles(DeltaLog log, DeltaSchema schema, OpenContext context) {
    this.log = log;
    this.schema = schema;
    this.context = context;
    statistics = new FileStatistics(schema);
  }

  static VersionFiles of(DeltaLog log, Snapshot snapshot, OpenContext context) throws IOException {
    VersionFiles all = new VersionFiles(log, DeltaSchema.of(snapshot), context);
    log.forEachFile(snapshot, all::add);
    return all;
  }

  void add(AddFile add) {
    files.add(
        new LoggedFile(
            log,
            files.size(),
            input(add),
            statistics,
            add.getStatsJson().orElse(null),
            add.getDeletionVector().orElse(null)));
    times.add(add.getModificationTime());
  }

  /** Returns them by their numbers. */
  List<LoggedFile> all() {
    return files;
  }

  /** Returns all the rows, perhaps with their ids. */
  FileTable table(long version, boolean withRowIds) {
    return table(version, _ -> true, new long[0], withRowIds);
  }

  /** Returns the rows of some of the files, but for those with some ids. */
  FileTable table(long version, Predicate<LoggedFile> wanted, long[] omitted, boolean withRowIds) {
    // The log is replayed from its end, and users expect the oldest rows first.
    List<ListedFile> read =
        files.stream()
            .filter(wanted)
            .sorted(
                Comparator.<LoggedFile, Long>comparing(file -> times.get(file.number()))
                    .thenComparing(file -> file.input().path()))
            .map(file -> file.without(omitted))
            .toList();
    ListedTable listed =
        ListedTable.open(
            InputFile.describe("delta", List.of(log.root)) + " version " + version,
            schema.storedNames(),
            read,
            context);
    List<String> order = new ArrayList<>(schema.declared().fieldNames());
    if (withRowIds) {
      order.add(RowAction.ROW_ID);
    }
    List<StructField> keys = schema.keys().fields().stream().map(StructField::asNullable).toList();
    return PartitionedTable.of(
        withRowIds ? listed.withRowIds() : listed,
        new StructType(keys),
        keys.stream().map(key -> PartitionValues.parser(key, log.root)).toList(),
        order,
        context);
  }

  private InputFile input(AddFile add) {
    Path path = log.file(add.getPath());
    List<String> folders = new ArrayList<>();
    PartitionValues.of(add, schema)
        .forEach(text -> folders.add(PartitionNames.folder("key", text)));
    InputFile.Origin origin =
        new InputFile.Origin(
            List.of(path),
            Map.of(),
            context.roots(),
            "The Delta log names it, but VACUUM removes the files of old versions.");
    if (path instanceof ObjectPath) {
      // A table's files never change, and asking would take a request for each.
      return new InputFile(
          path,
          add.getSize(),
          FileTime.fromMillis(add.getModificationTime()),
          folders,
          null,
          origin);
    }
    try {
      BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
      if (!now.isRegularFile()) {
        throw new IOException("it is not a plain file");
      }
      return new InputFile(path, now.size(), now.lastModifiedTime(), folders, null, origin);
    } catch (IOException e) {
      throw origin.failure(path, e);
    }
  }
}
