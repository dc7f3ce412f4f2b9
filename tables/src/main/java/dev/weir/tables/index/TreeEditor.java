package dev.weir.tables.index;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Raw;
import dev.weir.vectors.Vector;
import java.util.Arrays;

/**
 * Makes the next version of an {@link IndexTree}. It copies a node the first time that it changes
 * it, so the earlier version stays as it was. After an exception it can only be abandoned.
 */
public final class TreeEditor {
  /** A node grows, and does not split, until it has this many entries. */
  private static final int FEWEST_TO_SPLIT = 4;

  private final IndexTree base;
  private final NodeStore store;
  private final boolean unique;
  private final long version;
  private final IntArrayList made = new IntArrayList(8);
  private final Retired retired;
  private long root;
  private int height;
  private boolean grows;

  // The way from the root to the leaf in hand, by level. Every node on it is this version's own.
  private long[] nodes;
  private int[] places;

  /** The last leaf, while keys come in order, and else 0. */
  private long lastLeaf;

  private long outOfOrder;

  /** Nodes that only earlier versions have: the handle of each, and the version that made it. */
  private record Retired(NodeStore store, LongArrayList nodes) implements Garbage {
    @Override
    public boolean freeNewerThan(long version) {
      long[] pairs = nodes.buffer;
      int kept = 0;
      for (int at = 0; at < nodes.size(); at += 2) {
        if (pairs[at + 1] > version) {
          store.free((int) pairs[at]);
        } else {
          pairs[kept++] = pairs[at];
          pairs[kept++] = pairs[at + 1];
        }
      }
      nodes.elementsCount = kept;
      if (kept > 0 && kept < pairs.length / 4) {
        nodes.trimToSize();
      }
      return kept == 0;
    }
  }

  public TreeEditor(IndexTree base, long version) {
    this.base = base;
    this.version = version;
    store = base.store;
    unique = base.definition().isKey();
    root = base.root;
    height = base.height;
    retired = new Retired(store, new LongArrayList(16));
    nodes = new long[height + 1];
    places = new int[height + 1];
  }

  /** Returns how many keys so far were not above all the others. */
  public long outOfOrder() {
    return outOfOrder;
  }

  /**
   * Adds a row, and returns the one that had its primary key until now, or {@link IndexTree#NONE}.
   */
  public long put(IndexKey key, long id) {
    if (key.length > IndexKey.MOST_WORDS) {
      throw new WeirException(
          ErrorCode.LIMIT_EXCEEDED, store.name + " was given a key of more than 16 KiB.");
    }
    grows = true;
    key.addWord(id);
    long[] words = key.words;
    int compared = unique ? key.length - 1 : key.length;
    if (lastLeaf != 0
        && IndexNode.compare(lastLeaf, IndexNode.count(lastLeaf) - 1, words, compared) < 0) {
      if (IndexNode.fits(lastLeaf, key.length)) {
        IndexNode.insert(lastLeaf, IndexNode.count(lastLeaf), words, key.length);
      } else {
        insert(0, IndexNode.count(lastLeaf), words, key.length);
        descendToLast();
      }
      return IndexTree.NONE;
    }
    if (height == 0) {
      root = allocate(IndexNode.BYTES);
      height = 1;
    }
    long leaf = descend(words, compared);
    int place = IndexNode.rank(leaf, 0, words, compared, false);
    boolean isLast = isEnd(0, place);
    outOfOrder += isLast ? 0 : 1;
    if (place < IndexNode.count(leaf) && IndexNode.compare(leaf, place, words, compared) == 0) {
      long earlier = IndexNode.value(leaf, place);
      IndexNode.setValue(leaf, place, id);
      return earlier;
    }
    insert(0, place, words, key.length);
    if (isLast) {
      descendToLast();
    }
    return IndexTree.NONE;
  }

  /**
   * Adds rows of a batch from one on, for as long as that is quick: they have integers for keys,
   * come after all the others and fit the last leaf. Returns the first row that is left for {@link
   * #put}.
   *
   * @param ids the address of the batch's ids
   * @param leastId the least id that it may add
   */
  public int append(KeyColumns keys, long ids, int from, long leastId) {
    Vector integers = keys.integers();
    return lastLeaf == 0 || integers == null
        ? from
        : IndexNode.append(lastLeaf, integers, ids, from, leastId, unique);
  }

  boolean isUnique() {
    return unique;
  }

  /** Returns an empty leaf that is not yet in the tree. */
  long newLeaf() {
    grows = true;
    return allocate(IndexNode.BYTES);
  }

  /**
   * Adds a {@linkplain #newLeaf new leaf} whose keys are above all others, to a tree that has only
   * such leaves.
   */
  void appendLeaf(long leaf) {
    if (height == 0) {
      root = leaf;
      height = 1;
    } else {
      link(0, leaf);
    }
    descendToLast();
  }

  /** Takes the last leaf in hand, just after an entry was added to it. */
  private void descendToLast() {
    long node = root;
    for (int level = height - 1; level > 0; level--) {
      nodes[level] = node;
      places[level] = IndexNode.count(node) - 1;
      node = IndexNode.value(node, places[level]);
    }
    nodes[0] = node;
    lastLeaf = node;
  }

  /** Removes a row that the index has. */
  public void remove(IndexKey key, long id) {
    grows = false;
    key.addWord(id);
    int compared = unique ? key.length - 1 : key.length;
    long leaf = descend(key.words, compared);
    int place = IndexNode.rank(leaf, 0, key.words, compared, false);
    if (place == IndexNode.count(leaf) || IndexNode.value(leaf, place) != id) {
      throw new IllegalStateException(store.name + " lacks a row of its table.");
    }
    IndexNode.remove(leaf, place);
    int level = 0;
    for (; level + 1 < height && IndexNode.count(nodes[level]) == 0; level++) {
      retire(nodes[level]);
      IndexNode.remove(nodes[level + 1], places[level + 1]);
    }
    if (level == 0 && height > 1 && IndexNode.bytesFrom(leaf, 0) < IndexNode.BYTES / 4) {
      mergeWithNeighbour(leaf);
    }
    while (height > 0 && IndexNode.count(root) < Math.min(2, height)) {
      retire(root);
      root = --height == 0 ? 0 : IndexNode.value(root, 0);
    }
  }

  /** Only leaves are merged. Inner nodes are few, and go when they are empty. */
  private void mergeWithNeighbour(long leaf) {
    long parent = nodes[1];
    int place = places[1];
    int other = place > 0 ? place - 1 : 1;
    if (other == IndexNode.count(parent)) {
      return;
    }
    long neighbour = IndexNode.value(parent, other);
    if (IndexNode.bytesFrom(leaf, 0) + IndexNode.bytesFrom(neighbour, 0)
        <= IndexNode.BYTES / 4 * 3) {
      IndexNode.copyEntries(neighbour, 0, leaf, other < place ? 0 : IndexNode.count(leaf));
      retire(neighbour);
      IndexNode.setValue(parent, Math.min(place, other), leaf);
      IndexNode.remove(parent, Math.max(place, other));
    }
  }

  private long descend(long[] words, int length) {
    lastLeaf = 0;
    root = own(root);
    long node = root;
    for (int level = height - 1; level > 0; level--) {
      nodes[level] = node;
      places[level] = IndexNode.rank(node, 1, words, length, true) - 1;
      node = own(IndexNode.value(node, places[level]));
      IndexNode.setValue(nodes[level], places[level], node);
    }
    nodes[0] = node;
    return node;
  }

  private long own(long node) {
    if (IndexNode.born(node) == version) {
      return node;
    }
    long copy = allocate(IndexNode.capacity(node));
    IndexNode.copy(node, copy);
    retire(node);
    return copy;
  }

  /** Returns whether a place in the node in hand of a level is past every entry of that level. */
  private boolean isEnd(int level, int place) {
    boolean isEnd = place == IndexNode.count(nodes[level]);
    for (int above = level + 1; isEnd && above < height; above++) {
      isEnd = places[above] == IndexNode.count(nodes[above]) - 1;
    }
    return isEnd;
  }

  private void insert(int level, int place, long[] words, int length) {
    long node = nodes[level];
    int count = IndexNode.count(node);
    if (IndexNode.fits(node, length) || count < FEWEST_TO_SPLIT) {
      IndexNode.insert(withRoom(level, length), place, words, length);
      return;
    }
    // Keys that come in order leave full nodes behind.
    int cut = isEnd(level, place) ? count : count / 2;
    long right =
        allocate(
            IndexNode.bytesFrom(node, cut) + (place >= cut ? IndexNode.entryBytes(length) : 0));
    IndexNode.copyEntries(node, cut, right, 0);
    IndexNode.setCount(node, cut);
    if (place >= cut) {
      IndexNode.insert(right, place - cut, words, length);
    } else {
      IndexNode.insert(withRoom(level, length), place, words, length);
    }
    link(level, right);
  }

  /** Puts a node just after the one in hand of its level. */
  private void link(int level, long right) {
    if (level + 1 == height) {
      addLevel();
    }
    long[] link = new long[IndexNode.words(right, 0) + (level == 0 && !unique ? 1 : 0)];
    for (int at = 0; at < link.length - 1; at++) {
      link[at] = Raw.getLong(IndexNode.entry(right, 0) + 8L * at);
    }
    link[link.length - 1] = right;
    insert(level + 1, places[level + 1] + 1, link, link.length);
  }

  private void addLevel() {
    long above = allocate(IndexNode.BYTES);
    IndexNode.insert(above, 0, new long[] {root}, 1);
    nodes = Arrays.copyOf(nodes, height + 1);
    places = Arrays.copyOf(places, height + 1);
    nodes[height] = above;
    places[height++] = 0;
    root = above;
  }

  /** Returns the node in hand of a level, or a larger one in its place if an entry needs that. */
  private long withRoom(int level, int words) {
    long node = nodes[level];
    if (IndexNode.fits(node, words)) {
      return node;
    }
    long larger = allocate(IndexNode.bytesFrom(node, 0) + IndexNode.entryBytes(words));
    IndexNode.copyEntries(node, 0, larger, 0);
    retire(node);
    if (level + 1 == height) {
      root = larger;
    } else {
      IndexNode.setValue(nodes[level + 1], places[level + 1], larger);
    }
    nodes[level] = larger;
    return larger;
  }

  private long allocate(int bytes) {
    long node = store.allocate(bytes, grows);
    IndexNode.setBorn(node, version);
    made.add(IndexNode.handle(node));
    return node;
  }

  private void retire(long node) {
    retired.nodes.add(IndexNode.handle(node), IndexNode.born(node));
  }

  /** Returns whether the tree is empty and has not been changed. */
  public boolean isBlank() {
    return height == 0 && made.isEmpty();
  }

  /** Undoes every change. */
  public void restart() {
    abandon();
    made.clear();
    retired.nodes.clear();
    root = base.root;
    height = base.height;
    lastLeaf = 0;
  }

  /** Returns the tree as it is now, which further changes spoil. */
  public IndexTree tree() {
    return base.with(root, height);
  }

  /** Returns the nodes that the new version lacks. */
  public Garbage garbage() {
    return retired;
  }

  /** Frees the nodes that it made. */
  public void abandon() {
    for (int at = 0; at < made.size(); at++) {
      store.free(made.get(at));
    }
  }
}
