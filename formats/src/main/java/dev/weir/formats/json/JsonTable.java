package dev.weir.formats.json;

import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Expression;
import dev.weir.formats.FileScan;
import dev.weir.formats.FileTable;
import dev.weir.formats.Leniency;
import dev.weir.formats.OpenContext;
import dev.weir.formats.Options;
import dev.weir.formats.TimeFormats;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.text.LineMorsel;
import dev.weir.formats.text.TextWindow;
import dev.weir.tables.ColumnStatistics;
import dev.weir.types.DataType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Files of JSON Lines or of JSON arrays, whose columns are the names in their objects. */
public final class JsonTable implements FileTable {
  private static final long GLANCE_BYTES = 64 * Sizes.KIB;

  /**
   * A stored page holds rows of one morsel, and a mebibyte of JSON has few rows. So morsels grow,
   * as long as there are enough to share among the workers.
   */
  private static final int ENOUGH_MORSELS = 16 * Runtime.getRuntime().availableProcessors();

  private static final long LARGEST_MORSEL = 16 * Sizes.MIB;

  private static final List<String> OPTIONS = JsonSyntax.options("sampleSize", "multiLine");

  private final String name;
  private final List<InputFile> files;

  /** The columns with all their fields, of which {@link #schema} may lack some. */
  private final StructType stored;

  private final StructType schema;
  private final long rows;
  private final Map<String, JsonGuess> guesses;
  private final JsonReader.Rules rules;

  /** The option, if it was given. */
  private final @Nullable Boolean multiLine;

  /** With a schema, its columns are picked by name; without, they are found in the first lines. */
  public JsonTable(
      String name,
      List<InputFile> files,
      Map<String, String> given,
      @Nullable StructType columns,
      OpenContext context) {
    this.name = name;
    this.files = files;
    boolean infers = columns == null;
    Options options = new Options("JSON", given, OPTIONS);
    Leniency leniency = Leniency.of(options);
    JsonReader.Rules asked =
        new JsonReader.Rules(
            infers ? JsonReader.Fit.EXACT : JsonReader.Fit.CAST,
            TimeFormats.of(options),
            leniency,
            JsonSyntax.of(options, Set.of(JsonSyntax.NOT_FINITE)));
    Boolean spansLines = options.flag("multiLine").orElse(null);
    long sampleSize = options.sampleSize(leniency);
    rules = asked;
    multiLine = spansLines;
    Map<String, JsonGuess> found = new LinkedHashMap<>();
    rows =
        context.withWorkspace(
            "JSON type inference",
            workspace -> {
              JsonSurvey survey =
                  new JsonSurvey(
                      infers, infers ? sampleSize : GLANCE_BYTES, asked, spansLines, workspace);
              long count = survey.run(files);
              found.putAll(survey.guesses);
              return count;
            });
    guesses = found;
    stored =
        columns != null
            ? new StructType(columns.fields().stream().map(StructField::asNullable).toList())
            : leniency.addTo(JsonGuess.struct(guesses));
    schema = stored;
    var _ = leniency.placeIn(schema);
    if (schema.size() == 0) {
      throw new WeirException(
          ErrorCode.MALFORMED_FILE,
          files.getFirst().path() + " has no fields, so its columns are unknown. Give a schema.");
    }
  }

  private JsonTable(JsonTable whole, StructType schema) {
    name = whole.name;
    files = whole.files;
    stored = whole.stored;
    rows = whole.rows;
    guesses = whole.guesses;
    rules = whole.rules;
    multiLine = whole.multiLine;
    this.schema = schema;
  }

  @Override
  public List<InputFile> inputs() {
    return files;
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
    List<StructField> fields = new ArrayList<>(schema.fields());
    fields.set(column, new StructField(schema.field(column).name(), type, true));
    return rules.leniency().fails() ? new JsonTable(this, new StructType(fields)) : this;
  }

  @Override
  public ColumnStatistics statistics(int column) {
    JsonGuess guess = guesses.get(schema.field(column).name());
    return guess == null ? ColumnStatistics.UNKNOWN : guess.statistics();
  }

  @Override
  public long estimatedRows() {
    return rows;
  }

  @Override
  public long readerBytes(List<Integer> columns) {
    return TextWindow.BYTES;
  }

  @Override
  public FileScan<?> scan(
      List<Integer> columns, List<Expression> filters, Predicate<InputFile> wanted) {
    long bytes = files.stream().filter(wanted).mapToLong(InputFile::size).sum();
    long morselBytes = Math.clamp(bytes / ENOUGH_MORSELS, Sizes.MIB, LARGEST_MORSEL);
    return scan(columns, wanted, Boolean.TRUE.equals(multiLine) ? Long.MAX_VALUE : morselBytes);
  }

  FileScan<LineMorsel> scan(List<Integer> columns, Predicate<InputFile> wanted, long morselBytes) {
    Predicate<InputFile> hasLines =
        rules.leniency().fails() || multiLine == null ? JsonRecords::hasLines : LineMorsel::isUtf8;
    List<LineMorsel> morsels =
        files.stream()
            .filter(wanted)
            .flatMap(file -> LineMorsel.of(file, morselBytes, hasLines).stream())
            .toList();
    return new FileScan<>(morsels, readers(stored, schema, columns, rules, multiLine));
  }

  private static FileScan.Readers<LineMorsel> readers(
      StructType stored,
      StructType schema,
      List<Integer> columns,
      JsonReader.Rules rules,
      @Nullable Boolean multiLine) {
    return workspace -> new JsonMorselReader(stored, schema, columns, rules, multiLine, workspace);
  }
}
