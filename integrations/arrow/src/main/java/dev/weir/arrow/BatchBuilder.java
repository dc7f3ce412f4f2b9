package dev.weir.arrow;

import dev.weir.formats.encoding.OutputFormat;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;

/** Gathers rows into the nodes and buffers of one record batch, for one thread. */
final class BatchBuilder<R extends Region> implements OutputFormat.Chunk {
  final List<ArrowFieldNode> nodes = new ArrayList<>();
  final List<R> buffers = new ArrayList<>();
  private final List<ColumnBuilder<R>> columns;
  private long rows;

  BatchBuilder(StructType schema, Supplier<R> regions) {
    columns =
        schema.fields().stream()
            .map(field -> new ColumnBuilder<>(field.dataType(), regions))
            .toList();
  }

  void expect(long count) {
    columns.forEach(column -> column.expect(count));
  }

  int rows() {
    return Math.toIntExact(rows);
  }

  @Override
  public void add(Batch batch, int from, int to) {
    for (int column = 0; from < to && column < columns.size(); column++) {
      columns.get(column).add(batch.column(column), from, to);
    }
    rows += to - from;
  }

  @Override
  public long bytes() {
    return columns.stream().mapToLong(ColumnBuilder::bytes).sum();
  }

  /** Fills {@link #nodes} and {@link #buffers}. */
  @Override
  public void seal() {
    columns.forEach(column -> column.finish(nodes, buffers));
  }

  @Override
  public void clear() {
    columns.forEach(ColumnBuilder::clear);
    nodes.clear();
    buffers.clear();
    rows = 0;
  }
}
