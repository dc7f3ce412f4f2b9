package dev.weir.session;

import dev.weir.core.LocalPaths;
import dev.weir.core.RemoteVolume;
import dev.weir.core.Settings;
import dev.weir.core.UserCode;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.ParameterValues;
import dev.weir.expressions.eval.Constants;
import dev.weir.expressions.time.Zone;
import dev.weir.formats.OpenContext;
import dev.weir.formats.files.Roots;
import dev.weir.formats.objects.ObjectStores;
import dev.weir.planner.LiftedConstants;
import dev.weir.planner.Planner;
import dev.weir.planner.analysis.Catalog;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.sql.Parameters;
import dev.weir.planner.sql.Sql;
import dev.weir.planner.sql.Variables;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.SqlFunction;
import dev.weir.planner.syntax.Statement;
import dev.weir.runtime.Engine;
import dev.weir.session.files.FilePaths;
import dev.weir.session.warehouse.Warehouse;
import dev.weir.shuffle.files.SpillDirectory;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One user's state on an engine: settings, names and caches. Thread-safe. */
public final class Session {
  private final Engine engine;
  private final Constants constants;
  private final Planner planner;
  private final SessionCatalog catalog;
  private final SessionQueries queries;
  private final SessionCalls calls;
  private final ObjectStores objects;
  private final Set<CacheEntry> caches = ConcurrentHashMap.newKeySet();

  /** The session that opened the engine, whose closing ends this one too. */
  private final Session first;

  private final Map<String, StoredTable> tables;
  private final Warehouse warehouse;
  private final RepeatedQueries.Kept repeats;
  private final SessionSettings settings;
  private final PreparedQueries prepared = new PreparedQueries(this);
  private @Nullable Background background;

  private volatile boolean closed;

  /** Makes the first session of an engine, which owns it. */
  public Session(Engine engine) {
    this(engine, null, engine.resources().settings());
  }

  private Session(Engine engine, @Nullable Session first, Settings start) {
    this.engine = engine;
    this.first = first == null ? this : first;
    objects =
        first == null ? new ObjectStores(start, () -> SpillDirectory.parent(start)) : first.objects;
    tables = first == null ? new ConcurrentHashMap<>() : first.tables;
    settings = new SessionSettings(start);
    repeats =
        first == null
            ? new RepeatedQueries.Kept(engine.resources().memory.pool.limit())
            : first.repeats;
    warehouse =
        first != null
            ? first.warehouse
            : new Warehouse(
                start
                    .find(Settings.WAREHOUSE)
                    .map(text -> path(text).toAbsolutePath())
                    .orElse(null),
                engine.resources().faults());
    constants =
        new Constants(
            computation -> engine.resources().withBudget("Planning", computation),
            start,
            engine.resources().clock());
    planner = new Planner(constants);
    calls = new SessionCalls(this, first == null ? null : first.calls);
    queries = new SessionQueries(this, engine, planner, calls);
    catalog = new SessionCatalog(this, first == null ? null : first.catalog);
  }

  public Session newSession() {
    requireOpen();
    return new Session(engine, first, settings.caps());
  }

  /** Makes a session with the engine's limits, whose queries are in no metric, log or listener. */
  public Session newUnreportedSession() {
    requireOpen();
    return new Session(
        engine,
        first,
        engine
            .resources()
            .settings()
            .with(Settings.REPORTED.key(), "false")
            .with(Settings.READ_ONLY.key(), "false"));
  }

  public Engine engine() {
    return engine;
  }

  public SessionCatalog catalog() {
    requireOpen();
    return catalog;
  }

  public Settings settings() {
    return settings.current();
  }

  /** Returns the zone in which timestamps are now read and shown. */
  public Zone zone() {
    return Zone.of(settings());
  }

  /** Returns the engine's tables, by their names in lower case. */
  Map<String, StoredTable> tables() {
    return tables;
  }

  RepeatedQueries.Kept repeats() {
    return repeats;
  }

  public Warehouse warehouse() {
    return warehouse;
  }

  public void reset(@Nullable String key) {
    settings.reset(key);
  }

  public void set(String key, String value) {
    requireOpen();
    settings.set(key, value);
  }

  /**
   * Parses, analyses or opens files under the session's timeout, its cancellation and the limit on
   * heap. The work must change nothing that outlives it until its last step.
   */
  public <T> T planning(Supplier<T> work) {
    return calls.plan(work);
  }

  /** Parses statements whose parameters have values. */
  public List<Statement> parse(String text, Parameters parameters) {
    return planning(() -> Sql.script(withVariables(text), parameters));
  }

  /** Returns SQL with the present value of each variable that it names. */
  public String withVariables(String text) {
    return Variables.substitute(text, name -> Statements.variable(settings(), name));
  }

  public Relation analyze(QueryTree query) {
    return analyze(query, catalog());
  }

  public Relation analyze(QueryTree query, Catalog names) {
    return planning(() -> planner.analyze(query, names));
  }

  public Relation analyze(Statement.Rows rows, Catalog names) {
    return planning(() -> planner.analyze(rows, names));
  }

  public void check(SqlFunction function, Position position) {
    var _ =
        planning(() -> {
          planner.check(function, catalog(), position);
          return function;
        });
  }

  boolean slotsChangeNothing(Relation withSlots, Relation withConstants, ParameterValues values) {
    return planning(() -> planner.slotsChangeNothing(withSlots, withConstants, values));
  }

  LiftedConstants lift(Relation relation) {
    return planner.lift(relation);
  }

  SessionCalls calls() {
    return calls;
  }

  public SessionQueries queries() {
    return queries;
  }

  public PreparedQueries prepared() {
    return prepared;
  }

  /** Returns the engine's threads for queries that nobody waits for. */
  public Background background() {
    synchronized (first.prepared) {
      requireOpen();
      first.background = Objects.requireNonNullElseGet(first.background, Background::new);
      return first.background;
    }
  }

  /** Computes an expression that reads no column. */
  public Literal evaluate(Expression constant) {
    return constants.evaluate(constant);
  }

  OpenContext openContext() {
    requireOpen();
    return new OpenContext(
        engine.resources()::withBudget, settings(), engine.resources().workers, Roots.ANYWHERE);
  }

  /** Returns the path that a caller's text names. On a cluster it may be a URI. */
  public Path path(String text) {
    return engine.cluster().isPresent() && !text.isBlank() && !LocalPaths.isFileUri(text)
        ? engine.cluster().get().path(text)
        : object(text).orElseGet(() -> LocalPaths.parse(text));
  }

  /** On a cluster, every URI is Hadoop's to read. */
  private Optional<Path> object(String text) {
    return engine.cluster().isPresent()
        ? Optional.empty()
        : RemoteVolume.objectAt(text).map(place -> objects.bind(place, text));
  }

  /** SQL that is confined must not make the coordinator even connect to another file system. */
  public Path pathInSql(String text) {
    Settings current = settings();
    return current.get(Settings.READ_ONLY) || current.find(Settings.FILES_ROOTS).isPresent()
        ? FilePaths.parseConfined(text, () -> object(text).orElseGet(() -> LocalPaths.parse(text)))
        : path(text);
  }

  /** Remembers a cache that holds rows, so that they are freed with the session. */
  void holding(CacheEntry cache) {
    caches.add(cache);
    if (closed) {
      cache.disable();
    }
  }

  void released(CacheEntry cache) {
    caches.remove(cache);
  }

  public boolean isOpen() {
    return !closed && !first.closed;
  }

  void requireEngineOpen() {
    first.requireOpen();
  }

  public void requireOpen() {
    if (!isOpen()) {
      throw new WeirException(
          ErrorCode.CLOSED, first.closed ? "The engine is closed." : "The session is closed.");
    }
  }

  public void close() {
    UserCode.requireOutside("close a session");
    closed = true;
    if (equals(first)) {
      calls
          .ofEngine()
          .forEach(
              call -> call.cancel(new WeirException(ErrorCode.CLOSED, "The engine was closed.")));
      engine.close();
      objects.close();
      Background threads;
      synchronized (prepared) {
        threads = background;
      }
      Optional.ofNullable(threads).ifPresent(Background::close);
    } else {
      queries.stop(ErrorCode.CLOSED, "The session was closed.");
      caches.forEach(CacheEntry::disable);
      prepared.close();
    }
  }
}
