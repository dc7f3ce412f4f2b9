package dev.weir.operators.window;

import dev.weir.expressions.relation.SortKey;
import dev.weir.memory.Buffer;
import dev.weir.operators.BatchSources;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.TaskReader;
import dev.weir.operators.sort.Range;
import dev.weir.shuffle.PartitionReader;
import dev.weir.types.StructType;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.hash.HashSeed;
import dev.weir.vectors.rows.RowBatch;
import dev.weir.vectors.rows.RowEncoder;
import dev.weir.vectors.rows.RowLayout;
import dev.weir.vectors.table.KeyTable;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One driver's counting of the groups of peers in ranges of one partition, for a dense rank.
 * Hashing the order keys tells that sooner than sorting does, so each range is still sorted only
 * once.
 */
final class PeerCounter extends TaskReader {
  private final List<Range> ranges;
  private final long[] counts;
  private final PartitionReader reader;
  private final RowBatch batch;
  private final RowEncoder encoder;
  private final KeyTable seen;
  private final Buffer found;

  private PeerCounter(
      WindowDefinition spec,
      List<Range> ranges,
      long[] counts,
      HashSeed seed,
      Workspace workspace) {
    this.ranges = ranges;
    this.counts = counts;
    int[] columns = spec.order().stream().mapToInt(SortKey::column).toArray();
    RowLayout keys =
        new RowLayout(
            new StructType(IntStream.of(columns).mapToObj(spec.input()::field).toList()),
            columns.length);
    reader = new PartitionReader(workspace);
    batch = new RowBatch(ranges.getFirst().rows().layout(), workspace);
    encoder = new RowEncoder(keys, columns, workspace);
    seen = new KeyTable(keys, seed, workspace.reservation());
    found = workspace.buffer();
  }

  /** Counts on all drivers. Each range must be uniform, or small enough to sort in memory. */
  static long[] countAll(WindowDefinition spec, List<Range> ranges, OperatorContext context) {
    long[] counts = new long[ranges.size()];
    BatchSources.inParallel(
        counts.length,
        workspace -> new PeerCounter(spec, ranges, counts, context.seed(), workspace),
        context);
    return counts;
  }

  @Override
  protected void begin(int number) {
    Range range = ranges.get(number);
    if (range.isUniform()) {
      counts[number] = 1;
      return;
    }
    seen.clear(range.rows().rows());
    seen.rows().reserve((int) range.rows().rows());
    forEach(
        reader.scan(range.rows()),
        () -> {
          int count = reader.count();
          long keys = encoder.encodeKeys(batch.show(reader.rows(), count));
          seen.findOrAdd(keys, encoder.keyStride(), count, found.ensure(4L * count));
        });
    then(() -> counts[number] = seen.size());
  }
}
