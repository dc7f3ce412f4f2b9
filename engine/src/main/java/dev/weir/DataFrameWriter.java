package dev.weir;

import dev.weir.core.NearMatch;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.output.Destination;
import dev.weir.planner.syntax.Statement;
import dev.weir.session.Arrangement;
import dev.weir.session.FileWrites;
import dev.weir.session.Session;
import dev.weir.session.commands.TableWrites;
import dev.weir.session.files.Format;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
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
  private @Nullable Format format;
  private Arrangement arrangement = Arrangement.NONE;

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

  /**
   * Chooses {@code parquet}, {@code csv} or {@code json} for {@link #save}; or {@code delta} or
   * {@code arrow}, if its artifact is on the class path.
   */
  public DataFrameWriter format(String name) {
    format = Format.named(name);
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
    arrangement = arrangement.partitionedBy(session, frame.relation(), List.of(columns));
    return this;
  }

  /**
   * Distributes the rows of each folder into files by Spark's hash of some columns. Parquet tables
   * that are bucketed alike join and aggregate on those columns with no exchange.
   */
  public DataFrameWriter bucketBy(int buckets, String first, String... more) {
    arrangement = arrangement.bucketedBy(session, frame.relation(), buckets, names(first, more));
    return this;
  }

  /**
   * Sorts the rows of each folder and bucket, ascending, through its files in their names' order.
   */
  public DataFrameWriter sortBy(String first, String... more) {
    arrangement = arrangement.sortedBy(session, frame.relation(), names(first, more));
    return this;
  }

  private static List<String> names(String first, String... more) {
    return Stream.concat(Stream.of(first), Stream.of(more)).toList();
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

  /** Writes a folder of files with a line for each value of the one column. */
  public void text(String path) {
    format("text").save(path);
  }

  /** Writes to the path that the option {@code path} gives. */
  public void save() {
    String path = options.remove("path");
    if (path == null) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT, "Give the path, as an argument or as the option `path`.");
    }
    try {
      save(path);
    } finally {
      options.put("path", path);
    }
  }

  /** Writes in the chosen format, or else the one that the path's name gives, or else Parquet. */
  public void save(String path) {
    Path target = session.path(path);
    Format chosen = format != null ? format : Format.ofOutput(target);
    new FileWrites(session).write(frame.relation(), arrangement, chosen, options, target, mode);
  }

  /**
   * Writes a table of the catalog, which is external if there is the option {@code path}. An append
   * matches columns by name. An overwrite replaces the table, or only the rows of a Delta table.
   */
  public void saveAsTable(String name) {
    table(name).save(mode);
  }

  /**
   * Adds to a table that exists, or with the mode {@code overwrite} replaces its rows, matching
   * columns by position as INSERT does.
   */
  public void insertInto(String name) {
    if (!arrangement.equals(Arrangement.NONE)) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "insertInto takes the partitions and buckets of the table, and not of the writer.");
    }
    table(name).insert(false, mode == Destination.Mode.OVERWRITE, null);
  }

  private TableWrites table(String name) {
    Map<String, String> others = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    others.putAll(options);
    String location = others.remove("path");
    Function<List<Integer>, List<String>> names =
        places -> places.stream().map(place -> frame.schema().field(place).name()).toList();
    if (arrangement.buckets() == 0 && !arrangement.order().isEmpty()) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT, "For a table, sortBy goes with bucketBy.");
    }
    return new TableWrites(
        session,
        session.catalog().parse(name),
        frame.relation(),
        new Statement.Storage(
            format == null ? null : Format.nameOf(format),
            location,
            others,
            names.apply(arrangement.partitions()),
            arrangement.buckets() == 0
                ? null
                : new Statement.Bucketing(
                    names.apply(arrangement.bucketKeys()),
                    names.apply(arrangement.order()),
                    arrangement.buckets())),
        Map.of());
  }

  /**
   * Runs the query, then writes its rows in order to a stream, which is flushed and left open. The
   * format must have been chosen.
   */
  public void save(OutputStream out) {
    if (format == null) {
      throw new WeirException(ErrorCode.INVALID_ARGUMENT, "Choose a format for the stream.");
    }
    new FileWrites(session).write(frame.relation(), arrangement, format.own(), options, out);
  }
}
