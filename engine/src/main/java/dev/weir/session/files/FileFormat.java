package dev.weir.session.files;

import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.BucketedTable;
import dev.weir.formats.Buckets;
import dev.weir.formats.FileTable;
import dev.weir.formats.OpenContext;
import dev.weir.formats.Options;
import dev.weir.formats.PartitionedTable;
import dev.weir.formats.csv.CsvTable;
import dev.weir.formats.encoding.OutputFormat;
import dev.weir.formats.files.FileChoice;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.Listing;
import dev.weir.formats.files.OpenFile;
import dev.weir.formats.json.JsonTable;
import dev.weir.formats.parquet.ParquetTable;
import dev.weir.formats.parquet.writing.ParquetOutput;
import dev.weir.formats.text.CsvOutput;
import dev.weir.formats.text.JsonOutput;
import dev.weir.formats.text.PlainOutput;
import dev.weir.formats.text.TextTable;
import dev.weir.tables.Table;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The formats that Weir reads and writes by itself. */
public enum FileFormat implements Format {
  PARQUET("parquet|parq|pq"),
  CSV("csv|tsv"),
  JSON("json|jsonl|ndjson"),
  /** No name gives it, since a table is often saved as .txt. */
  TEXT("(?!)");

  private static final int HEAD_BYTES = 256;
  private static final Pattern JSON_START = Pattern.compile("\uFEFF?\\s*(\\[\\s*)?\\{\\s*[\"}]");

  private final Pattern names;

  FileFormat(String extensions) {
    names = Pattern.compile("(?i)\\.(" + extensions + ")(\\.gz)?$");
  }

  /** Returns the format that a file's name gives, if it gives one. */
  public static Optional<FileFormat> ofName(Path file) {
    return Stream.of(values())
        .filter(format -> format.names.matcher(file.toString()).find())
        .findFirst();
  }

  /** Tells the format of a file by its name, or else by its first bytes. */
  public static FileFormat detect(InputFile input) {
    return ofName(input.path())
        .orElseGet(() -> {
          try (OpenFile file = new OpenFile(input)) {
            ByteBuffer head = ByteBuffer.allocate((int) Math.min(HEAD_BYTES, input.size()));
            file.read(0, head);
            String start = new String(head.array(), StandardCharsets.UTF_8);
            return start.startsWith("PAR1")
                ? PARQUET
                : JSON_START.matcher(start).lookingAt() ? JSON : CSV;
          }
        });
  }

  /**
   * A schema gives the columns of CSV in order and of JSON by name. Parquet keeps its own types.
   */
  public Table open(
      List<Path> paths,
      Map<String, String> options,
      @Nullable StructType schema,
      OpenContext context) {
    return open(paths, Listing.Partitions.ALL, _ -> true, options, schema, context);
  }

  /** Opens some of the files under some paths. */
  public Table open(
      List<Path> paths,
      Listing.Partitions partitions,
      Predicate<InputFile> wanted,
      Map<String, String> options,
      @Nullable StructType schema,
      OpenContext context) {
    return context.withFiles(
        paths,
        partitions,
        found -> {
          List<InputFile> files = found.stream().filter(wanted).toList();
          // A result with no rows may leave a folder with nothing to give its columns.
          return files.isEmpty() && schema != null && paths.stream().allMatch(Listing::matchesAny)
              ? EmptyFolders.of(paths, schema)
              : open(paths, InputFile.requireAny(files, paths), options, schema, context);
        });
  }

  private Table open(
      List<Path> paths,
      List<InputFile> listed,
      Map<String, String> given,
      @Nullable StructType schema,
      OpenContext context) {
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    options.putAll(given);
    List<InputFile> inputs =
        InputFile.requireAny(FileChoice.takenFrom(options).apply(listed), paths);
    String name = InputFile.describe(name().toLowerCase(Locale.ROOT), paths);
    FileTable table =
        PartitionedTable.open(
            inputs,
            schema,
            context,
            (files, columns) -> open(name, files, options, columns, context));
    // Text does not keep the types, and so the hashes, of its keys.
    Optional<Buckets> buckets =
        this == PARQUET && paths.size() == 1 && !paths.getFirst().equals(inputs.getFirst().path())
            ? Buckets.read(paths.getFirst(), inputs)
            : Optional.empty();
    return buckets.map(layout -> BucketedTable.of(table, layout, context)).orElse(table);
  }

  public FileTable open(
      String name,
      List<InputFile> files,
      Map<String, String> options,
      @Nullable StructType schema,
      OpenContext context) {
    return switch (this) {
      case PARQUET -> ParquetTable.open(name, files, options, schema, context);
      case CSV -> CsvTable.open(name, files, inZone(options, context.settings()), schema, context);
      case JSON -> new JsonTable(name, files, inZone(options, context.settings()), schema, context);
      case TEXT -> new TextTable(name, files, options, schema);
    };
  }

  /**
   * Returns some options, with the session's zone if they have none and the format shows timestamps
   * as text.
   */
  public Map<String, String> inZone(Map<String, String> options, Settings settings) {
    Map<String, String> zoned = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    zoned.putAll(options);
    if (this == CSV || this == JSON) {
      zoned.putIfAbsent("timeZone", settings.get(Settings.TIME_ZONE).getId());
    }
    return zoned;
  }

  /** Checks the names of a writer's options, which may include some that are not the format's. */
  public Options outputOptions(Map<String, String> given, List<String> others) {
    List<String> outputOptions =
        switch (this) {
          case PARQUET -> ParquetOutput.OPTIONS;
          case CSV -> CsvOutput.OPTIONS;
          case JSON -> JsonOutput.OPTIONS;
          case TEXT -> PlainOutput.OPTIONS;
        };
    return new Options(
        this == PARQUET ? "Parquet" : name(),
        given,
        Stream.concat(outputOptions.stream(), others.stream()).toList());
  }

  public OutputFormat<?> output(StructType schema, Options options) {
    if (schema.size() == 0) {
      throw new WeirException(ErrorCode.INVALID_QUERY, "There is no column to put in a file.");
    }
    Set<String> seen = new java.util.TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    if (schema.holds(DataType.Kind.CALENDAR_INTERVAL)) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED,
          "No file holds an interval of both months and days. Cast it to a string.");
    }
    for (String name : schema.fieldNames()) {
      if (!seen.add(name) && this != CSV) {
        throw new WeirException(
            ErrorCode.AMBIGUOUS_COLUMN,
            "Several columns are named `" + name + "`. Rename or drop all but one.");
      }
    }
    return switch (this) {
      case PARQUET -> new ParquetOutput(schema, options);
      case CSV -> new CsvOutput(schema, options);
      case JSON -> new JsonOutput(schema, options);
      case TEXT -> new PlainOutput(schema, options);
    };
  }
}
