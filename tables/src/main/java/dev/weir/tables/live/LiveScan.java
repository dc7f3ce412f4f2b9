package dev.weir.tables.live;

import dev.weir.expressions.Expression;
import dev.weir.tables.ScanAccess;
import dev.weir.tables.ScanBounds;
import dev.weir.tables.segments.RowFetcher;
import dev.weir.tables.segments.Segment;
import dev.weir.tables.segments.SegmentList;
import dev.weir.tables.segments.SegmentScan;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.stream.BatchReader;
import dev.weir.vectors.stream.BatchSource;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Reads a live table by its {@link AccessPath} on one thread, and can be started again on another
 * version.
 */
public final class LiveScan implements BatchReader {
  private final AccessPath path;
  private final RowFetcher fetcher;
  private final SegmentScan scan;
  private final int batchRows;
  private SegmentList segments = SegmentList.EMPTY;
  private boolean scans;

  /** How many of the ids in hand have been fetched, and how many a walk finds next. */
  private int fetched;

  private int stride;
  private Batch batch = Batch.EMPTY;

  public LiveScan(
      StructType schema,
      List<Integer> columns,
      List<Expression> filters,
      ScanBounds bounds,
      Workspace workspace) {
    this(schema, columns, new AccessPath(columns, filters, bounds), workspace);
  }

  private LiveScan(StructType schema, List<Integer> columns, AccessPath path, Workspace workspace) {
    this.path = path;
    fetcher = new RowFetcher(schema, array(columns), workspace);
    scan = new SegmentScan(schema, array(columns), workspace);
    batchRows = workspace.batchRows();
  }

  static int[] array(List<Integer> columns) {
    return columns.stream().mapToInt(Integer::intValue).toArray();
  }

  /** Returns the scan for a stage. Rows that the index gives are one morsel. */
  static BatchSource source(
      LiveVersion version, List<Integer> columns, List<Expression> filters, ScanBounds bounds) {
    AccessPath path = new AccessPath(columns, filters, bounds);
    Segment[] needed = path.choose(version);
    if (needed != null) {
      return SegmentScan.source(version.schema(), array(columns), needed);
    }
    AtomicBoolean taken = new AtomicBoolean();
    return new BatchSource() {
      @Override
      public int maxReaders() {
        return 1;
      }

      @Override
      public long morsels() {
        return 1;
      }

      @Override
      public BatchReader open(Workspace workspace) {
        LiveScan reader = new LiveScan(version.schema(), columns, path, workspace);
        reader.begin(version, taken.getAndSet(true) ? new Segment[0] : null);
        return reader;
      }
    };
  }

  /** Begins a version that the caller holds, and returns how many rows are sure to be read. */
  public long start(LiveVersion version) {
    Segment[] needed = path.choose(version);
    begin(version, needed);
    return needed == null ? path.search.ids.size() : SegmentScan.liveRows(needed);
  }

  private void begin(LiveVersion version, Segment @Nullable [] needed) {
    segments = version.segments;
    scans = needed != null;
    fetched = 0;
    if (needed != null) {
      var _ = scan.start(needed);
    } else if (path.access.order() != ScanAccess.Order.ANY) {
      stride = Math.clamp(path.access.wantedRows(), 1, batchRows);
      path.search.walk(0);
    }
  }

  @Override
  public boolean next() {
    if (scans) {
      return scan.next();
    }
    IndexSearch search = path.search;
    if (fetched == search.ids.size() && path.access.order() != ScanAccess.Order.ANY) {
      search.walk(stride);
      stride = Math.min(2 * stride, batchRows);
      fetched = 0;
    }
    if (fetched == search.ids.size()) {
      return false;
    }
    batch = fetcher.fetch(segments, search.ids.buffer, fetched, search.ids.size());
    fetched += batch.size();
    return true;
  }

  @Override
  public Batch batch() {
    return scans ? scan.batch() : batch;
  }

  @Override
  public long morsel() {
    return 0;
  }

  @Override
  public void close() {
    fetcher.close();
    scan.close();
  }
}
