package dev.weir.tables.segments;

import dev.weir.memory.Budget;
import dev.weir.memory.Page;
import dev.weir.memory.Raw;
import dev.weir.memory.Reservation;
import dev.weir.shuffle.batches.SeekablePage;
import dev.weir.tables.index.PinnedMemory;
import dev.weir.tables.memory.RowStore;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.stream.BatchWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;

/**
 * Encodes batches into pages for new segments, on one thread. Closing it frees any that it still
 * has.
 */
public final class PageBuilder implements AutoCloseable {
  private final RowStore rows;
  private final Budget budget;
  private final PinnedMemory pinned;
  private final Workspace workspace;
  private final BatchWriter writer;
  private boolean handedOver;

  /** Takes over an empty store. */
  public PageBuilder(RowStore rows, Budget budget, PinnedMemory pinned) {
    this.rows = rows;
    this.budget = budget;
    this.pinned = pinned;
    workspace = rows.newWorkspace();
    writer = rows.store().open(workspace);
  }

  public void add(Batch batch) {
    writer.write(batch, 0);
  }

  /** Returns the pages, with their rows numbered from an id on. */
  public List<PagedRows> finish(long firstId) {
    return finish(position -> firstId + position);
  }

  /** Returns the pages, whose rows have rising ids that span less than 2^31. */
  public List<PagedRows> finish(LongUnaryOperator ids) {
    writer.finish();
    workspace.reservation().close();
    List<SeekablePage> pages = SeekablePage.of(rows.store());
    Reservation maps = budget.reservation(budget.name());
    PagedRows.Source source =
        new PagedRows.Source(
            rows.store(),
            pinned,
            () -> {
              maps.close();
              rows.close();
            });
    handedOver = true;
    List<PagedRows> all = new ArrayList<>();
    try {
      long start = 0;
      for (SeekablePage page : pages) {
        long first = ids.applyAsLong(start);
        long last = ids.applyAsLong(start + page.rows() - 1);
        Page map = last - first < page.rows() ? null : maps.allocate(4L * page.rows());
        for (int at = 0; map != null && at < page.rows(); at++) {
          Raw.putInt(map.address() + 4L * at, (int) (ids.applyAsLong(start + at) - first));
        }
        all.add(new PagedRows(page, source, first, last, map, all.size() + 1 < pages.size()));
        start += page.rows();
      }
      return all;
    } catch (RuntimeException | Error e) {
      all.forEach(PagedRows::free);
      throw e;
    } finally {
      source.release();
    }
  }

  @Override
  public void close() {
    if (!handedOver) {
      rows.close();
    }
  }
}
