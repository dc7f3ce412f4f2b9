package dev.weir.tables.live;

import com.carrotsearch.hppc.LongArrayList;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Expression;
import dev.weir.tables.ScanAccess;
import dev.weir.tables.ScanBounds;
import dev.weir.tables.TableIndex;
import dev.weir.tables.index.IndexKey;
import dev.weir.tables.index.IndexTree;
import dev.weir.tables.index.TreeCursor;
import java.util.Arrays;
import java.util.List;

/** Finds the ids of the rows that a {@link ScanAccess} allows, for one thread, run after run. */
final class IndexSearch {
  private static final int MOST_KEPT_IDS = 4096;

  /** The rows that were found last. */
  final LongArrayList ids = new LongArrayList();

  private final ScanBounds bounds;
  private final ScanAccess access;
  private final TreeCursor cursor = new TreeCursor();
  private final IndexKey prefix = new IndexKey();
  private final IndexKey low = new IndexKey();
  private final IndexKey high = new IndexKey();

  /** Whether every row of the walk has been given, or there is none. */
  private boolean ended;

  IndexSearch(ScanBounds bounds) {
    this.bounds = bounds;
    access = bounds.access();
  }

  /** Finds all the rows, in the table's order; or returns false if there are more than some. */
  boolean findAll(IndexTree tree, int most) {
    if (ids.buffer.length > MOST_KEPT_IDS) {
      ids.release();
    }
    ids.elementsCount = 0;
    prefix.clear();
    if (!find(tree, 0, most)) {
      return false;
    }
    if (ids.size() > 1) {
      // A list may name a key twice.
      Arrays.sort(ids.buffer, 0, ids.size());
      int kept = 1;
      for (int at = 1; at < ids.size(); at++) {
        if (ids.buffer[at] != ids.buffer[kept - 1]) {
          ids.buffer[kept++] = ids.buffer[at];
        }
      }
      ids.elementsCount = kept;
    }
    return true;
  }

  /** Tries each value of a column after the values in the prefix. */
  private boolean find(IndexTree tree, int column, int most) {
    TableIndex index = tree.definition();
    if (index.isKey() && column == index.columns().size()) {
      long id = cursor.find(tree, prefix);
      if (id != IndexTree.NONE) {
        ids.add(id);
      }
      return ids.size() <= most;
    } else if (column == access.equalColumns()) {
      openRange(tree, true);
      take(most + 1);
      return ids.size() <= most;
    }
    int start = prefix.length();
    List<Expression> choices = access.restrictions().get(column).values();
    for (int at = 0; at < choices.size(); at++) {
      Object value = bounds.valueOf(choices.get(at));
      if (ScanBounds.FAILED.equals(value)) {
        return false;
      } else if (value != null) {
        prefix.truncate(start);
        prefix.add(choices.get(at).type(), value);
        if (!find(tree, column + 1, most)) {
          return false;
        }
      }
    }
    return true;
  }

  /** Begins a walk in the access's order, each of whose equal columns has one value. */
  void startWalk(IndexTree tree) {
    prefix.clear();
    for (int column = 0; column < access.equalColumns(); column++) {
      Expression only = access.restrictions().get(column).values().getFirst();
      Object value = bounds.valueOf(only);
      if (value == null) {
        ended = true;
        return;
      } else if (value.equals(ScanBounds.FAILED)) {
        // No row will pass the filter, and one may raise the error.
        openRange(tree, false);
        return;
      }
      prefix.add(only.type(), value);
    }
    openRange(tree, true);
  }

  /** Finds the walk's next rows, up to some number. */
  void walk(int most) {
    ids.elementsCount = 0;
    take(most);
  }

  private void take(int most) {
    while (!ended && ids.size() < most) {
      long id = cursor.next();
      ended = id == IndexTree.NONE;
      if (!ended) {
        ids.add(id);
      }
    }
  }

  /**
   * Opens the keys that start with the prefix and, if {@code bounded}, go on within the next
   * column's range.
   */
  private void openRange(IndexTree tree, boolean bounded) {
    List<Integer> columns = tree.definition().columns();
    int ranged =
        bounded && access.equalColumns() < columns.size() ? columns.get(access.equalColumns()) : -1;
    low.copyOf(prefix);
    high.copyOf(prefix);
    boolean includesLow = true;
    boolean includesHigh = true;
    ended = false;
    for (int at = access.equalColumns(); at < access.restrictions().size(); at++) {
      ScanAccess.Restriction range = access.restrictions().get(at);
      IndexKey end = range.isLower() ? low : high;
      if (range.column() == ranged
          && range.operator() != Builtin.EQUAL
          && end.length() == prefix.length()) {
        Expression bound = range.values().getFirst();
        Object value = bounds.valueOf(bound);
        ended |= value == null;
        if (!ScanBounds.FAILED.equals(value)) {
          end.add(bound.type(), value);
          includesLow = range.isLower() ? range.isInclusive() : includesLow;
          includesHigh = range.isLower() ? includesHigh : range.isInclusive();
        }
      }
    }
    if (low.length() == prefix.length() && high.length() > prefix.length()) {
      low.addNull();
      includesLow = false;
    }
    if (access.order() == ScanAccess.Order.DESCENDING) {
      cursor.open(tree, high, includesHigh, low, includesLow, true);
    } else {
      cursor.open(tree, low, includesLow, high, includesHigh, false);
    }
  }
}
