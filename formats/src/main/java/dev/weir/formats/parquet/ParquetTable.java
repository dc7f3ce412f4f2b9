package dev.weir.formats.parquet;

import dev.weir.core.Settings;
import dev.weir.core.Sizes;
import dev.weir.core.Workers;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Expression;
import dev.weir.formats.FileScan;
import dev.weir.formats.FileShares;
import dev.weir.formats.FileTable;
import dev.weir.formats.OpenContext;
import dev.weir.formats.Options;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.parquet.BoundsCondition.Pruning;
import dev.weir.formats.parquet.pages.PageContext;
import dev.weir.tables.ColumnStatistics;
import dev.weir.types.DataType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** Parquet files, scanned in parallel by row group. */
public final class ParquetTable implements FileTable {
  /**
   * Footers take about ten times their size on the heap. Those past this are read for each scan.
   */
  static final long KEPT_FOOTER_BYTES = Sizes.MIB;

  private final String name;
  private final List<ParquetFile> files;
  private final StructType schema;
  private final long[] readerBytes;

  private final Map<String, ColumnSummary> summaries;
  private final Map<String, Path> inexact;
  private final long rows;
  private final int threads;
  private final SampledColumns samples;

  private ParquetTable(ParquetTable whole, int column, DataType type) {
    name = whole.name;
    files = whole.files;
    summaries = whole.summaries;
    inexact = whole.inexact;
    rows = whole.rows;
    threads = whole.threads;
    samples = whole.samples;
    schema = retyped(whole.schema, column, type);
    readerBytes = whole.readerBytes.clone();
    readerBytes[column] =
        readerBytes[column]
            * PageContext.leaves(type)
            / Math.max(1, PageContext.leaves(whole.schema.field(column).dataType()));
  }

  static StructType retyped(StructType schema, int column, DataType type) {
    List<StructField> fields = new ArrayList<>(schema.fields());
    StructField old = fields.get(column);
    fields.set(column, new StructField(old.name(), type, old.nullable()));
    return new StructType(fields);
  }

  private ParquetTable(
      String name,
      List<InputFile> inputs,
      FooterOptions options,
      Predicate<String> wanted,
      OpenContext context) {
    files = new ArrayList<>();
    summaries = new HashMap<>();
    inexact = new LinkedHashMap<>();
    this.name = name;
    threads = context.settings().find(Settings.THREADS).orElse(1);
    MergedSchema merged = new MergedSchema();
    AtomicLong footerBytes = new AtomicLong();
    Footers.forEach(
        inputs,
        options,
        context.workers(),
        (input, footer) -> {
          summarise(input, footer, merged.add(input.path(), footer, wanted));
          Footer kept = footerBytes.addAndGet(footer.size()) <= KEPT_FOOTER_BYTES ? footer : null;
          files.add(
              new ParquetFile(
                  input,
                  footer.rowGroups().stream().map(RowGroup::getNum_rows).toList(),
                  kept,
                  options,
                  null));
        });
    schema = merged.schema();
    readerBytes = merged.readerBytes();
    rows = rowsOf(files);
    samples = new SampledColumns(files, rows, context);
  }

  private static long rowsOf(List<ParquetFile> files) {
    long rows = 0;
    for (ParquetFile file : files) {
      for (long groupRows : file.groupRows()) {
        rows += groupRows;
      }
    }
    return rows;
  }

  /** Takes in the statistics of a file's columns, under the table's names for them. */
  private void summarise(InputFile input, Footer footer, Map<String, Node> columns) {
    try (ColumnSummary.Source file = new ColumnSummary.Source(input)) {
      columns.forEach((column, node) -> {
        if (!isRewritable(node)) {
          inexact.putIfAbsent(column, input.path());
        }
        for (RowGroup group : footer.rowGroups()) {
          summaries.computeIfAbsent(column, _ -> new ColumnSummary()).add(file, node, group);
        }
      });
    }
  }

  private static boolean isRewritable(Node node) {
    return node.leaf() != null
        ? node.leaf().rewritable()
        : node.leaves().allMatch(ParquetTable::isRewritable);
  }

  /** Reads the footers of files. */
  public static ParquetTable open(
      String name, List<InputFile> files, Map<String, String> options, OpenContext context) {
    return open(name, files, options, null, context);
  }

  /**
   * Reads the footers of files.
   *
   * @param wanted names the only columns to take, whose types stay the files' own; or null for all
   */
  public static ParquetTable open(
      String name,
      List<InputFile> files,
      Map<String, String> given,
      @Nullable StructType wanted,
      OpenContext context) {
    Options options = new Options("Parquet", given, List.of("mergeSchema", "truncateNanos"));
    // Spark's users pass this one; schemas are always merged.
    options.flag("mergeSchema");
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    if (wanted != null) {
      names.addAll(List.of(wanted.fieldNames()));
    }
    ParquetTable table =
        new ParquetTable(
            name,
            files,
            new FooterOptions(false, options.flag("truncateNanos").orElse(false)),
            column -> wanted == null || names.contains(column),
            context);
    if (wanted == null && table.schema.size() == 0) {
      throw new WeirException(
          ErrorCode.MALFORMED_FILE, files.getFirst().path() + " has no columns.");
    }
    return table;
  }

  /** Fails unless writing the table's rows again would keep all that its files hold. */
  public void requireRewritable() {
    inexact.entrySet().stream()
        .findFirst()
        .ifPresent(column -> {
          throw new WeirException(
              ErrorCode.UNSUPPORTED,
              "Column `%s` of %s has a type that Weir would not write back as it is."
                  .formatted(column.getKey(), column.getValue()));
        });
  }

  @Override
  public List<InputFile> inputs() {
    return files.stream().map(ParquetFile::input).toList();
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
    return new ParquetTable(this, column, type);
  }

  @Override
  public long estimatedRows() {
    return rows;
  }

  @Override
  public void sample(int column) {
    samples.sample(schema.field(column), summary(column));
  }

  @Override
  public ColumnStatistics statistics(int column) {
    return Objects.requireNonNullElseGet(samples.get(schema.field(column)), () -> summary(column));
  }

  private ColumnStatistics summary(int column) {
    ColumnSummary summary = summaries.get(schema.field(column).name());
    return summary == null ? ColumnStatistics.UNKNOWN : summary.statistics(rows);
  }

  @Override
  public long readerBytes(List<Integer> columns) {
    return RowGroupReader.leastBytes(columns.stream().mapToLong(column -> readerBytes[column]));
  }

  @Override
  public FileScan<?> scan(
      List<Integer> columns, List<Expression> filters, Predicate<InputFile> wanted) {
    StructType scanned = new StructType(columns.stream().map(schema::field).toList());

    List<ParquetFile> read = files.stream().filter(file -> wanted.test(file.input())).toList();
    long total = rowsOf(read);
    List<ParquetFile.Morsel> morsels = read.stream().flatMap(file -> file.morsels(total)).toList();
    Pruning pruning = Pruning.of(scanned, filters);
    int drivers = threads;
    FileScan.Readers<ParquetFile.Morsel> readers =
        workspace -> new RowGroupReader(scanned, pruning, workspace, drivers);
    boolean objects = !read.isEmpty() && read.getFirst().input().isObject();
    FileScan<ParquetFile.Morsel> scan;
    if (read.stream().allMatch(file -> file.kept() != null)) {
      scan =
          new FileScan<>(morsels, readers)
              .withRanges(columns.size(), workspace -> new GroupRanges(scanned, workspace));
    } else if (objects) {
      scan =
          new FileScan<>(
              read.stream()
                  .flatMap(file ->
                      new FileShares<>(
                              file.groupRows().size(),
                              cancellation -> file.withFooter(cancellation).morsels(total).toList())
                          .parts())
                  .toList(),
              Workers.NONE,
              readers);
    } else {
      scan = new FileScan<>(morsels, readers);
    }
    return objects
        ? scan.readingAhead(workspace -> new GroupExtents(scanned, pruning, workspace))
        : scan;
  }
}
