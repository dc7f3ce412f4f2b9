package dev.weir;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.files.ChannelContents;
import dev.weir.formats.files.InputFile;
import dev.weir.planner.sql.Sql;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.session.FileAccess;
import dev.weir.session.Session;
import dev.weir.session.files.FileFormat;
import dev.weir.session.files.Format;
import dev.weir.types.StructType;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Describes files to read, for one thread. Their columns are found at once, and their rows are read
 * by each query. A path is a file, a folder of files or a glob.
 */
public final class DataFrameReader {
  private final Session session;
  private final SortedMap<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private @Nullable StructType schema;
  private @Nullable Format format;

  DataFrameReader(Session session) {
    this.session = session;
  }

  /** Sets an option, such as {@code header}, {@code sep} or {@code nullValue}. */
  public DataFrameReader option(String name, String value) {
    options.put(name, Objects.requireNonNull(value, name));
    return this;
  }

  /** Turns an option on or off. */
  public DataFrameReader option(String name, boolean value) {
    return option(name, Boolean.toString(value));
  }

  /** Sets an option to a number. */
  public DataFrameReader option(String name, long value) {
    return option(name, Long.toString(value));
  }

  /** Sets several options. */
  public DataFrameReader options(Map<String, String> more) {
    more.forEach(this::option);
    return this;
  }

  /** Gives the columns: of CSV in the order of its fields, and of the others by name. */
  public DataFrameReader schema(StructType columns) {
    schema = columns;
    return this;
  }

  /** Gives the columns as text, such as {@code id INT, name STRING}. */
  public DataFrameReader schema(String columns) {
    return schema(Sql.schema(columns));
  }

  /**
   * Chooses {@code parquet}, {@code csv}, {@code json} or {@code text} for {@link #load}; or {@code
   * delta} or {@code arrow}, if its artifact is on the class path.
   */
  public DataFrameReader format(String name) {
    format = Format.named(name);
    return this;
  }

  /** Reads CSV. Unless told otherwise, it takes a header and infers the types. */
  public DataFrame csv(String... paths) {
    return format("csv").load(paths);
  }

  /** Reads JSON: an object on each line, or an array of objects. */
  public DataFrame json(String... paths) {
    return format("json").load(paths);
  }

  /** Reads each line as a row of one column, {@code value}. */
  public DataFrame text(String... paths) {
    return format("text").load(paths);
  }

  /** Reads each line as a string. */
  public Dataset<String> textFile(String... paths) {
    return text(paths).select("value").as(Encoders.STRING());
  }

  /** Reads Parquet. A schema's columns and fields are picked by name and cast, or else are null. */
  public DataFrame parquet(String... paths) {
    return format("parquet").load(paths);
  }

  /**
   * Reads a table or a view by its name. A Delta table takes the options {@code versionAsOf} and
   * {@code timestampAsOf}.
   */
  public DataFrame table(String name) {
    return new DataFrame(
        session,
        session.analyze(
            new QueryTree.Named(
                session.catalog().parse(name).parts(), Map.copyOf(options), Position.NONE)));
  }

  /**
   * Reads the chosen format, or else that of the first file, going by its name and first bytes.
   * With no path, it reads the one that the options give.
   */
  public DataFrame load(String... paths) {
    Map<String, String> options = new TreeMap<>(this.options);
    String named = options.remove("path");
    if (named != null && paths.length > 0) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT, "Give the path as an option or as an argument, not both.");
    }
    List<Path> parsed = named == null ? parse(paths) : parse(named);
    Format chosen = format != null ? format : new FileAccess(session).formatOf(parsed);
    return new DataFrame(
        session, session.analyze(new FileAccess(session).read(chosen, parsed, options, schema)));
  }

  /** Reads CSV from a stream, as {@link #load(InputStream)} does. */
  public DataFrame csv(InputStream in) {
    return format("csv").load(in);
  }

  /** Reads JSON Lines from a stream, as {@link #load(InputStream)} does. */
  public DataFrame json(InputStream in) {
    return format("json").load(in);
  }

  /** Reads strings as the lines of CSV, now, as {@link #load(InputStream)} does. */
  public DataFrame csv(Dataset<String> lines) {
    return format("csv").loadLines(lines);
  }

  /** Reads strings as JSON objects, now, as {@link #load(InputStream)} does. */
  public DataFrame json(Dataset<String> lines) {
    return format("json").loadLines(lines);
  }

  @SuppressWarnings("JdkObsolete") // SequenceInputStream takes nothing else.
  private DataFrame loadLines(Dataset<String> lines) {
    try (RowIterator rows = lines.toDF().na().drop().toLocalIterator()) {
      return load(
          new SequenceInputStream(
              new Enumeration<InputStream>() {
                @Override
                public boolean hasMoreElements() {
                  return rows.hasNext();
                }

                @Override
                public InputStream nextElement() {
                  return new ByteArrayInputStream(
                      (rows.next().getString(0) + "\n").getBytes(StandardCharsets.UTF_8));
                }
              }));
    }
  }

  /**
   * Reads a stream to its end now, and leaves it open. The rows are cached, and can spill; they
   * last until {@link DataFrame#unpersist} or the session closes. Without a chosen format, the
   * first bytes decide.
   */
  public DataFrame load(InputStream in) {
    Objects.requireNonNull(in, "in");
    return new FileAccess(session)
        .withBytes(
            in,
            bytes -> {
              DataFrame rows =
                  read(format != null ? format.own() : FileFormat.detect(bytes), bytes).cache();
              rows.count();
              return rows;
            });
  }

  /**
   * Reads one Parquet file from a channel, of which each query reads only the parts that it needs.
   * The caller keeps it open and unchanged, and does not move its position, while queries use it.
   */
  public DataFrame parquet(SeekableByteChannel channel) {
    return read(FileFormat.PARQUET, ChannelContents.of(channel));
  }

  private DataFrame read(FileFormat chosen, InputFile bytes) {
    return new DataFrame(
        session, session.analyze(new FileAccess(session).read(chosen, bytes, options, schema)));
  }

  private List<Path> parse(String... paths) {
    if (paths.length == 0) {
      throw new WeirException(ErrorCode.INVALID_ARGUMENT, "Give at least one path to read.");
    }
    return Stream.of(paths).map(session::path).toList();
  }
}
