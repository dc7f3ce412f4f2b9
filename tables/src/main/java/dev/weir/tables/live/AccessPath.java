package dev.weir.tables.live;

import dev.weir.expressions.Expression;
import dev.weir.tables.ScanAccess;
import dev.weir.tables.ScanBounds;
import dev.weir.tables.TableIndex;
import dev.weir.tables.index.IndexTree;
import dev.weir.tables.segments.Segment;
import dev.weir.tables.segments.SegmentScan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Chooses, for each run of a scan, between its index and the segments. The plan cannot know how
 * many rows a parameter will let through, so the index is tried, and given up once it has found too
 * many.
 */
final class AccessPath {
  /** Fetching one row by its id takes about as long as scanning this many. */
  private static final int ROWS_PER_FETCH = 128;

  /** This many rows are fetched without asking what a scan would cost. */
  private static final int FEW_ROWS = 256;

  /** The ids that are found wait on the heap. */
  private static final int MOST_ROWS = 1 << 17;

  final IndexSearch search;
  final ScanAccess access;
  private final ScanBounds bounds;
  private final List<Integer> columns;
  private final List<Expression> filters;

  AccessPath(List<Integer> columns, List<Expression> filters, ScanBounds bounds) {
    this.columns = columns;
    this.filters = filters;
    this.bounds = bounds;
    access = bounds.access();
    search = new IndexSearch(bounds);
  }

  /** Returns the segments to scan, or null if the search gives the rows. */
  Segment @Nullable [] choose(LiveVersion version) {
    TableIndex index = access.index();
    if (index != null && access.order() != ScanAccess.Order.ANY) {
      search.startWalk(version.tree(index));
      return null;
    }
    IndexTree tree = index == null || access.restrictions().isEmpty() ? null : version.tree(index);
    if (tree != null && search.findAll(tree, FEW_ROWS)) {
      return null;
    }
    Segment[] needed =
        version.segments.count() < 2
            ? version.segments.all()
            : version.needed(columns, bounds.hints(filters, version.schema(), columns));
    long worthwhile = Math.min(MOST_ROWS, SegmentScan.liveRows(needed) / ROWS_PER_FETCH);
    return tree != null && worthwhile > FEW_ROWS && search.findAll(tree, (int) worthwhile)
        ? null
        : needed;
  }
}
