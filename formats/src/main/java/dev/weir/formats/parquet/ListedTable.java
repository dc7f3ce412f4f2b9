package dev.weir.formats.parquet;

import dev.weir.core.Cancellation;
import dev.weir.core.Settings;
import dev.weir.expressions.Expression;
import dev.weir.expressions.eval.EvaluationContext;
import dev.weir.formats.FileScan;
import dev.weir.formats.FileShares;
import dev.weir.formats.FileTable;
import dev.weir.formats.LastColumn;
import dev.weir.formats.OpenContext;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.OpenFile;
import dev.weir.formats.parquet.BoundsCondition.Pruning;
import dev.weir.formats.parquet.pages.PageContext;
import dev.weir.tables.ColumnStatistics;
import dev.weir.tables.RowAction;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.StructType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.RowGroup;

/**
 * Parquet files whose schema and statistics come from a log. A scan reads the footer of a file only
 * once it gets there, and never if the log rules the file out.
 */
public final class ListedTable implements FileTable {
  /** A driver is worth starting for each this many rows. */
  private static final long DRIVER_ROWS = 64 * 1024;

  /** The most parts of one file. */
  private static final int MOST_PARTS = 1024;

  private final String name;
  private final StructType schema;
  private final StoredNames names;
  private final List<? extends ListedFile> files;
  private final FooterSample sample;
  private final OpenContext context;
  private final long rows;

  /** Whether the last column is each row's id. */
  private final boolean numbered;

  private ListedTable(
      String name,
      StructType schema,
      StoredNames names,
      List<? extends ListedFile> files,
      FooterSample sample,
      OpenContext context) {
    this.name = name;
    this.schema = schema;
    this.names = names;
    this.files = files;
    this.sample = sample;
    this.context = context;
    numbered = schema.size() > names.schema().size();
    rows = files.stream().mapToLong(ListedFile::estimatedRows).sum();
  }

  /** Takes columns that may all be null, since a file may lack any of them. */
  public static ListedTable open(
      String name, StoredNames names, List<? extends ListedFile> files, OpenContext context) {
    FooterSample sample = new FooterSample(files.stream().map(ListedFile::input).toList(), names);
    return new ListedTable(name, names.schema(), names, files, sample, context);
  }

  /** Returns the same rows with their {@linkplain ListedFile#ROW_BITS ids}, as a last column. */
  public ListedTable withRowIds() {
    return new ListedTable(
        name,
        schema.add(RowAction.ROW_ID, DataTypes.LongType, false),
        names,
        files,
        sample,
        context);
  }

  private boolean isStored(int column) {
    return !numbered || column < schema.size() - 1;
  }

  @Override
  public List<InputFile> inputs() {
    return files.stream().map(ListedFile::input).toList();
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public StructType schema() {
    return schema;
  }

  @Override
  public FileTable narrowed(int column, DataType type) {
    return new ListedTable(
        name, ParquetTable.retyped(schema, column, type), names, files, sample, context);
  }

  @Override
  public long estimatedRows() {
    return rows;
  }

  @Override
  public ColumnStatistics statistics(int column) {
    return isStored(column)
        ? sample.statistics(schema.field(column).name(), rows)
        : ColumnStatistics.UNKNOWN;
  }

  @Override
  public long readerBytes(List<Integer> columns) {
    return RowGroupReader.leastBytes(
        columns.stream()
            .filter(this::isStored)
            .mapToLong(column ->
                sample.readerBytes(schema.field(column).name())
                    * PageContext.leaves(schema.field(column).dataType())
                    / Math.max(1, PageContext.leaves(names.schema().field(column).dataType()))));
  }

  @Override
  public FileScan<?> scan(
      List<Integer> columns, List<Expression> filters, Predicate<InputFile> wanted) {
    List<Integer> stored = columns.stream().filter(this::isStored).toList();
    StructType scanned = new StructType(stored.stream().map(schema::field).toList());
    LastColumn id = new LastColumn(columns, stored);
    Pruning pruning = Pruning.of(scanned, id.without(filters));
    List<? extends ListedFile> read =
        passing(
            files.stream().filter(file -> wanted.test(file.input())).toList(), scanned, pruning);
    read.forEach(ListedFile::noteScan);
    Map<Path, Long> firstIds = new HashMap<>();
    if (stored.size() < columns.size()) {
      read.forEach(
          file -> firstIds.put(file.input().path(), (long) file.number() << ListedFile.ROW_BITS));
    }
    long total = read.stream().mapToLong(ListedFile::estimatedRows).sum();
    int threads = context.settings().find(Settings.THREADS).orElse(1);
    FileScan<ParquetFile.Morsel> scan =
        new FileScan<>(
            read.stream().flatMap(file -> parts(file, total)).toList(),
            context.workers(),
            workspace ->
                new LiveRows(
                    new RowGroupReader(scanned, pruning, workspace, threads),
                    firstIds,
                    id,
                    workspace));
    return !read.isEmpty() && read.getFirst().input().isObject()
        ? scan.readingAhead(workspace -> new GroupExtents(scanned, pruning, workspace))
        : scan;
  }

  private Stream<FileScan.Part<ParquetFile.Morsel>> parts(ListedFile file, long scanRows) {
    return new FileShares<>(
            Math.clamp(file.estimatedRows() / DRIVER_ROWS, 1, MOST_PARTS),
            cancellation -> describe(file, cancellation).morsels(scanRows).toList())
        .parts();
  }

  private ParquetFile describe(ListedFile listed, Cancellation cancellation) {
    Footer footer = sample.kept(listed.input());
    if (footer == null) {
      try (OpenFile file = new OpenFile(listed.input(), cancellation)) {
        footer = names.read(file);
      }
    }
    return new ParquetFile(
        listed.input(),
        footer.rowGroups().stream().map(RowGroup::getNum_rows).toList(),
        footer,
        names.options(),
        listed.deletions().orElse(null));
  }

  private List<? extends ListedFile> passing(
      List<? extends ListedFile> candidates, StructType scanned, Pruning pruning) {
    int[] places =
        IntStream.of(pruning.filtered()).filter(place -> place < scanned.size()).toArray();
    if (places.length == 0) {
      return candidates;
    }
    List<String> filtered =
        IntStream.of(places).mapToObj(place -> scanned.field(place).name()).toList();
    return context.withWorkspace(
        "Choosing files",
        workspace -> {
          Bounds bounds =
              new Bounds(pruning.columns(), pruning.mayPass(), new EvaluationContext(workspace));
          List<ListedFile> passing = new ArrayList<>();
          for (ListedFile file : candidates) {
            workspace.cancellation().check();
            List<ValueRange> ranges = file.ranges(filtered);
            for (int at = 0; at < places.length; at++) {
              bounds.know(places[at], new Bounds.Logged(ranges.get(at)));
            }
            if (!bounds.rulesOut()) {
              passing.add(file);
            }
          }
          return passing;
        });
  }
}
