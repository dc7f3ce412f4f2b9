package dev.weir.tables.index;

import dev.weir.memory.Budget;
import dev.weir.tables.TableIndex;

/**
 * One version of an index: an immutable B+ tree in native memory, from keys to the ids of rows. A
 * change copies the nodes on its way to a leaf and shares the rest, so readers need no lock. Where
 * keys may repeat, the id is the end of the key.
 */
public final class IndexTree {
  /** What a search gives when there is no row. */
  public static final long NONE = -1;

  /** Far more levels than the ids of a table could fill. */
  static final int MOST_LEVELS = 64;

  final NodeStore store;
  final long root;

  /** The number of levels, which is 0 with no entry. */
  final int height;

  private final TableIndex definition;
  private final long born;

  private IndexTree(TableIndex definition, NodeStore store, long born, long root, int height) {
    this.definition = definition;
    this.store = store;
    this.born = born;
    this.root = root;
    this.height = height;
  }

  /** Makes an empty index, for a version that is being written. */
  public static IndexTree empty(
      TableIndex definition, String table, long version, Budget budget, PinnedMemory pinned) {
    String name =
        (definition.isKey() ? "The primary key" : "The index " + definition.name())
            + " of "
            + table;
    return new IndexTree(definition, new NodeStore(name, budget, pinned), version, 0, 0);
  }

  IndexTree with(long otherRoot, int otherHeight) {
    return new IndexTree(definition, store, born, otherRoot, otherHeight);
  }

  public TableIndex definition() {
    return definition;
  }

  /** Returns the memory of all the versions of this index. */
  public Garbage asGarbage() {
    return Garbage.of(born, store::close);
  }
}
