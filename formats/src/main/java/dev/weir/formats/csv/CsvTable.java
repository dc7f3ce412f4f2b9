package dev.weir.formats.csv;

import dev.weir.core.Sizes;
import dev.weir.core.Workers;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Expression;
import dev.weir.formats.FileScan;
import dev.weir.formats.FileTable;
import dev.weir.formats.OpenContext;
import dev.weir.formats.csv.cells.CsvColumn;
import dev.weir.formats.csv.records.CsvOptions;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.TextFiles;
import dev.weir.tables.ColumnStatistics;
import dev.weir.types.DataTypes;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Storage;
import dev.weir.vectors.stream.BatchSource;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** CSV files, whose layout and types are found when the table is opened. */
public final class CsvTable implements FileTable, Serializable {
  static final long MORSEL_BYTES = Sizes.MIB;

  /** A morsel of an object costs three requests, so it is this many times as long. */
  private static final int OBJECT_MORSELS = 4;

  /** Enough to estimate the number of rows, when there are no types to infer. */
  private static final long GLANCE_BYTES = 64 * Sizes.KIB;

  final CsvOptions options;
  final List<CsvColumn> columns;
  final boolean skipsEmptyRows;
  final boolean emptyQuotesAreNull;

  private final String name;

  /** A reader in another process needs only the rest, and its own morsels. */
  private final transient List<CsvFile> files;

  private final transient Workers workers;

  private final StructType schema;
  private final long rows;
  private final double[] lengths;

  /** Where the schema has the column for malformed records, which {@link #columns} lacks; or -1. */
  private final int corrupt;

  private CsvTable(
      String name,
      CsvOptions options,
      @Nullable StructType given,
      @Nullable StructType whole,
      CsvFiles found,
      Survey survey,
      Workers workers) {
    this.workers = workers;
    this.options = options;
    this.name = name;
    List<String> names = CsvFiles.names(found.header());
    if (given != null) {
      columns =
          given.fields().stream()
              .map(field -> CsvColumn.declared(field.name(), field.dataType(), options))
              .toList();
    } else if (options.inferSchema) {
      columns = survey.inferColumns(names.subList(0, usedWidth(found.header(), options, survey)));
    } else {
      columns =
          names.stream()
              .map(column -> CsvColumn.declared(column, DataTypes.StringType, options))
              .toList();
    }
    files = columns.size() < names.size() ? found.narrowedTo(columns.size()) : found.files();
    StructType fields = new StructType(columns.stream().map(CsvColumn::field).toList());
    schema =
        whole != null
            ? new StructType(whole.fields().stream().map(StructField::asNullable).toList())
            : options.namesCorruptColumn ? options.leniency.addTo(fields) : fields;
    corrupt = schema.size() == columns.size() ? -1 : options.leniency.placeIn(schema);
    skipsEmptyRows =
        options.skipEmptyRows.orElse(
            given == null
                && files.stream().allMatch(file -> file.layout().titled())
                && survey.hasFullColumn(columns.size()));
    if (options.skipLastRow.isEmpty() && survey.totalRow().isPresent()) {
      throw new WeirException(
          ErrorCode.MALFORMED_FILE,
          survey.totalRow().get()
              + ": the last row is a total of those above it, or a note on them. Set the option `skipLastRow` to 'true' to leave it out, or 'false' to read it.");
    }
    if (options.skipEmptyRows.isEmpty()
        && !skipsEmptyRows
        && survey.hasFullColumn(columns.size())
        && survey.emptyRows().isPresent()) {
      throw new WeirException(
          ErrorCode.MALFORMED_FILE,
          survey.emptyRows().get()
              + ": rows of only separators may be gaps or may be data. Set the option `skipEmptyRows` to 'true' to leave them out, or 'false' to read them as nulls.");
    }
    emptyQuotesAreNull = options.nullValue.isEmpty() && survey.quotesEverything();
    rows = survey.estimateRows(textBytes(files));
    lengths = IntStream.range(0, columns.size()).mapToDouble(survey::averageLength).toArray();
  }

  /**
   * Opens files.
   *
   * @param whole the columns of the fields in order, or null to take them from the files
   */
  public static CsvTable open(
      String name,
      List<InputFile> files,
      Map<String, String> options,
      @Nullable StructType whole,
      OpenContext context) {
    CsvOptions parsed = new CsvOptions(options);
    int corrupt = whole == null ? -1 : parsed.leniency.placeIn(whole);
    StructType schema =
        whole == null
            ? null
            : new StructType(
                IntStream.range(0, whole.size())
                    .filter(at -> at != corrupt)
                    .mapToObj(whole::field)
                    .toList());
    if (schema != null && schema.size() == 0) {
      throw new WeirException(ErrorCode.INVALID_ARGUMENT, "A CSV schema needs a column.");
    }
    if (schema != null && schema.memberTypes().stream().anyMatch(type -> type.kind().isNested())) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED,
          "CSV has no arrays, maps or structs. Read such a column as a string.");
    }
    CsvFiles found =
        CsvFiles.open(
            files,
            parsed,
            schema == null ? List.of() : List.of(schema.fieldNames()),
            context.settings(),
            context.workers());
    if (found.files().isEmpty() && schema == null) {
      throw new WeirException(
          ErrorCode.MALFORMED_FILE,
          files.getFirst().path() + " is empty, so its columns are unknown. Give a schema.");
    }
    return context.withWorkspace(
        "CSV type inference",
        workspace -> {
          boolean infers = schema == null && parsed.inferSchema;
          Survey survey = new Survey(parsed, infers, workspace);
          survey.run(found, infers ? parsed.sampleSize : GLANCE_BYTES);
          survey.followEmptyColumns(found);
          return new CsvTable(name, parsed, schema, whole, found, survey, context.workers());
        });
  }

  /**
   * Leaves out the columns with no name and no values that separators at the ends of lines make.
   */
  private static int usedWidth(List<String> header, CsvOptions options, Survey survey) {
    int width = header.size();
    while (options.header
        && width > 1
        && header.get(width - 1).isEmpty()
        && !survey.hasValue(width - 1)) {
      width--;
    }
    return width;
  }

  private static long textBytes(List<CsvFile> files) {
    double ratio =
        files.stream()
            .filter(file -> file.encoded().gzip())
            .findFirst()
            .map(file -> TextFiles.gzipRatio(file.input()))
            .orElse(1.0);
    return (long)
        files.stream()
            .mapToDouble(file -> (double) file.input().size() * (file.encoded().gzip() ? ratio : 1))
            .sum();
  }

  @Override
  public ColumnStatistics statistics(int column) {
    return column != corrupt && Storage.of(schema.field(column).dataType()) == Storage.VIEW
        ? ColumnStatistics.ofLength(lengths[placeOf(column)])
        : ColumnStatistics.UNKNOWN;
  }

  /**
   * Returns where a column of the schema is among {@link #columns}. That for malformed records
   * comes after them.
   */
  int placeOf(int column) {
    return column == corrupt
        ? columns.size()
        : corrupt >= 0 && column > corrupt ? column - 1 : column;
  }

  @Override
  public long readerBytes(List<Integer> scanned) {
    return RegularRecords.MEMORY;
  }

  @Override
  public List<InputFile> inputs() {
    return files.stream().map(CsvFile::input).toList();
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public StructType schema() {
    return schema;
  }

  StructType schemaOf(List<Integer> scanned) {
    return new StructType(scanned.stream().map(column -> columns.get(column).field()).toList());
  }

  @Override
  public long estimatedRows() {
    return rows;
  }

  @Override
  public FileScan<?> scan(
      List<Integer> scanned, List<Expression> filters, Predicate<InputFile> wanted) {
    return scan(
        scanned,
        files.stream().filter(file -> wanted.test(file.input())).toList(),
        MORSEL_BYTES,
        true);
  }

  BatchSource scan(List<Integer> scanned, long morselBytes) {
    return scan(scanned, files, morselBytes, true);
  }

  /** Returns a scan by the general parser alone, to check the other against. */
  BatchSource scanSlowly(List<Integer> scanned) {
    return scan(scanned, files, MORSEL_BYTES, false);
  }

  private FileScan<CsvMorsel> scan(
      List<Integer> scanned, List<CsvFile> read, long morselBytes, boolean quickly) {
    for (int column :
        options.leniency.fails() ? scanned : IntStream.range(0, columns.size()).boxed().toList()) {
      String doubt = columns.get(column).doubt();
      if (doubt != null) {
        throw new WeirException(ErrorCode.MALFORMED_FILE, doubt);
      }
    }
    boolean objects = !read.isEmpty() && read.getFirst().input().isObject();
    long blockBytes = objects ? OBJECT_MORSELS * morselBytes : morselBytes;
    FileScan<CsvMorsel> scan =
        new FileScan<>(
            CsvSplitter.parts(read, blockBytes),
            wanted ->
                CsvSplitter.parts(
                    read,
                    Math.max(blockBytes, read.stream().mapToLong(CsvFile::end).sum() / wanted)),
            workers,
            workspace -> new CsvMorselReader(this, scanned, quickly, workspace));
    return objects ? scan.readingAhead(_ -> CsvMorsel::extents) : scan;
  }
}
