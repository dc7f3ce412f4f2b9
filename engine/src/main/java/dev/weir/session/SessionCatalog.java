package dev.weir.session;

import dev.weir.core.HeapAccount;
import dev.weir.core.NearMatch;
import dev.weir.core.Planning;
import dev.weir.core.Settings;
import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.function.registry.JavaFunction;
import dev.weir.expressions.time.Zone;
import dev.weir.planner.analysis.Catalog;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.sql.Sql;
import dev.weir.planner.syntax.CatalogCommand;
import dev.weir.planner.syntax.Limits;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.SqlFunction;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.TableName;
import dev.weir.session.files.Format;
import dev.weir.session.warehouse.CatalogEntry;
import dev.weir.session.warehouse.FunctionCatalog;
import dev.weir.session.warehouse.QualifiedName;
import dev.weir.tables.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A session's temporary views, and the engine's tables and the files that its SQL may name. As in
 * Spark, a view that was written in SQL follows the views that it names when those are replaced.
 * Thread-safe.
 */
public final class SessionCatalog implements Catalog {
  private static final long TENANT_VIEW_BYTES = HeapAccount.HEAP / 8;

  /** The heap that the simplest view takes. */
  private static final long VIEW_BYTES = 4 * Sizes.KIB;

  private final Session session;
  private final Map<String, View> views = new ConcurrentHashMap<>();
  private final AtomicLong viewChanges = new AtomicLong();
  private final FunctionCatalog functions;
  private volatile String schema = TableName.DEFAULT_SCHEMA;

  /** One analysis of a view's query, good for as long as the views that it used are current. */
  private static final class View {
    final String name;
    final QueryTree query;

    /** That of the session when it was made, in which it is analysed again too. */
    final Zone zone = Zone.current();

    /** What its query named. */
    final Lookup names;

    final CacheEntry cache;

    /** About how much heap its query and plan take. */
    final long bytes;

    View(String name, QueryTree query, Lookup names, CacheEntry cache, long bytes) {
      this.bytes = bytes;
      this.names = names;
      this.name = name;
      this.query = query;

      this.cache = cache;
    }

    boolean uses(String other) {
      Planning.step();
      return names.used.stream()
          .anyMatch(view -> view.name.equalsIgnoreCase(other) || view.uses(other));
    }
  }

  /** Makes a catalog that shares the functions of the engine's first, unless it is that one. */
  SessionCatalog(Session session, @Nullable SessionCatalog first) {
    this.session = session;
    functions = new FunctionCatalog(session.warehouse(), first == null ? null : first.functions);
  }

  /** Returns a number that rises whenever a name comes to mean another view or function. */
  long version() {
    return viewChanges.get() + functions.version();
  }

  public FunctionCatalog added() {
    return functions;
  }

  @Override
  public @Nullable SqlFunction sqlFunction(String name) {
    return functions.sql(name);
  }

  public void register(String name, JavaFunction function) {
    if (session.settings().get(Settings.READ_ONLY)) {
      throw new WeirException(
          ErrorCode.ACCESS_DENIED, "A read-only session cannot register functions.");
    }
    functions.register(name, function);
  }

  @Override
  public @Nullable JavaFunction function(String name) {
    return functions.java(name);
  }

  static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  public void create(String name, QueryTree query, boolean replace, Position position) {
    View view = session.planning(() -> analyze(name, query, schema));
    if (session.planning(() -> Limits.withinStack(() -> view.uses(name)))) {
      throw position.error(
          ErrorCode.INVALID_QUERY, "The view `" + name + "` would be made from itself.");
    }
    requireRoom(view, position);
    View earlier = replace ? views.put(key(name), view) : views.putIfAbsent(key(name), view);
    viewChanges.incrementAndGet();
    if (earlier != null && !replace) {
      throw position.error(
          ErrorCode.INVALID_QUERY,
          "There is already a view `" + name + "`. Drop it first, or use CREATE OR REPLACE.");
    }
    if (earlier != null) {
      earlier.cache.disable();
    }
  }

  /** Views outlive their statements, so a tenant could otherwise fill the heap one at a time. */
  private void requireRoom(View added, Position position) {
    if (!session.settings().get(Settings.READ_ONLY)) {
      return;
    }
    long others =
        views.values().stream()
            .filter(view -> !view.name.equalsIgnoreCase(added.name))
            .mapToLong(view -> view.bytes)
            .sum();
    if (others + added.bytes > TENANT_VIEW_BYTES) {
      throw position.error(
          ErrorCode.LIMIT_EXCEEDED,
          "The views of a read-only session may take %s, an eighth of the Java heap. Drop some first."
              .formatted(Sizes.format(TENANT_VIEW_BYTES)));
    }
  }

  /** Returns whether there was such a view. */
  public boolean drop(String name) {
    View view = views.remove(key(name));
    viewChanges.incrementAndGet();
    if (view != null) {
      view.cache.disable();
    }
    return view != null;
  }

  /** Frees the rows of every cached view. */
  public void clearCache() {
    views.values().forEach(view -> view.cache.disable());
  }

  public boolean isCached(String name) {
    View view = views.get(key(name));
    return view != null && !view.cache.isOff();
  }

  @Nullable CacheEntry cache(String name) {
    View view = current(name);
    return view == null ? null : view.cache;
  }

  /** Returns whether there is such a view, which need not be one that can still be analysed. */
  boolean uncache(String name) {
    View view = views.get(key(name));
    if (view != null) {
      view.cache.disable();
    }
    return view != null;
  }

  /**
   * Files may change at any time, so a view of a table of them is analysed for each use, unless its
   * rows are cached.
   */
  private @Nullable View current(String name) {
    View view = views.get(key(name));
    if (view == null) {
      return null;
    }
    boolean sameNames = isCurrent(view);
    boolean staysCached = sameNames && !view.cache.isOff();
    if (sameNames
        && (view.names.lasting.isEmpty() || (staysCached && view.names.hasSeenAllWrites()))) {
      return view;
    }
    view.cache.disable();
    View fresh =
        session.planning(
            () -> view.zone.bind(() -> analyze(view.name, view.query, view.names.schema)));
    if (staysCached) {
      fresh.cache.enable();
    }
    return views.replace(key(name), view, fresh) ? fresh : current(name);
  }

  @SuppressWarnings("ReferenceEquality") // A view that is analysed again keeps its very query.
  private boolean isCurrent(View view) {
    Planning.step();
    for (StoredTable table : view.names.tables) {
      if (!table.equals(session.tables().get(key(table.name())))) {
        return false;
      }
    }
    for (Map.Entry<String, SqlFunction> call : view.names.called.entrySet()) {
      if (call.getValue() != sqlFunction(call.getKey())) {
        return false;
      }
    }
    for (View used : view.names.used) {
      View now = used.names.lasting.isEmpty() ? current(used.name) : views.get(key(used.name));
      if (now == null
          || !(now.equals(used) || (!used.names.lasting.isEmpty() && now.query == used.query))
          || (!used.names.lasting.isEmpty() && !isCurrent(used))) {
        return false;
      }
    }
    return true;
  }

  private View analyze(String name, QueryTree query, String context) {
    Lookup names = new Lookup(context, List.of(), true);
    long before = Planning.heldBytes();
    Relation relation = session.analyze(query, names);
    CacheEntry cache = new CacheEntry(session, name, relation);
    if (!names.lasting.isEmpty()) {
      cache.noteFiles();
    }
    return new View(
        name, query, names, cache, VIEW_BYTES + 2L * name.length() + Planning.heldBytes() - before);
  }

  /** Finds what the names of one query mean, and notes what it found. */
  private final class Lookup implements Catalog {
    final String schema;

    /** The lasting views that the query is within, to which temporary ones mean nothing. */
    final List<String> within;

    /** Whether temporary views are found, or within a lasting view refused. */
    final boolean looksForViews;

    final Set<View> used = new LinkedHashSet<>();
    final Set<StoredTable> tables = new LinkedHashSet<>();
    final Map<String, SqlFunction> called = new HashMap<>();

    /**
     * The writes that the engine had made to each entry of the catalog that it read, by any way.
     */
    final Map<String, Long> lasting = new HashMap<>();

    Lookup(String schema, List<String> within, boolean looksForViews) {
      this.schema = schema;
      this.within = within;
      this.looksForViews = looksForViews;
    }

    boolean hasSeenAllWrites() {
      return lasting.entrySet().stream()
          .allMatch(seen -> session.warehouse().writes(seen.getKey()) == seen.getValue());
    }

    @Override
    public @Nullable Relation view(List<String> parts) {
      QualifiedName name = QualifiedName.of(parts, schema).orElse(null);
      if (name == null) {
        return null;
      }
      if (looksForViews && meansView(parts, name)) {
        if (!within.isEmpty()) {
          throw new WeirException(
              ErrorCode.INVALID_QUERY,
              "A view that lasts cannot read the temporary view `"
                  + name.name()
                  + "`. Use CREATE TEMP VIEW.");
        }
        View view = current(name.name());
        if (view != null) {
          used.add(view);
          view.names.lasting.forEach(lasting::putIfAbsent);
          return view.cache.relation();
        }
      }
      return inMemory(name);
    }

    @Override
    public @Nullable Relation viewInFunction(List<String> parts, String context, boolean isNew) {
      QualifiedName name = QualifiedName.of(parts, context).orElse(null);
      if (name == null || (!added().areStored() && looksForViews && meansView(parts, name))) {
        return view(parts);
      }
      if (isNew && meansView(parts, name)) {
        throw new WeirException(
            ErrorCode.INVALID_QUERY,
            "A function that lasts cannot read the temporary view `"
                + name.name()
                + "`. Use CREATE TEMP FUNCTION.");
      }
      return inMemory(name);
    }

    private @Nullable Relation inMemory(QualifiedName name) {
      Optional<StoredTable> table = table(name.inMemory());
      table.ifPresent(tables::add);
      return table.map(StoredTable::relation).orElse(null);
    }

    @Override
    public @Nullable Relation lasting(List<String> parts, Map<String, String> options) {
      QualifiedName name = QualifiedName.of(parts, schema).orElse(null);
      if (name == null) {
        return null;
      }
      long writes = session.warehouse().writes(name.key());
      FileTables files = new FileTables(session);
      CatalogEntry.Member entry = files.entry(name).orElse(null);
      if (entry == null) {
        return null;
      }
      lasting.putIfAbsent(name.key(), writes);
      return switch (entry) {
        case CatalogEntry.Table table -> files.read(files.target(table), options);
        case CatalogEntry.View view -> expanded(view, options);
      };
    }

    private Relation expanded(CatalogEntry.View view, Map<String, String> options) {
      if (!options.isEmpty()) {
        throw new WeirException(
            ErrorCode.INVALID_QUERY, "Only a Delta table has earlier versions.");
      } else if (within.contains(view.key())) {
        throw new WeirException(
            ErrorCode.INVALID_QUERY, "The view `" + view.name() + "` would be made from itself.");
      }
      Lookup inner = new Lookup(view.context(), Plans.joined(within, List.of(view.key())), false);
      Relation rows;
      try {
        rows = session.planning(() -> view.zone().bind(() -> session.analyze(view.query(), inner)));
      } catch (WeirException e) {
        throw e.code().category() != ErrorCode.Category.QUERY
            ? e
            : new WeirException(
                e.code(), "The view `" + view.name() + "` cannot be read. " + e.detail(), e);
      }
      tables.addAll(inner.tables);
      called.putAll(inner.called);
      inner.lasting.forEach(lasting::putIfAbsent);
      return rows.declared(view.declared(rows.declarations()));
    }

    @Override
    public String schema() {
      return schema;
    }

    @Override
    public Collection<String> viewNames() {
      return SessionCatalog.this.viewNames();
    }

    @Override
    public @Nullable JavaFunction function(String function) {
      return SessionCatalog.this.function(function);
    }

    @Override
    public @Nullable SqlFunction sqlFunction(String function) {
      String name = within.isEmpty() ? function : SqlFunction.lasting(function);
      SqlFunction found = functions.sql(name);
      if (found != null) {
        called.put(name, found);
      }
      return found;
    }

    @Override
    public @Nullable Table file(Statement.Files files) {
      return SessionCatalog.this.file(files);
    }
  }

  /** Returns the names that the query of a new lasting view can use. */
  public Catalog forLastingView(QualifiedName view) {
    return new Lookup(schema, List.of(view.key()), true);
  }

  @Override
  public @Nullable Relation view(List<String> name) {
    return new Lookup(schema, List.of(), true).view(name);
  }

  @Override
  public @Nullable Relation viewInFunction(List<String> name, String context, boolean isNew) {
    return new Lookup(schema, List.of(), true).viewInFunction(name, context, isNew);
  }

  @Override
  public @Nullable Relation lasting(List<String> name, Map<String, String> options) {
    return new Lookup(schema, List.of(), true).lasting(name, options);
  }

  @Override
  public String schema() {
    return schema;
  }

  /** Makes a schema, which must exist, the one of names that have none. */
  public void use(TableName name) {
    schema = new FileTables(session).requireSchema(name).key();
    viewChanges.incrementAndGet();
  }

  /** Returns a name with its schema, or refuses one of another catalog. */
  public QualifiedName qualify(TableName name) {
    return QualifiedName.of(name.parts(), schema)
        .orElseThrow(() ->
            name.error(
                ErrorCode.UNKNOWN_TABLE,
                "There is no table `%s`. The one catalog is " + TableName.CATALOG + "."));
  }

  /**
   * Reads a name that Java code gave: that of a temporary view or a table in memory as it is, or
   * else as SQL has it.
   */
  public TableName parse(String name) {
    if (isView(name)
        || (isTable(name)
            && name.split("\\.", -1).length != 2
            && schema.equals(TableName.DEFAULT_SCHEMA))) {
      return TableName.of(name);
    }
    try {
      return Sql.tableName(name);
    } catch (WeirException _) {
      return TableName.of(name);
    }
  }

  /**
   * A temporary view also answers to the schema {@code default}, unless that has something of its
   * name.
   */
  private boolean meansView(List<String> parts, QualifiedName name) {
    return isView(name.name())
        && (parts.size() == 1
            || (name.isInDefault()
                && !isTable(name.name())
                && new FileTables(session).entry(name).isEmpty()));
  }

  /** Returns whether a name in SQL means a temporary view. */
  public boolean isView(TableName name) {
    return meansView(name.parts(), qualify(name));
  }

  /** Returns the table in memory that a name in SQL means, unless a view hides it. */
  public Optional<StoredTable> table(TableName name) {
    return isView(name) ? Optional.empty() : table(qualify(name).inMemory());
  }

  /**
   * Returns whether a name in SQL means any view or table of the session, the engine or the
   * catalog.
   */
  public boolean exists(TableName name) {
    return isView(name)
        || table(name).isPresent()
        || new FileTables(session).entry(qualify(name)).isPresent();
  }

  /** What kind of thing a name stands for. */
  public enum Sort {
    TEMPORARY_VIEW,
    VIEW,
    MEMORY,
    MANAGED,
    EXTERNAL;

    public boolean isView() {
      return this == TEMPORARY_VIEW || this == VIEW;
    }
  }

  /** A table or a view. A temporary one has the schema "". */
  public record Listed(String schema, String name, Sort sort, @Nullable String comment) {}

  /** Returns the tables and views of a schema by their names, and then the temporary views. */
  public List<Listed> list(String listed) {
    List<Listed> all = new ArrayList<>();
    FileTables files = new FileTables(session);
    for (StoredTable table : session.tables().values()) {
      int dot = table.name().indexOf('.');
      String owner =
          dot > 0 && files.schema(key(table.name().substring(0, dot))).isPresent()
              ? key(table.name().substring(0, dot))
              : null;
      if (listed.equals(owner == null ? TableName.DEFAULT_SCHEMA : owner)) {
        all.add(
            new Listed(
                listed, table.name().substring(owner == null ? 0 : dot + 1), Sort.MEMORY, null));
      }
    }
    for (CatalogEntry.Member entry : files.members(listed)) {
      all.add(
          new Listed(
              listed,
              entry.name().name(),
              entry instanceof CatalogEntry.Table table
                  ? (table.isManaged() ? Sort.MANAGED : Sort.EXTERNAL)
                  : Sort.VIEW,
              entry.properties().get(CatalogCommand.COMMENT)));
    }
    all.sort(Comparator.comparing(Listed::name));
    views.values().stream()
        .map(view -> view.name)
        .sorted()
        .forEach(name -> all.add(new Listed("", name, Sort.TEMPORARY_VIEW, null)));
    return all;
  }

  /** Returns the table of a name, even if a view hides it. */
  public Optional<StoredTable> table(String name) {
    return Optional.ofNullable(session.tables().get(key(name)));
  }

  /** Returns whether a name is that of a view, which hides any table of the same name. */
  public boolean isView(String name) {
    return views.containsKey(key(name));
  }

  boolean isTable(String name) {
    return table(name).isPresent();
  }

  public WeirException unknown(TableName name) {
    return unknown(name.toString(), name.position());
  }

  WeirException unknown(String name, Position position) {
    return position.error(
        ErrorCode.UNKNOWN_TABLE,
        "There is no table `" + name + "`." + NearMatch.suggest(name, viewNames()));
  }

  @Override
  public Collection<String> viewNames() {
    return list(schema).stream().map(Listed::name).distinct().sorted().toList();
  }

  @Override
  public @Nullable Table file(Statement.Files files) {
    return Format.find(files.format())
        .map(format -> new FileAccess(session).open(format, files.path(), files.options(), null))
        .orElse(null);
  }
}
