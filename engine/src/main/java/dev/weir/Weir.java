package dev.weir;

import dev.weir.core.Faults;
import dev.weir.core.LocalPaths;
import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Literal;
import dev.weir.jdbc.SessionSource;
import dev.weir.objects.JavaTables;
import dev.weir.planner.sql.Parameters;
import dev.weir.planner.sql.Sql;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.Term;
import dev.weir.profile.Profile;
import dev.weir.runtime.Engine;
import dev.weir.runtime.cluster.Cluster;
import dev.weir.runtime.profiling.QueryCounts;
import dev.weir.session.ApiAccess;
import dev.weir.session.FileWrites;
import dev.weir.session.NamedTable;
import dev.weir.session.Session;
import dev.weir.session.TableDefinitions;
import dev.weir.session.arguments.Argument;
import dev.weir.session.commands.CatalogStatements;
import dev.weir.session.snapshots.SnapshotFolder;
import dev.weir.tables.InputTable;
import dev.weir.tables.LiteralTable;
import dev.weir.types.StructType;
import dev.weir.vectors.heap.HeapBatch;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * An engine and one session on it. The engine owns memory, worker threads and spill files; a
 * session owns its settings, temporary views and caches. Both are thread-safe.
 *
 * {@snippet :
 * try (Weir weir = Weir.builder().memory("2g").open()) {
 *   weir.read().parquet("orders/").groupBy("customer").count().show();
 * }
 * }
 */
public final class Weir implements AutoCloseable {
  static {
    ApiAccess.INSTANCE.set(new PackageAccess());
  }

  private final Session session;

  private Weir(Session session) {
    this.session = session;
  }

  /** Starts to configure an engine. */
  public static Builder builder() {
    return new Builder();
  }

  /** Opens an engine with the default settings. */
  public static Weir open() {
    return builder().open();
  }

  /** The settings of an engine that is not yet open. Each is checked as it is given. */
  public static final class Builder {
    private Settings settings = Settings.DEFAULTS;
    private Faults faults = Faults.NONE;
    private InstantSource clock = InstantSource.system();

    private final List<Consumer<? super Profile>> listeners = new ArrayList<>();

    private Builder() {}

    /**
     * Gives a listener the profile of each query of any session when it ends, well or not. It is
     * called on the query's thread, so from several at once, and what it throws is only logged.
     */
    public Builder onQuery(Consumer<? super Profile> listener) {
      listeners.add(Objects.requireNonNull(listener));
      return this;
    }

    /** Caps the engine's native memory at a size such as {@code 64m} or {@code 2g}. */
    public Builder memory(String size) {
      return config("memory", size);
    }

    /** Sets the number of worker threads. */
    public Builder threads(int threads) {
      return config("threads", threads);
    }

    /** Sets any setting, by Weir's or Spark's name for it. */
    public Builder config(String key, String value) {
      settings = settings.with(key, value);
      return this;
    }

    /** Sets a setting to a number. */
    public Builder config(String key, long value) {
      return config(key, Long.toString(value));
    }

    /** Turns a setting on or off. */
    public Builder config(String key, boolean value) {
      return config(key, Boolean.toString(value));
    }

    /** Has {@code now()} and the retention of tables read this clock, as a test may want. */
    public Builder clock(InstantSource source) {
      clock = Objects.requireNonNull(source);
      return this;
    }

    Builder faults(Faults injected) {
      faults = injected;
      return this;
    }

    /** Opens the engine, with its first session. */
    public Weir open() {
      return open(null);
    }

    Weir open(@Nullable Cluster cluster) {
      Engine engine = Engine.open(settings, faults, cluster);
      engine.resources().setClock(clock);
      listeners.forEach(engine.resources()::addListener);
      Weir weir;
      try {
        weir = new Weir(new Session(engine));
      } catch (WeirException e) {
        engine.close();
        throw e;
      }
      if (settings.get(Settings.WARM_UP)) {
        var _ = weir.startWarmUp();
      }
      return weir;
    }
  }

  /** Opens another session on the same engine, with the engine's settings and no views. */
  public Weir newSession() {
    return new Weir(session.newSession());
  }

  /**
   * Opens a session for SQL that is not trusted: it cannot change the engine's tables, raise a cap,
   * or name a file outside some folders.
   *
   * @param settings such as {@code files.roots}, {@code query.memory} and {@code query.timeout}
   */
  public Weir newReadOnlySession(Map<String, String> settings) {
    Weir tenant = newSession();
    settings.forEach(tenant.session::set);
    tenant.session.set(Settings.READ_ONLY.key(), "true");
    return tenant;
  }

  /** Opens a read-only session with the engine's settings. */
  public Weir newReadOnlySession() {
    return newReadOnlySession(Map.of());
  }

  /**
   * Returns JDBC connections to this engine. Each is a new session, under this one's limits, which
   * sees the engine's tables but not the session's views.
   */
  public DataSource dataSource() {
    return SessionSource.of(session);
  }

  /**
   * Runs some seconds of made-up queries in the background, so that the JVM has compiled the engine
   * before real ones come. They keep within the engine's memory and take turns with other queries,
   * and are in no metric, log or listener. Cancelling the future, or closing the engine, stops
   * them.
   */
  public CompletableFuture<Void> warmUp() {
    if (session.settings().get(Settings.READ_ONLY)) {
      throw new WeirException(
          ErrorCode.ACCESS_DENIED, "A read-only session cannot start a warm-up.");
    }
    return startWarmUp();
  }

  private CompletableFuture<Void> startWarmUp() {
    return session
        .background()
        .start(() -> {
          new WarmUp(() -> new Weir(session.newUnreportedSession())).run(session.settings());
          return null;
        });
  }

  /** Returns the session's settings. */
  public RuntimeConfig conf() {
    return new RuntimeConfig(session);
  }

  /**
   * Takes SQL and returns its rows. A query runs when they are asked for, and any other statement
   * runs now. Of several statements, separated by semicolons, the last one's rows are returned.
   */
  public DataFrame sql(String text) {
    return sql(text, Parameters.NONE);
  }

  /** Takes SQL with a value for each {@code ?}, in order. A value is a constant, and never SQL. */
  public DataFrame sql(String text, @Nullable Object[] values) {
    return sql(text, new Parameters(Stream.of(values).map(Weir::parameter).toList(), Map.of()));
  }

  /** Takes SQL with a value for each {@code :name}. A value is a constant, and never SQL. */
  public DataFrame sql(String text, Map<String, ? extends @Nullable Object> values) {
    Map<String, Literal> named = new HashMap<>();
    values.forEach((name, value) -> named.put(name, parameter(value)));
    return sql(text, new Parameters(List.of(), named));
  }

  private static Literal parameter(@Nullable Object value) {
    return value instanceof Column column && column.term() instanceof Term.Constant constant
        ? constant.literal()
        : Argument.constant(value);
  }

  private DataFrame sql(String text, Parameters parameters) {
    Deque<DataFrame> last = new ArrayDeque<>();
    run(
        text,
        parameters,
        result -> {
          last.clear();
          last.add(result);
        });
    if (last.isEmpty()) {
      throw new WeirException(ErrorCode.SYNTAX_ERROR, "The text holds no SQL statement.");
    }
    return last.getFirst();
  }

  /**
   * Returns the local file or folder that some text names, as reading and writing do: a path or a
   * {@code file:} URI. Any other scheme is refused.
   */
  public static Path localPath(String text) {
    return LocalPaths.parse(text);
  }

  /**
   * Parses a whole script, then takes its statements in order, handing each one's rows to a
   * consumer before going on. A statement that has no result gives a DataFrame with no columns.
   */
  public void sqlScript(String text, Consumer<? super DataFrame> consumer) {
    run(text, Parameters.NONE, consumer);
  }

  private void run(String text, Parameters parameters, Consumer<? super DataFrame> consumer) {
    session.requireOpen();
    CatalogStatements.all(session)
        .run(text, parameters, rows -> consumer.accept(new DataFrame(session, rows)));
  }

  /**
   * Returns a view or a table, by a name such as {@code orders} or {@code sales.orders}, in any
   * case. A table of files is as it is now.
   */
  public DataFrame table(String name) {
    return frame(new QueryTree.Named(session.catalog().parse(name).parts(), Position.NONE));
  }

  /** Returns the schemas, tables and views that the session can name. */
  public WeirCatalog catalog() {
    return new WeirCatalog(session);
  }

  /** Removes a temporary view and its cache, and returns whether there was one. */
  public boolean dropTempView(String name) {
    return session.catalog().drop(name);
  }

  /**
   * Returns the numbers from 0 up to but not including {@code end}, in a bigint column {@code id}.
   */
  public DataFrame range(long end) {
    return range(0, end);
  }

  /** Returns the numbers from {@code start} up to but not including {@code end}. */
  public DataFrame range(long start, long end) {
    return range(start, end, 1);
  }

  /**
   * Returns the numbers from {@code start}, in steps of either sign, that come before {@code end}.
   */
  public DataFrame range(long start, long end, long step) {
    List<Term> bounds =
        Stream.of(start, end, step).map(bound -> functions.lit(bound).term()).toList();
    return frame(new QueryTree.TableFunction("range", bounds, Position.NONE));
  }

  /** Copies rows whose values are of the classes that {@link dev.weir.types.DataTypes} lists. */
  public DataFrame createDataFrame(List<Row> rows, StructType schema) {
    return frame(new QueryTree.Stored(JavaTables.of(rows, schema, Encoder.ROWS.writer())));
  }

  /** Copies rows, under a schema such as {@code id INT NOT NULL, name STRING}. */
  public DataFrame createDataFrame(List<Row> rows, String schema) {
    return createDataFrame(rows, Sql.schema(schema));
  }

  /**
   * Copies records or beans, with a column for each property. As in Spark, a {@code BigDecimal}
   * becomes a {@code decimal(38,18)} and an enum its name.
   */
  public <T> DataFrame createDataFrame(List<? extends T> objects, Class<T> type) {
    return frame(new QueryTree.Stored(JavaTables.ofObjects(objects, type)));
  }

  /** Copies a batch's rows. */
  public DataFrame createDataFrame(ColumnBatch batch) {
    return frame(
        new QueryTree.Stored(
            new LiteralTable(
                "local rows", new HeapBatch(batch.schema).add(batch.rows, 0, batch.size()))));
  }

  /** Copies objects. */
  public <T> Dataset<T> createDataset(List<? extends T> objects, Encoder<T> encoder) {
    return frame(
            new QueryTree.Stored(JavaTables.<T>of(objects, encoder.schema(), encoder.writer())))
        .as(encoder);
  }

  /** Returns a DataFrame with no rows and no columns. */
  public DataFrame emptyDataFrame() {
    return range(0).select();
  }

  /** Makes an empty table, under a name that every session of the engine sees. */
  public MemoryTable createTable(String name, StructType schema) {
    return createTable(name, schema, List.of());
  }

  /** Makes an empty table with a schema such as {@code id BIGINT NOT NULL, name STRING}. */
  public MemoryTable createTable(String name, String schema) {
    return createTable(name, Sql.schema(schema));
  }

  /** Makes an empty table with a primary key, whose columns are never null. */
  public MemoryTable createTable(String name, StructType schema, String key, String... more) {
    return createTable(name, schema, Stream.concat(Stream.of(key), Stream.of(more)).toList());
  }

  /**
   * Makes an empty table with a primary key, and a schema such as {@code id BIGINT, name STRING}.
   */
  public MemoryTable createTable(String name, String schema, String key, String... more) {
    return createTable(name, Sql.schema(schema), key, more);
  }

  private MemoryTable createTable(String name, StructType schema, List<String> key) {
    List<Statement.Column> columns = schema.fields().stream().map(Statement.Column::new).toList();
    return new MemoryTable(
        new NamedTable(
            session,
            new TableDefinitions(session).create(name, columns, key, false, _ -> {}),
            true));
  }

  /**
   * Returns a handle of a table that exists, however it was made. Closing the handle does not drop
   * the table.
   */
  public MemoryTable memoryTable(String name) {
    return new MemoryTable(NamedTable.find(session, name));
  }

  /**
   * Makes a table from the snapshot in a folder, with its rows, key, indexes, retention and
   * position.
   *
   * @throws WeirException {@code FILE_NOT_FOUND} if there is none, or {@code MALFORMED_FILE} if it
   *     is damaged
   */
  public MemoryTable restoreTable(String name, Path folder) {
    return new MemoryTable(
        new NamedTable(session, new SnapshotFolder(session, folder).restore(name), true));
  }

  /**
   * Builds a hash table of some rows by their unique keys, which joins on those keys then share.
   *
   * @throws WeirException {@code BROADCAST_LIMIT} or {@code DUPLICATE_KEY}
   */
  public BroadcastTable createBroadcastTable(
      String name, DataFrame rows, String key, String... more) {
    return new BroadcastTable(
        session, name, rows, Stream.concat(Stream.of(key), Stream.of(more)).toList());
  }

  /**
   * Plans a query, or an INSERT, UPDATE, DELETE or MERGE, once, to be run many times. Its
   * parameters are {@code ?} or {@code :name}. The syntax is checked now, and the names and types
   * at its first run.
   */
  public PreparedQuery prepare(String sql) {
    String text = session.withVariables(sql);
    Sql.check(text);
    return new PreparedQuery(session, session.prepared().of(text));
  }

  /** Makes a place for rows that each {@link QueryCall} gives, which is a temporary view too. */
  public DataFrame input(String name, StructType schema) {
    DataFrame place = frame(new QueryTree.Stored(new InputTable(name, schema)));
    place.createOrReplaceTempView(name);
    return place;
  }

  /** Makes an input with a schema such as {@code id BIGINT NOT NULL, name STRING}. */
  public DataFrame input(String name, String schema) {
    return input(name, Sql.schema(schema));
  }

  /** Returns where Java functions are registered. */
  public UserFunctions udf() {
    return new UserFunctions(session);
  }

  /** Returns the engine's memory, queue and query times. It is cheap enough to poll. */
  public Metrics metrics() {
    session.requireOpen();
    Engine engine = session.engine();
    QueryCounts counts = engine.counts();
    return new Metrics(
        engine.resources().settings().get(Settings.MEMORY),
        engine.resources().usedBytes(),
        engine.resources().sharedTableBytes(),
        engine.resources().bytesOnDisk(),
        counts.spilledBytes.sum(),
        engine.resources().runningQueries(),
        engine.resources().queuedQueries(),
        counts.succeeded(),
        counts.failed.sum(),
        counts.totalTime(),
        counts.percentile(0.5),
        counts.percentile(0.99),
        counts.reclaimedCursors.sum());
  }

  /** Starts a file of partitions by the hash of some columns or, with none, evenly filled. */
  public ShuffleWriter shuffleWriter(Path file, StructType schema, int partitions, String... keys) {
    return new ShuffleWriter(session, file, schema, partitions, List.of(keys));
  }

  /** Starts a file of partitions with a schema such as {@code id BIGINT NOT NULL, name STRING}. */
  public ShuffleWriter shuffleWriter(Path file, String schema, int partitions, String... keys) {
    return shuffleWriter(file, Sql.schema(schema), partitions, keys);
  }

  /** Opens files that writers committed with the same columns, keys and number of partitions. */
  public ShuffleReader shuffleReader(Path... files) {
    session.requireOpen();
    return new ShuffleReader(session, List.of(files));
  }

  /** Starts to describe files to read. */
  public DataFrameReader read() {
    return new DataFrameReader(session);
  }

  /**
   * Merges the small files of each folder and bucket under a path, all or nothing, and returns how
   * many files that replaced. A DataFrame that was read from the path before must be read again.
   */
  public long compact(String path) {
    return compact(path, Map.of());
  }

  /** Merges small files, with options such as {@code targetFileSize}. */
  public long compact(String path, Map<String, String> options) {
    return new FileWrites(session).compact(session.path(path), options);
  }

  /** Returns the report of the query that the session finished last, on any thread. */
  public Optional<QueryReport> lastQuery() {
    return session.queries().lastQuery().map(QueryReport::new);
  }

  /** Returns how far each of the session's running queries has come, for another thread to show. */
  public List<QueryProgress> progress() {
    return session.queries().progress().stream()
        .map(stage ->
            new QueryProgress(
                stage.number(),
                stage.rows(),
                DoubleStream.of(stage.fraction()).filter(Double::isFinite).findAny()))
        .toList();
  }

  /** Stops the session's running and waiting queries, which fail with {@code CANCELLED}. */
  public void cancelAll() {
    session.queries().cancelAll();
  }

  /**
   * Stops the session's queries and frees its caches. Closing the first session closes the engine
   * and every other session too. Closing again does nothing.
   */
  @Override
  public void close() {
    session.close();
  }

  /** Closes the session, as {@link #close} does. */
  public void stop() {
    close();
  }

  Engine engine() {
    return session.engine();
  }

  DataFrame frame(QueryTree query) {
    return new DataFrame(session, session.analyze(query));
  }
}
