package dev.weir.operators.sort;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Counter;
import dev.weir.core.Counters;
import dev.weir.operators.BatchSources;
import dev.weir.operators.Fanout;
import dev.weir.operators.MemoryGrant;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.TaskReader;
import dev.weir.operators.Tasks;
import dev.weir.operators.parallel.MorselLoop;
import dev.weir.shuffle.HashPartitioner;
import dev.weir.shuffle.Partition;
import dev.weir.shuffle.PartitionReader;
import dev.weir.shuffle.PartitionedRows;
import dev.weir.shuffle.RowPartitioner;
import dev.weir.vectors.Workspace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Collects all of an operator's input into ranges. The bounds come from the first rows that a
 * driver sees, so that the rest are partitioned as they arrive and written once. If those rows
 * prove unlike the rest, as in sorted input, the ranges that came out too large are split again by
 * all drivers.
 */
public final class RangeCollector implements AutoCloseable {
  /** How many rows a driver collects before it chooses bounds from them. */
  private static final int FIRST_ROWS = 65_536;

  /** Below this many rows, one driver sorts them all sooner than several could split them. */
  private static final int FEW_ROWS = 32_768;

  private static final int RANGES_PER_DRIVER = 4;

  private final SortWords words;

  /** Where a window's partition keys end among the words, or {@code END} for a plain sort. */
  private final long orderCursor;

  private final long estimatedRows;
  private final OperatorContext context;
  private final MemoryGrant grant;
  private final Workspace own;
  private final Queue<PartitionedRows> opened = new ConcurrentLinkedQueue<>();
  private final PartitionedRows early;
  private final AtomicBoolean choosing = new AtomicBoolean();
  private volatile Splitter.@Nullable Plan plan;

  /**
   * Makes a collector. Given no estimate, as 0, it chooses bounds only once it has all the rows.
   */
  public RangeCollector(SortWords words, long estimatedRows, OperatorContext context) {
    this(words, SortWords.END, estimatedRows, context);
  }

  /**
   * Makes a collector for a window, whose ranges hold either whole partitions or a part of one hot
   * partition.
   *
   * @param orderCursor the first word after the partition keys
   */
  public RangeCollector(
      SortWords words, long orderCursor, long estimatedRows, OperatorContext context) {
    this.orderCursor = orderCursor;
    this.words = words;
    this.estimatedRows = estimatedRows;
    this.context = context;
    grant = new MemoryGrant(context, MemoryGrant.FOR_PARTITIONING);
    own = context.newWorkspace();
    early = context.partitions(words.layout, 1);
    opened.add(early);
  }

  /** Returns the memory that each driver has until {@link #finishInput}. */
  public long driverBytes() {
    return grant.driverBytes();
  }

  /** Opens one driver's partitioner. Thread-safe. */
  public RowPartitioner partitioner(Workspace workspace) {
    return new RowPartitioner() {
      private RowPartitioner current =
          new HashPartitioner(early, context.seed(), Fanout.pageBytes(1, driverBytes()), workspace);
      private boolean ranging;
      private long seen;

      @Override
      public void add(long rows, int count) {
        current.add(rows, count);
        seen += count;
        boolean enough =
            estimatedRows > 0
                && words.first() != SortWords.END
                && seen >= Math.min(FIRST_ROWS, context.tableRows());
        boolean chooses = enough && !choosing.get() && choosing.compareAndSet(false, true);
        if (!ranging && (chooses || plan != null)) {
          current.finish();
          if (chooses) {
            long expected = Math.max(estimatedRows, 16 * seen);
            plan =
                plan(splitter(), early.partition(0), expected, expected, cuts(expected, expected));
          }
          current = requireNonNull(plan).partitioner(workspace);
          ranging = true;
        }
      }

      @Override
      public void finish() {
        current.finish();
      }
    };
  }

  private Splitter splitter() {
    return new Splitter(words, driverBytes(), driverBytes(), context);
  }

  /**
   * Returns where some of all the rows may be cut. A partition is hot if it is too large for one
   * task.
   */
  private SortRanges.Cuts cuts(long rows, long total) {
    return new SortRanges.Cuts(
        orderCursor,
        1.5 * (double) new Tasks(new long[] {total}, context).taskRows() / (double) rows);
  }

  /** Plans ranges for some of all the rows, enough of them that all drivers can share those. */
  private Splitter.Plan plan(
      Splitter splitter, Partition like, long rows, long total, SortRanges.Cuts cuts) {
    int forAll = RANGES_PER_DRIVER * context.drivers();
    int least =
        Math.clamp(
            (long) (4.0 * forAll * (double) rows / (double) total), Math.min(8, forAll), forAll);
    Splitter.Plan made = splitter.plan(like, rows, least, cuts, own);
    opened.add(made.rows());
    context.counters().add(Counter.PARTITIONS, made.rows().count());
    return made;
  }

  /**
   * Returns the ranges in order. Called once, on the query's thread, when every partitioner has
   * finished.
   */
  public List<Range> finishInput() {
    Splitter.Plan chosen = plan;
    List<Range> first = List.of(new Range(early.partition(0), words.first() == SortWords.END));
    if (chosen != null) {
      BatchSources.repartition(early.all(), chosen::partitioner, context);
      early.close();
      first = chosen.finish();
      context.counters().add(new Counters.Partitioned(0, Range.rows(first)));
    }
    Tasks tasks = new Tasks(Range.rows(first), context);
    long total = Range.totalRows(first);
    List<Range> large =
        first.stream()
            .filter(range ->
                !range.isUniform()
                    && (isLarge(range.rows(), total) || tasks.cuts(range.rows().rows()) > 1))
            .toList();
    Map<Range, List<Range>> finer = new HashMap<>();
    // Each split holds a sample, and the drivers' memory has room for one each.
    for (int at = 0; at < large.size(); at += context.drivers()) {
      finer.putAll(
          split(
              large.subList(at, Math.min(large.size(), at + context.drivers())),
              total,
              splitter()));
    }
    List<Range> ranges =
        first.stream()
            .flatMap(range -> finer.getOrDefault(range, List.of(range)).stream())
            .toList();
    if (chosen == null && ranges.size() > 1) {
      early.close();
    }
    grant.close();
    return ranges;
  }

  /** Returns whether some rows are too large a share of the total to leave to one driver. */
  private boolean isLarge(Partition rows, long total) {
    return rows.rows() >= Math.min(FEW_ROWS, 2L * context.tableRows())
        && rows.rows() > total / (2L * context.drivers());
  }

  /**
   * Splits one window partition by its order on all drivers, into ranges that are freed with this
   * collector.
   */
  public List<Range> split(Partition rows, Splitter byOrder) {
    Range whole = new Range(rows, false, new Range.HotPartition());
    return requireNonNull(split(List.of(whole), rows.rows(), byOrder).get(whole));
  }

  /**
   * Splits some of all the rows' ranges in two stages: one samples them, and one distributes them.
   */
  private Map<Range, List<Range>> split(List<Range> ranges, long total, Splitter splitter) {
    Splitter.Plan[] plans = new Splitter.Plan[ranges.size()];
    IntConsumer sample =
        at -> {
          Partition rows = ranges.get(at).rows();
          boolean whole = ranges.get(at).hotPartition() == null;
          plans[at] =
              plan(
                  splitter,
                  rows,
                  rows.rows(),
                  total,
                  whole ? cuts(rows.rows(), total) : SortRanges.Cuts.ANYWHERE);
        };
    if (plans.length == 1) {
      sample.accept(0);
    } else {
      MorselLoop.forTasks(plans.length, _ -> sample, context);
    }
    distribute(ranges, plans);
    Map<Range, List<Range>> finer = new HashMap<>();
    for (int at = 0; at < plans.length; at++) {
      Range.HotPartition hot = ranges.get(at).hotPartition();
      finer.put(
          ranges.get(at),
          plans[at].finish().stream()
              .map(part -> hot == null ? part : new Range(part.rows(), part.isUniform(), hot))
              .toList());
    }
    return finer;
  }

  /** Each range gets tasks in proportion to its size, which take its pages one at a time. */
  private void distribute(List<Range> ranges, Splitter.Plan[] plans) {
    long rows = Range.totalRows(ranges);
    long taskRows = Math.ceilDiv(rows, context.driversFor(rows, context.drivers()));
    int[] rangeOfTask =
        IntStream.range(0, plans.length)
            .flatMap(at ->
                IntStream.generate(() -> at)
                    .limit(Math.ceilDiv(ranges.get(at).rows().rows(), taskRows)))
            .toArray();
    List<AtomicInteger> nextPages = ranges.stream().map(_ -> new AtomicInteger()).toList();
    BatchSources.inParallel(
        rangeOfTask.length,
        workspace ->
            new TaskReader() {
              private final PartitionReader reader = new PartitionReader(workspace);

              @Override
              protected void begin(int task) {
                int at = rangeOfTask[task];
                RowPartitioner partitioner = plans[at].partitioner(workspace);
                forEach(
                    reader.drain(ranges.get(at).rows(), nextPages.get(at)),
                    () -> partitioner.add(reader.rows(), reader.count()));
                then(partitioner::finish);
              }
            },
        context);
  }

  @Override
  public void close() {
    opened.forEach(PartitionedRows::close);
    own.reservation().close();
  }
}
