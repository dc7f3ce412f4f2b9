package dev.weir.delta;

import static java.util.Objects.requireNonNull;

import dev.weir.formats.OpenContext;
import dev.weir.formats.Options;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.objects.ObjectPath;
import dev.weir.formats.output.Staging;
import dev.weir.formats.output.Trees;
import dev.weir.formats.output.WriteOptions;
import dev.weir.formats.parquet.FileSummary;
import dev.weir.formats.parquet.writing.ParquetOutput;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import io.delta.kernel.data.Row;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.internal.util.VectorUtils;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The data files of one write, which no reader sees until the log names them. */
final class NewFiles {
  private final DeltaLog log;
  private final DeltaSchema schema;
  private final boolean changesRows;
  private final List<Path> placed = new ArrayList<>();
  private final List<Row> actions = new ArrayList<>();
  private final Set<List<@Nullable String>> partitions = new HashSet<>();

  private long rows;

  /**
   * Takes false if they only have the rows of files that they replace, which streams then pass
   * over.
   */
  NewFiles(DeltaLog log, DeltaSchema schema, boolean changesRows) {
    this.log = log;
    this.schema = schema;
    this.changesRows = changesRows;
  }

  long rows() {
    return rows;
  }

  /** Returns the actions that add them to the table. */
  List<Row> actions() {
    return actions;
  }

  /** Returns the log's text for the partitions that they are in. */
  Set<List<@Nullable String>> partitions() {
    return partitions;
  }

  /** Runs the query, and returns once the disk has its files under their last names. */
  void write(
      Staging staging, Alignment aligned, Options options, int indexedColumns, OpenContext context)
      throws IOException {
    if (log.root.resolve(DeltaLog.FOLDER).resolve("0") instanceof ObjectPath first) {
      first.requireConditions("A Delta commit");
    }
    Path draft = staging.fresh();
    aligned
        .rows()
        .stageFiles(
            staging,
            WriteOptions.of(options),
            columns ->
                new CheckedFormat<>(
                    new ParquetOutput(
                        new StructType(columns.fields().subList(0, schema.inFiles().size())),
                        options,
                        schema.fieldIds()),
                    aligned.checks()));
    FileStatistics statistics = new FileStatistics(schema);
    List<Path> written = new ArrayList<>();
    long now = System.currentTimeMillis();
    for (InputFile file : InputFile.listIfAny(List.of(draft))) {
      FileSummary summary = FileSummary.read(file, context);
      if (summary.rows() > 0) {
        written.add(draft.relativize(file.path()));
        rows += summary.rows();
        actions.add(
            SingleAction.createAddFileSingleAction(
                AddFile.createAddFileRow(
                    statistics.flat(schema.inFiles()),
                    uri(written.getLast()),
                    VectorUtils.stringStringMapValue(partitionValues(file.folders())),
                    file.size(),
                    now,
                    changesRows,
                    Optional.empty(),
                    Optional.empty(),
                    Optional.empty(),
                    Optional.empty(),
                    Optional.of(statistics.describe(summary, indexedColumns)))));
      }
    }
    place(staging, written);
  }

  private Map<String, String> partitionValues(List<String> folders) {
    Map<String, String> values = new LinkedHashMap<>();
    List<@Nullable String> texts = new ArrayList<>();
    for (StructField key : schema.keys().fields()) {
      texts.add(PartitionValues.ofFolder(key, folders.get(texts.size())));
      values.put(schema.physicalName(schema.declared().get(key.name())), texts.getLast());
    }
    partitions.add(texts);
    return values;
  }

  private static String uri(Path relative) {
    List<String> names = new ArrayList<>();
    relative.forEach(name -> names.add(name.toString()));
    try {
      return new URI(null, null, String.join("/", names), null).toString();
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  private void place(Staging staging, List<Path> written) throws IOException {
    // It comes first, so that another writer never takes the files for those of a plain folder.
    Files.createDirectories(log.root.resolve(DeltaLog.FOLDER));
    Set<Path> folders = new HashSet<>(Set.of(log.root));
    Map<Path, Path> files = new LinkedHashMap<>();
    for (Path relative : written) {
      Path target = log.files.allowed(log.root.resolve(relative));
      Files.createDirectories(requireNonNull(target.getParent()));
      files.put(target, staging.fresh().resolve(relative));
      for (Path folder = target.getParent(); folder != null && folders.add(folder); ) {
        folder = folder.getParent();
      }
    }

    placed.addAll(files.keySet());
    staging.place(files);
    for (Path folder : folders) {
      Trees.sync(folder);
    }
  }

  /** Removes them, unless the log may name them. */
  void discard() throws IOException {
    if (log.files.mayHaveCommitted()) {
      return;
    }

    for (Path file : placed) {
      Files.deleteIfExists(file);
    }
  }
}
