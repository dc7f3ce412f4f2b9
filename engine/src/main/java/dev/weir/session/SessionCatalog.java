package dev.weir.session;

import dev.weir.core.HeapAccount;
import dev.weir.core.NearMatch;
import dev.weir.core.Planning;
import dev.weir.core.Settings;
import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.function.registry.JavaFunction;
import dev.weir.planner.analysis.Catalog;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.syntax.Limits;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.SqlFunction;
import dev.weir.planner.syntax.Statement;
import dev.weir.tables.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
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

  /** One analysis of a view's query, good for as long as the views that it used are current. */
  private static final class View {
    final String name;
    final QueryTree query;
    final List<View> used;
    final List<StoredTable> tables;
    final CacheEntry cache;

    /** The SQL functions that it calls. */
    final Set<SqlFunction> called = Collections.newSetFromMap(new IdentityHashMap<>());

    /** About how much heap its query and plan take. */
    final long bytes;

    View(
        String name,
        QueryTree query,
        List<View> used,
        List<StoredTable> tables,
        CacheEntry cache,
        long bytes) {
      this.bytes = bytes;
      this.tables = tables;
      this.name = name;
      this.query = query;
      this.used = used;
      this.cache = cache;
    }

    boolean uses(String other) {
      Planning.step();
      return used.stream().anyMatch(view -> view.name.equalsIgnoreCase(other) || view.uses(other));
    }
  }

  /** Makes a catalog that shares the functions of the engine's first, unless it is that one. */
  SessionCatalog(Session session, @Nullable SessionCatalog first) {
    this.session = session;
    functions = new FunctionCatalog(first == null ? null : first.functions);
  }

  /** Returns a number that rises whenever a name comes to mean another view or function. */
  long version() {
    return viewChanges.get() + functions.version();
  }

  FunctionCatalog added() {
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
    View view = session.planning(() -> analyze(name, query));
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

  private @Nullable View current(String name) {
    View view = views.get(key(name));
    if (view == null || isCurrent(view)) {
      return view;
    }
    view.cache.disable();
    View fresh = analyze(view.name, view.query);
    return views.replace(key(name), view, fresh) ? fresh : current(name);
  }

  private boolean isCurrent(View view) {
    Planning.step();
    for (StoredTable table : view.tables) {
      if (!table.equals(session.tables().get(key(table.name())))) {
        return false;
      }
    }
    for (SqlFunction function : view.called) {
      if (!view.called.contains(sqlFunction(function.name()))) {
        return false;
      }
    }
    for (View used : view.used) {
      if (!used.equals(current(used.name))) {
        return false;
      }
    }
    return true;
  }

  private View analyze(String name, QueryTree query) {
    Set<View> used = new LinkedHashSet<>();
    Set<StoredTable> tables = new LinkedHashSet<>();
    List<SqlFunction> called = new ArrayList<>();
    Catalog recording =
        new Catalog() {
          @Override
          public @Nullable SqlFunction sqlFunction(String function) {
            SqlFunction found = functions.sql(function);
            Optional.ofNullable(found).ifPresent(called::add);
            return found;
          }

          @Override
          public @Nullable Relation view(String other) {
            View view = current(other);
            if (view == null) {
              Optional<StoredTable> table = table(other);
              table.ifPresent(tables::add);
              return table.map(StoredTable::relation).orElse(null);
            }
            used.add(view);
            return view.cache.relation();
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
          public @Nullable Table file(Statement.Files files) {
            return SessionCatalog.this.file(files);
          }
        };
    long before = Planning.heldBytes();
    Relation relation = session.analyze(query, recording);
    View view =
        new View(
            name,
            query,
            List.copyOf(used),
            List.copyOf(tables),
            new CacheEntry(session, name, relation),
            VIEW_BYTES + 2L * name.length() + Planning.heldBytes() - before);
    view.called.addAll(called);
    return view;
  }

  @Override
  public @Nullable Relation view(String name) {
    CacheEntry cache = cache(name);
    return cache == null ? table(name).map(StoredTable::relation).orElse(null) : cache.relation();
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

  WeirException unknown(String name, Position position) {
    return position.error(
        ErrorCode.UNKNOWN_TABLE,
        "There is no table `" + name + "`." + NearMatch.suggest(name, viewNames()));
  }

  @Override
  public Collection<String> viewNames() {
    return Stream.concat(
            views.values().stream().map(view -> view.name),
            session.tables().values().stream().map(StoredTable::name).filter(name -> !isView(name)))
        .sorted()
        .toList();
  }

  @Override
  public @Nullable Table file(Statement.Files files) {
    return Format.find(files.format())
        .map(format -> new FileAccess(session).open(format, files.path(), files.options(), null))
        .orElse(null);
  }
}
