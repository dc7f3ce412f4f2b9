package dev.weir.tables.memory;

import dev.weir.tables.Table;
import java.util.HashMap;
import java.util.Map;

/** The versions that one query reads: of each table one, however often the query names it. */
public final class Snapshots implements AutoCloseable {
  private static final int FEW = 16;

  private final Table[] given;

  /** The tables, with each that is in memory replaced by a version once that is retained. */
  public final Table[] tables;

  public Snapshots(Table[] given) {
    this.given = given;
    tables = given.clone();
  }

  public Snapshots retain() {
    // A query may have very many tables, which a search would take too long over.
    Map<Object, Integer> firstSlots = given.length > FEW ? new HashMap<>() : null;
    for (int slot = 0; slot < given.length; slot++) {
      if (given[slot] instanceof VersionedTable table) {
        int first =
            firstSlots == null
                ? firstSlot(table)
                : firstSlots.merge(table.identity(), slot, Math::min);
        tables[slot] =
            first < slot && ((TableVersion) tables[first]).tryRetain()
                ? tables[first]
                : table.retain();
      }
    }
    return this;
  }

  private int firstSlot(VersionedTable table) {
    int slot = 0;
    while (!(given[slot] instanceof VersionedTable other
        && other.identity().equals(table.identity()))) {
      slot++;
    }
    return slot;
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public void close() {
    for (int slot = 0; slot < given.length; slot++) {
      if (tables[slot] != given[slot]) {
        ((TableVersion) tables[slot]).release();
      }
    }
  }
}
