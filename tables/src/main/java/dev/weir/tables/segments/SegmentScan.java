package dev.weir.tables.segments;

import dev.weir.shuffle.batches.PageFilter;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.packed.MaskedBatch;
import dev.weir.vectors.stream.BatchReader;
import dev.weir.vectors.stream.BatchSource;
import dev.weir.vectors.stream.ScanSummary;
import java.util.Collections;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Reads some columns of the live rows of segments, each of which is a morsel. It can be started
 * again.
 */
public final class SegmentScan implements BatchReader {
  /** Fewer rows than this are not worth a second thread. */
  private static final int ROWS_PER_READER = 16_384;

  private final SegmentReader reader;
  private final MaskedBatch live;
  private long[] mask = {};
  private Segment[] segments = {};
  private AtomicInteger claimed = new AtomicInteger();
  private boolean lastFirst;
  private PageFilter filter = PageFilter.ALL;
  private boolean takesNoMore;
  private int morsel;
  private int position;
  private int end;
  private Batch batch = Batch.EMPTY;

  /** Takes columns of a table's schema, and after them perhaps its size, for the rows' ids. */
  public SegmentScan(StructType schema, int[] columns, Workspace workspace) {
    reader = new SegmentReader(schema, columns, workspace);
    live = new MaskedBatch(workspace);
  }

  /** Returns a scan of some segments that several drivers can share. */
  public static BatchSource source(StructType schema, int[] columns, Segment[] segments) {
    AtomicInteger claimed = new AtomicInteger();
    return new BatchSource() {
      private boolean lastFirst;
      private PageFilter needed = PageFilter.ALL;

      @Override
      public void giveLastFirst() {
        lastFirst = true;
      }

      @Override
      public void prune(int column, Pruner test) {
        PageFilter before = needed;
        needed =
            page ->
                before.needs(page)
                    && test.needs(page.least(columns[column]), page.greatest(columns[column]));
      }

      // The bounds of a page take in its dead rows, so only the count is exact.
      @Override
      public Optional<ScanSummary> summary(Workspace workspace) {
        return Optional.of(
            new ScanSummary(
                liveRows(segments), Collections.nCopies(columns.length, Optional.empty())));
      }

      @Override
      public int maxReaders() {
        return Math.clamp(liveRows(segments) / ROWS_PER_READER, 1, Math.max(1, segments.length));
      }

      @Override
      public long morsels() {
        return segments.length;
      }

      @Override
      public BatchReader open(Workspace workspace) {
        SegmentScan scan = new SegmentScan(schema, columns, workspace).start(segments);
        scan.claimed = claimed;
        scan.filter = needed;
        scan.lastFirst = lastFirst;
        return scan;
      }
    };
  }

  public static long liveRows(Segment[] segments) {
    long rows = 0;
    for (Segment segment : segments) {
      rows += segment.liveRows();
    }
    return rows;
  }

  public SegmentScan start(Segment[] all) {
    segments = all;
    claimed.set(0);
    position = 0;
    end = 0;
    return this;
  }

  /** Starts at the first of the rows that one change has added. */
  public SegmentScan start(SegmentList list, long firstId) {
    start(list.all());
    morsel = list.indexOf(firstId);
    claimed.set(morsel + 1);
    position = segments[morsel].rows.positionOf(firstId);
    end = segments[morsel].size();
    return this;
  }

  @Override
  public boolean next() {
    while (position >= end) {
      int next = takesNoMore ? segments.length : claimed.getAndIncrement();
      if (next >= segments.length) {
        return false;
      }
      morsel = lastFirst ? segments.length - 1 - next : next;
      position = segments[morsel].nextLive(0);
      end = segments[morsel].isNeededBy(filter) ? segments[morsel].size() : 0;
    }
    Segment segment = segments[morsel];
    Batch rows = reader.seek(segment, position);
    int first = reader.firstRow();
    batch = rows;
    if (segment.deadRows() > 0) {
      int words = Math.ceilDiv(rows.size(), Long.SIZE);
      mask = mask.length < words ? new long[words] : mask;
      segment.maskLive(first, rows.size(), mask);
      batch = live.show(rows, mask);
    }
    position = first + rows.size();
    return true;
  }

  @Override
  public Batch batch() {
    return batch;
  }

  @Override
  public long morsel() {
    return morsel;
  }

  @Override
  public boolean takeNoMore() {
    takesNoMore = true;
    return true;
  }

  @Override
  public void close() {
    reader.close();
  }
}
