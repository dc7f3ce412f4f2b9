package dev.weir.tables.live;

import dev.weir.expressions.Expression;
import dev.weir.expressions.relation.SortKey;
import dev.weir.tables.Layout;
import dev.weir.tables.Table;
import dev.weir.tables.segments.Segment;
import dev.weir.tables.segments.SegmentScan;
import dev.weir.types.StructType;
import dev.weir.vectors.stream.BatchSource;
import java.util.List;

/**
 * The live rows of some segments, followed by their ids. Whoever has it scanned holds their
 * version.
 */
final class NumberedRows implements Table {
  private final LiveTable table;
  private final Segment[] segments;
  private final StructType schema;

  NumberedRows(LiveTable table, Segment[] segments) {
    this.table = table;
    this.segments = segments;
    schema = table.shape().withRowIds();
  }

  @Override
  public String name() {
    return table.shape().name();
  }

  @Override
  public StructType schema() {
    return schema;
  }

  @Override
  public long estimatedRows() {
    return SegmentScan.liveRows(segments);
  }

  @Override
  public long readerBytes(List<Integer> columns) {
    return table.readerBytes();
  }

  @Override
  public Layout layout() {
    return new Layout(
        0, List.of(), List.of(new SortKey(schema.size() - 1, false, true)), List.of());
  }

  @Override
  public BatchSource scan(List<Integer> columns, List<Expression> filters) {
    return SegmentScan.source(table.shape().schema(), LiveScan.array(columns), segments);
  }
}
