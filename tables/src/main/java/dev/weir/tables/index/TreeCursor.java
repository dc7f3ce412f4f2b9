package dev.weir.tables.index;

/** Searches any {@link IndexTree}, for one thread. */
public final class TreeCursor {
  /** The levels above these are few enough to stay in the processor's cache. */
  private static final int COLD_LEVELS = 2;

  // The way from the root to the place in hand, by level. The leaves are level 0.
  private final long[] nodes = new long[IndexTree.MOST_LEVELS];
  private final int[] places = new int[IndexTree.MOST_LEVELS];

  private int height;
  private IndexKey end = new IndexKey();
  private boolean includesEnd;
  private boolean descending;

  @SuppressWarnings("UnusedVariable")
  private int prefetched;

  /** Returns the row that has a primary key, or {@link IndexTree#NONE}. */
  public long find(IndexTree tree, IndexKey key) {
    if (tree.height == 0) {
      return IndexTree.NONE;
    }
    seek(tree, key, true);
    int place = places[0] - 1;
    return place >= 0 && IndexNode.compare(nodes[0], place, key.words, key.length) == 0
        ? IndexNode.value(nodes[0], place)
        : IndexTree.NONE;
  }

  /** Goes to the first entry that is not below a key, which may be just past a leaf's last. */
  private void seek(IndexTree tree, IndexKey key, boolean after) {
    long node = tree.root;
    for (int level = tree.height - 1; level > 0; level--) {
      nodes[level] = node;
      places[level] = IndexNode.rank(node, 1, key.words, key.length, after) - 1;
      node = IndexNode.value(node, places[level]);
      if (level <= COLD_LEVELS) {
        prefetched = IndexNode.prefetch(node);
      }
    }
    nodes[0] = node;
    places[0] = IndexNode.rank(node, 0, key.words, key.length, after);
  }

  /**
   * Begins a walk from one key to another, each of which may have only the first columns, or none.
   * The second must not change until the walk ends.
   */
  public void open(
      IndexTree tree,
      IndexKey from,
      boolean includesFrom,
      IndexKey to,
      boolean includesTo,
      boolean backwards) {
    height = tree.height;
    end = to;
    includesEnd = includesTo;
    descending = backwards;
    if (height > 0) {
      seek(tree, from, backwards == includesFrom);
      places[0] -= backwards ? 1 : 0;
    }
  }

  /** Returns the walk's next row, or {@link IndexTree#NONE} from its end on. */
  public long next() {
    int step = descending ? -1 : 1;
    if (height > 0 && (isInside(0) || nextLeaf(step))) {
      int beyond = step * IndexNode.compare(nodes[0], places[0], end.words, end.length);
      if (beyond < 0 || (beyond == 0 && includesEnd)) {
        places[0] += step;
        return IndexNode.value(nodes[0], places[0] - step);
      }
    }
    height = 0;
    return IndexTree.NONE;
  }

  private boolean isInside(int level) {
    return places[level] >= 0 && places[level] < IndexNode.count(nodes[level]);
  }

  private boolean nextLeaf(int step) {
    int level = 0;
    do {
      if (++level == height) {
        return false;
      }
      places[level] += step;
    } while (!isInside(level));
    for (; level > 0; level--) {
      long child = IndexNode.value(nodes[level], places[level]);
      prefetched = IndexNode.prefetch(child);
      nodes[level - 1] = child;
      places[level - 1] = descending ? IndexNode.count(child) - 1 : 0;
    }
    return true;
  }
}
