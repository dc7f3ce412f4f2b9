package dev.weir;

import dev.weir.core.NearMatch;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.Options;
import dev.weir.formats.output.Destination;
import dev.weir.formats.output.WriteOptions;
import dev.weir.session.FileAccess;
import dev.weir.session.FileFormat;
import dev.weir.session.FilePaths;
import dev.weir.session.Session;
import dev.weir.types.DataTypes;
import dev.weir.types.StructType;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Describes how to write a DataFrame, for one thread. A write to a path is all or nothing: until it
 * succeeds, readers see what was there before.
 */
public final class DataFrameWriter {
  private static final Map<String, Destination.Mode> MODES =
      new TreeMap<>(
          Map.of(
              "error", Destination.Mode.ERROR,
              "errorifexists", Destination.Mode.ERROR,
              "ignore", Destination.Mode.IGNORE,
              "append", Destination.Mode.APPEND,
              "overwrite", Destination.Mode.OVERWRITE));

  private final Session session;
  private final DataFrame frame;
  private final Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private Destination.Mode mode = Destination.Mode.ERROR;
  private @Nullable FileFormat format;
  private List<Integer> partitions = List.of();
  private List<Integer> order = List.of();

  DataFrameWriter(Session session, DataFrame frame) {
    this.session = session;
    this.frame = frame;
  }

  /**
   * Says what to do if the path exists.
   *
   * @param name errorifexists (the default), ignore, append or overwrite
   */
  public DataFrameWriter mode(String name) {
    Destination.Mode found = MODES.get(name.toLowerCase(Locale.ROOT));
    if (found == null) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "There is no mode `" + name + "`." + NearMatch.suggest(name, MODES.keySet()));
    }
    mode = found;
    return this;
  }

  /** Says what to do if the path exists. */
  public DataFrameWriter mode(SaveMode choice) {
    return mode(choice.name());
  }

  /** Chooses {@code parquet}, {@code csv} or {@code json} for {@link #save}. */
  public DataFrameWriter format(String name) {
    format = FileFormat.named(name);
    return this;
  }

  /** Sets an option, such as {@code compression} or {@code singleFile}. */
  public DataFrameWriter option(String name, String value) {
    options.put(name, Objects.requireNonNull(value, name));
    return this;
  }

  /** Turns an option on or off. */
  public DataFrameWriter option(String name, boolean value) {
    return option(name, Boolean.toString(value));
  }

  /** Sets an option, such as {@code maxRecordsPerFile}, to a number. */
  public DataFrameWriter option(String name, long value) {
    return option(name, Long.toString(value));
  }

  /** Sets several options. */
  public DataFrameWriter options(Map<String, String> more) {
    more.forEach(this::option);
    return this;
  }

  /**
   * Puts the rows in nested {@code column=value} folders, and leaves those columns out of the
   * files. An overwrite then replaces only the folders that it writes.
   */
  public DataFrameWriter partitionBy(String... columns) {
    List<Integer> found = find(Stream.of(columns));
    for (int column : found) {
      if (frame.schema().field(column).dataType().equals(DataTypes.BinaryType)) {
        throw new WeirException(
            ErrorCode.TYPE_MISMATCH,
            "`" + frame.columns()[column] + "` is binary, which cannot name a folder.");
      }
    }
    partitions = found;
    return this;
  }

  /** Sorts the rows of each folder, ascending, through its files in the order of their names. */
  public DataFrameWriter sortBy(String first, String... more) {
    order = find(Stream.concat(Stream.of(first), Stream.of(more)));
    return this;
  }

  private List<Integer> find(Stream<String> columns) {
    // Selecting the name refuses one that is unknown or ambiguous, as any query would.
    return columns
        .map(name ->
            frame
                .schema()
                .fieldIndex(frame.select(new Column(ColumnNames.exact(name))).columns()[0]))
        .distinct()
        .toList();
  }

  /** Writes a folder of Parquet files. */
  public void parquet(String path) {
    format("parquet").save(path);
  }

  /** Writes a folder of CSV files, each with a header. */
  public void csv(String path) {
    format("csv").save(path);
  }

  /** Writes a folder of JSON Lines files. */
  public void json(String path) {
    format("json").save(path);
  }

  /** Writes in the chosen format, or else the one that the path's name gives, or else Parquet. */
  public void save(String path) {
    Path target = FilePaths.parse(path);
    FileFormat chosen =
        format != null ? format : FileFormat.ofName(target).orElse(FileFormat.PARQUET);
    Options checked = chosen.outputOptions(options, WriteOptions.NAMES);
    List<String> keys = partitions.stream().map(column -> frame.columns()[column]).toList();
    Destination destination = new Destination(target, mode, keys, WriteOptions.of(checked));
    new FileAccess(session)
        .write(arranged().relation(), chosen.output(fileSchema(), checked), destination);
  }

  /**
   * Runs the query, then writes its rows in order to a stream, which is flushed and left open. The
   * format must have been chosen.
   */
  public void save(OutputStream out) {
    if (format == null || !partitions.isEmpty()) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT, "A stream needs a format, and cannot be partitioned.");
    }
    new FileAccess(session)
        .write(
            arranged().relation(),
            format.output(fileSchema(), format.outputOptions(options, List.of())),
            out);
  }

  private List<Integer> fileColumns() {
    return IntStream.range(0, frame.schema().size())
        .filter(column -> !partitions.contains(column))
        .boxed()
        .toList();
  }

  private StructType fileSchema() {
    return new StructType(fileColumns().stream().map(frame.schema()::field).toList());
  }

  /** Sorting brings each folder's rows together, so one file is open however many there are. */
  private DataFrame arranged() {
    if (partitions.isEmpty() && order.isEmpty()) {
      return frame;
    }
    // Names may repeat, so the columns go by their places.
    DataFrame numbered =
        frame.toDF(
            IntStream.range(0, frame.schema().size())
                .mapToObj(column -> "c" + column)
                .toArray(String[]::new));
    return numbered
        .orderBy(numbered(partitions, order))
        .select(numbered(fileColumns(), partitions));
  }

  private static Column[] numbered(List<Integer> first, List<Integer> second) {
    return Stream.concat(first.stream(), second.stream())
        .map(column -> functions.col("c" + column))
        .toArray(Column[]::new);
  }
}
