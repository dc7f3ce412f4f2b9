package dev.weir.runtime;

import dev.weir.planner.physical.Query;
import java.util.HashMap;
import java.util.Map;

/** The versions that one query reads: of each table one, however often the query names it. */
final class HeldTables implements AutoCloseable {
  private final Map<HeldTable, HeldRows> held = new HashMap<>();

  /** Returns the query with each table in memory replaced by its present version. */
  Query retain(Query query) {
    return query.withTables(
        query.tables().stream()
            .map(table ->
                table instanceof HeldTable own
                    ? held.computeIfAbsent(own, HeldTable::retain)
                    : table)
            .toList());
  }

  @Override
  public void close() {
    held.values().forEach(HeldRows::release);
  }
}
