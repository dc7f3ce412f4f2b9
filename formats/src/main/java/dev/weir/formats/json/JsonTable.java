package dev.weir.formats.json;

import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Expression;
import dev.weir.expressions.table.ColumnStatistics;
import dev.weir.formats.FileScan;
import dev.weir.formats.FileTable;
import dev.weir.formats.InputFile;
import dev.weir.formats.Options;
import dev.weir.formats.TextFiles;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** JSON Lines files, whose columns are the names in their objects. */
public final class JsonTable implements FileTable {
  private static final long GLANCE_BYTES = 64 * Sizes.KIB;
  private static final int MOST_COLUMNS = 10_000;

  private final String name;
  private final List<InputFile> files;
  private final boolean inferred;
  private final StructType schema;
  private final long rows;
  private final Map<String, JsonGuess> guesses = new LinkedHashMap<>();

  /** With a schema, its columns are picked by name; without, they are found in the first lines. */
  public JsonTable(
      String name, List<InputFile> files, Map<String, String> given, @Nullable StructType columns) {
    this.name = name;
    this.files = files;
    inferred = columns == null;
    long sampleSize = new Options("JSON", given, List.of("sampleSize")).sampleSize();
    rows = survey(inferred ? sampleSize : GLANCE_BYTES);
    schema =
        columns != null
            ? new StructType(columns.fields().stream().map(StructField::asNullable).toList())
            : JsonGuess.struct(guesses);
    if (schema.size() == 0) {
      throw new WeirException(
          ErrorCode.MALFORMED_FILE,
          files.getFirst().path() + " has no fields, so its columns are unknown. Give a schema.");
    }
  }

  /** Reads about this much text, and returns a guess at the number of rows in all of it. */
  private long survey(long size) {
    JsonRecords.Fields fields =
        (field, value) -> {
          if (inferred) {
            guesses.computeIfAbsent(field, _ -> new JsonGuess()).see(value);
          }
        };
    long seen = 0;
    long bytes = 0;
    for (InputFile file : files) {
      try (JsonRecords records = new JsonRecords(new JsonPiece(file, 0, file.size()))) {
        while (records.next(fields)) {
          seen++;
          if (guesses.size() > MOST_COLUMNS) {
            throw records.error(
                ErrorCode.LIMIT_EXCEEDED, "there are more than the limit of 10,000 columns.");
          } else if (bytes + records.bytes() > size) {
            double ratio =
                files.stream()
                    .filter(JsonPiece::isGzip)
                    .findFirst()
                    .map(TextFiles::gzipRatio)
                    .orElse(1.0);
            double total =
                files.stream()
                    .mapToDouble(
                        each -> (double) each.size() * (JsonPiece.isGzip(each) ? ratio : 1))
                    .sum();
            return Math.max(
                seen, (long) (total / (double) (bytes + records.bytes()) * (double) seen));
          }
        }
        bytes += records.bytes();
      }
    }
    return seen;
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
  public ColumnStatistics statistics(int column) {
    JsonGuess guess = guesses.get(schema.field(column).name());
    return guess == null ? ColumnStatistics.UNKNOWN : guess.statistics();
  }

  @Override
  public long estimatedRows() {
    return rows;
  }

  @Override
  public FileScan<?> scan(
      List<Integer> columns, List<Expression> filters, Predicate<InputFile> wanted) {
    return scan(columns, wanted, Sizes.MIB);
  }

  FileScan<JsonPiece> scan(List<Integer> columns, Predicate<InputFile> wanted, long pieceBytes) {
    List<JsonPiece> pieces =
        files.stream()
            .filter(wanted)
            .flatMap(file -> JsonPiece.of(file, pieceBytes).stream())
            .toList();
    return new FileScan<>(pieces.iterator(), pieces.size(), readers(schema, columns, inferred));
  }

  private static FileScan.Readers<JsonPiece> readers(
      StructType schema, List<Integer> columns, boolean inferred) {
    return workspace -> new JsonPieceReader(schema, columns, inferred, workspace);
  }
}
