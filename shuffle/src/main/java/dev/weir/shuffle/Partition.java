package dev.weir.shuffle;

import dev.weir.vectors.rows.RowLayout;
import java.util.List;

/** One partition of finished {@link PartitionedRows}: its size, and its pages by number. */
public final class Partition {
  private final RowLayout layout;
  private final List<PageStore> stores;
  private final int number;
  private final long rows;
  private final long bytes;
  private final int[] firstPages;

  Partition(RowLayout layout, List<PageStore> stores, int number, long rows, long bytes) {
    this.layout = layout;
    this.stores = stores;
    this.number = number;
    this.rows = rows;
    this.bytes = bytes;
    firstPages = new int[stores.size() + 1];
    for (int store = 0; store < stores.size(); store++) {
      firstPages[store + 1] = firstPages[store] + stores.get(store).pageCount(number);
    }
  }

  public RowLayout layout() {
    return layout;
  }

  public long rows() {
    return rows;
  }

  /** Returns the bytes of the rows and their strings. */
  public long bytes() {
    return bytes;
  }

  public int pageCount() {
    return firstPages[stores.size()];
  }

  public int rowsIn(int page) {
    int store = storeOf(page);
    return stores.get(store).rowsIn(number, page - firstPages[store]);
  }

  long open(int page, PageCursor cursor, boolean last) {
    int store = storeOf(page);
    return cursor.open(stores.get(store), number, page - firstPages[store], last);
  }

  private int storeOf(int page) {
    int store = 0;
    while (firstPages[store + 1] <= page) {
      store++;
    }
    return store;
  }
}
