package dev.weir.operators.sort;

import dev.weir.core.Counter;
import dev.weir.expressions.relation.SortKey;
import dev.weir.operators.BlockingOperator;
import dev.weir.operators.MemoryGrant;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.Tasks;
import dev.weir.shuffle.Partition;
import dev.weir.shuffle.RowPartitioner;
import dev.weir.types.StructType;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowEncoder;
import dev.weir.vectors.rows.RowLayout;
import dev.weir.vectors.stream.BatchSource;
import dev.weir.vectors.stream.BatchWriter;
import dev.weir.vectors.stream.PartSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sorts its input. With a limit, its output starts with the first rows and may hold a few more. */
public final class Sort implements BlockingOperator {
  private final OperatorContext context;
  private final List<SortKey> keys;
  private final SortWords words;
  private final long limit;
  private final RangeCollector collector;
  private final OrderedInput ordered;
  private final @Nullable TopBound bound;
  private List<Range> ranges = List.of();
  private boolean cameInOrder;

  /** Makes a sort of which only the first {@code limit} rows will be read. */
  public Sort(
      StructType schema,
      List<SortKey> keys,
      long limit,
      long estimatedRows,
      OperatorContext context) {
    this.context = context;
    this.keys = keys;
    this.limit = Math.max(1, limit);
    words = new SortWords(new RowLayout(schema, 0), keys);
    collector =
        new RangeCollector(
            words, limit == Long.MAX_VALUE ? Math.max(1, estimatedRows) : 0, context);
    ordered = new OrderedInput(words, collector, context);
    bound =
        limit != Long.MAX_VALUE
                && !keys.isEmpty()
                && words.layout.storage(keys.getFirst().column()).fitsLong()
            ? new TopBound(keys.getFirst())
            : null;
  }

  /** Returns the bound on the first key, if the sort has a limit and keeps one. */
  public Optional<TopBound> bound() {
    return Optional.ofNullable(bound);
  }

  @Override
  public BatchWriter open(Workspace workspace) {
    if (limit == Long.MAX_VALUE) {
      return ordered.open(workspace);
    }
    long room = Math.min(collector.driverBytes(), MemoryGrant.FOR_TABLE);
    RowPartitioner all = collector.partitioner(workspace);
    boolean few = limit <= room / 8 / (words.layout.width() + RowSorter.BYTES_PER_ROW);
    return few && !keys.isEmpty()
        ? new TopFilter(
            words,
            keys.getFirst(),
            new TopRows(words, (int) limit, room / 3, all, workspace),
            bound,
            workspace)
        : all.writerOf(new RowEncoder(words.layout, workspace));
  }

  /** Tables mostly grow in ascending order, so their greatest rows are found soonest at the end. */
  @Override
  public boolean prefersLastFirst() {
    return limit != Long.MAX_VALUE && !keys.isEmpty() && keys.getFirst().descending();
  }

  @Override
  public void finishInput() {
    List<Partition> parts = limit == Long.MAX_VALUE ? ordered.finishInput() : null;
    ranges = collector.finishInput();
    if (parts != null) {
      cameInOrder = true;
      ranges = parts.stream().map(part -> new Range(part, true)).toList();
    }
  }

  @Override
  public BatchSource output() {
    MemoryGrant grant = new MemoryGrant(context, MemoryGrant.FOR_PARTITIONING);
    Splitter splitter = new Splitter(words, grant.driverBytes(), grant.driverBytes(), context);
    Tasks tasks = new Tasks(Range.rows(ranges), context);
    List<Range> parts = new ArrayList<>();
    for (Range range : ranges) {
      long cuts = range.isUniform() ? tasks.cuts(range.rows().rows()) : 1;
      context.counters().add(Counter.HOT_PARTITIONS, cuts > 1 && !cameInOrder ? 1 : 0);
      range.rows().slices(cuts).forEach(slice -> parts.add(new Range(slice, range.isUniform())));
    }
    return Tasks.of(
        PartSource.of(
            Range.rows(parts),
            workspace ->
                new SortReader(words, workspace) {
                  @Override
                  protected void begin(int number) {
                    sort(parts.get(number), splitter, this);
                  }
                },
            () -> {
              grant.close();
              collector.close();
              ordered.close();
            }),
        context);
  }
}
