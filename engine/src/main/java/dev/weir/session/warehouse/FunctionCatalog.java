package dev.weir.session.warehouse;

import dev.weir.core.HeapAccount;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.function.registry.FunctionList;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.expressions.function.registry.JavaFunction;
import dev.weir.planner.syntax.SqlFunction;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The functions that users have added: the engine's in Java, the warehouse's in SQL, and a
 * session's temporary ones, which hide those. Thread-safe.
 */
public final class FunctionCatalog {
  /**
   * The most text that a read-only session's functions may have. Their trees take some hundred
   * times that.
   */
  private static final long TENANT_CHARACTERS = HeapAccount.HEAP / 4096;

  /** Each map is by names in lower case. */
  private final Map<String, JavaFunction> java;

  private final Warehouse warehouse;

  /** The warehouse's functions as they were last parsed. */
  private final Map<String, SqlFunction> parsed;

  private final Map<String, SqlFunction> temporary = new ConcurrentHashMap<>();
  private final AtomicLong changes;

  /** Makes a session's catalog, which shares with the engine's first unless it is that one. */
  public FunctionCatalog(Warehouse warehouse, @Nullable FunctionCatalog first) {
    this.warehouse = warehouse;
    java = first == null ? new ConcurrentHashMap<>() : first.java;
    parsed = first == null ? new ConcurrentHashMap<>() : first.parsed;
    changes = first == null ? new AtomicLong() : first.changes;
  }

  /** Returns a number that rises whenever a name comes to mean another function. */
  public long version() {
    return changes.get();
  }

  public @Nullable JavaFunction java(String name) {
    return java.get(name);
  }

  /** Returns whether a name is a built-in or Java function's, which none in SQL can take. */
  public boolean isReserved(String name) {
    return java.containsKey(name)
        || FunctionList.TABLE_FUNCTIONS.contains(name)
        || Functions.isBuiltIn(name);
  }

  /** Finds a function by a name that may start with {@link SqlFunction#LASTING}. */
  public @Nullable SqlFunction sql(String name) {
    if (!name.startsWith(SqlFunction.LASTING)) {
      SqlFunction own = temporary.get(name);
      return own != null ? own : lasting(name);
    }
    String bare = name.substring(SqlFunction.LASTING.length());
    SqlFunction found = lasting(bare);
    if (found == null && temporary.containsKey(bare)) {
      throw new WeirException(
          ErrorCode.INVALID_QUERY,
          "The function `"
              + bare
              + "` is temporary, so it has no schema, and only a temporary view or function can call it.");
    }
    return found;
  }

  private @Nullable SqlFunction lasting(String name) {
    // No function of the warehouse's has a reserved name, so most calls need no look at its files.
    if (isReserved(name)) {
      return null;
    }
    if (!(warehouse.entries().get(CatalogEntry.Routine.key(name))
        instanceof CatalogEntry.Routine stored)) {
      return null;
    }
    SqlFunction function = parsed.get(name);
    if (function == null || !CatalogEntry.Routine.of(function).equals(stored)) {
      function = stored.parse();
      parsed.put(name, function);
    }
    return function;
  }

  public Set<String> names() {
    Set<String> names = new TreeSet<>(java.keySet());
    names.addAll(temporary.keySet());
    for (CatalogEntry entry : warehouse.entries().values()) {
      if (entry instanceof CatalogEntry.Routine stored) {
        names.add(stored.name());
      }
    }
    return names;
  }

  public void register(String name, JavaFunction function) {
    java.put(name, function);

    temporary.remove(name);
    changes.incrementAndGet();
  }

  /** Returns whether it was added. */
  public boolean add(SqlFunction function, boolean replace) {
    boolean added =
        function.temporary()
            ? put(temporary, function.name(), function, replace)
            : store(function, replace);
    changes.incrementAndGet();
    return added;
  }

  private boolean store(SqlFunction function, boolean replace) {
    CatalogEntry.Routine stored = CatalogEntry.Routine.of(function);
    // Other processes have only the text, so it must stand without the values of parameters.
    SqlFunction kept = areStored() ? stored.parse() : function;
    boolean added = warehouse.change(entries -> put(entries, stored.key(), stored, replace));
    if (added) {
      parsed.put(function.name(), kept);
    }
    return added;
  }

  private static <T> boolean put(Map<String, T> map, String key, T value, boolean replace) {
    return (replace ? map.put(key, value) : map.putIfAbsent(key, value)) == null || replace;
  }

  /**
   * Functions outlive their statements, so a tenant could otherwise fill the heap one at a time.
   */
  public boolean tenantHasRoom(SqlFunction added) {
    return added.text().length()
            + temporary.values().stream()
                .filter(function -> !function.name().equals(added.name()))
                .mapToLong(function -> function.text().length())
                .sum()
        <= TENANT_CHARACTERS;
  }

  /** Returns whether there was one. */
  public boolean drop(String name, boolean isTemporary) {
    boolean found =
        isTemporary
            ? temporary.remove(name) != null
            : warehouse.change(entries -> entries.remove(CatalogEntry.Routine.key(name)) != null);
    parsed.remove(name);
    changes.incrementAndGet();
    return found;
  }

  /**
   * Returns whether those that are not temporary are in files, where other processes can change
   * them.
   */
  public boolean areStored() {
    return warehouse.root().isPresent();
  }
}
