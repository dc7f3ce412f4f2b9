package dev.weir.tables.index;

/** Searches any {@link IndexTree}, for one thread. */
public final class TreeCursor {
  /** The levels above these are few enough to stay in the processor's cache. */
  private static final int COLD_LEVELS = 2;

  /** How many entries on each side of a guess are searched. */
  private static final int NEAR = 3;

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
    double share = -1;
    for (int level = tree.height - 1; ; level--) {
      // The key of an inner node's first child is not read.
      int from = Math.min(level, 1);
      int rank = share < 0 ? -1 : rankNear(node, share, from, key, after);
      if (rank < 0) {
        if (level < COLD_LEVELS && level < tree.height - 1) {
          prefetched = IndexNode.prefetch(node);
        }
        rank = IndexNode.rank(node, from, key.words, key.length, after);
      }
      nodes[level] = node;
      places[level] = rank - from;
      if (level == 0) {
        return;
      }
      share = level <= COLD_LEVELS ? IndexNode.shareOfChild(node, rank - 1, key) : -1;
      node = IndexNode.value(node, rank - 1);
    }
  }

  /**
   * Searches only the entries about some share of the way through a node, and returns -1 unless the
   * key's place is among them.
   */
  private int rankNear(long node, double share, int from, IndexKey key, boolean after) {
    prefetched = IndexNode.prefetchNear(node, share);
    int count = IndexNode.count(node);
    int guess = (int) (share * count);
    int low = Math.max(from, guess - NEAR);
    int high = Math.min(count, guess + NEAR + 1);
    int rank = IndexNode.rank(node, low, high, key.words, key.length, after);
    return (rank == low && low > from) || (rank == high && high < count) ? -1 : rank;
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
