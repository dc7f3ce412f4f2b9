package dev.weir.session.warehouse;

import dev.weir.core.HeapAccount;
import dev.weir.expressions.function.registry.JavaFunction;
import dev.weir.planner.syntax.SqlFunction;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The functions that users have added: the engine's, in Java or SQL, and a session's temporary
 * ones, which hide those. Thread-safe.
 */
public final class FunctionCatalog {
  /**
   * The most text that a read-only session's functions may have. Their trees take some hundred
   * times that.
   */
  private static final long TENANT_CHARACTERS = HeapAccount.HEAP / 4096;

  /** Each map is by names in lower case. */
  private final Map<String, JavaFunction> java;

  private final Map<String, SqlFunction> shared;
  private final Map<String, SqlFunction> temporary = new ConcurrentHashMap<>();
  private final AtomicLong changes;

  /** Makes a session's catalog, which shares with the engine's first unless it is that one. */
  public FunctionCatalog(@Nullable FunctionCatalog first) {
    java = first == null ? new ConcurrentHashMap<>() : first.java;
    shared = first == null ? new ConcurrentHashMap<>() : first.shared;
    changes = first == null ? new AtomicLong() : first.changes;
  }

  /** Returns a number that rises whenever a name comes to mean another function. */
  public long version() {
    return changes.get();
  }

  public @Nullable JavaFunction java(String name) {
    return java.get(name);
  }

  public @Nullable SqlFunction sql(String name) {
    return temporary.getOrDefault(name, shared.get(name));
  }

  public Set<String> names() {
    return Stream.of(java, shared, temporary)
        .flatMap(map -> map.keySet().stream())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  public void register(String name, JavaFunction function) {
    java.put(name, function);
    shared.remove(name);
    temporary.remove(name);
    changes.incrementAndGet();
  }

  /** Returns whether it was added. */
  public boolean add(SqlFunction function, boolean replace) {
    Map<String, SqlFunction> functions = function.temporary() ? temporary : shared;
    boolean added = true;
    if (replace) {
      functions.put(function.name(), function);
    } else {
      added = functions.putIfAbsent(function.name(), function) == null;
    }
    changes.incrementAndGet();
    return added;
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
    boolean found = (isTemporary ? temporary : shared).remove(name) != null;
    changes.incrementAndGet();
    return found;
  }
}
