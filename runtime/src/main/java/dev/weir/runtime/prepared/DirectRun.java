package dev.weir.runtime.prepared;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.IntArrayList;
import dev.weir.core.Cancellation;
import dev.weir.core.Counters;
import dev.weir.core.Settings;
import dev.weir.core.Sizes;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.ParameterValues;
import dev.weir.memory.Budget;
import dev.weir.memory.Quota;
import dev.weir.operators.DriverGrants;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.Resident;
import dev.weir.operators.StreamingOperator;
import dev.weir.operators.aggregate.ResidentAggregation;
import dev.weir.operators.join.ResidentJoin;
import dev.weir.operators.join.SharedTable;
import dev.weir.operators.simple.RangeSource;
import dev.weir.operators.simple.Residents;
import dev.weir.operators.sort.ResidentSort;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.PlanNode;
import dev.weir.planner.physical.Query;
import dev.weir.runtime.graph.IndexJoin;
import dev.weir.runtime.graph.Operators;
import dev.weir.runtime.resources.MemoryShare;
import dev.weir.runtime.resources.Resources;
import dev.weir.shuffle.PageStores;
import dev.weir.shuffle.batches.StoredRows;
import dev.weir.shuffle.files.SpillDirectory;
import dev.weir.tables.InputTable;
import dev.weir.tables.LiteralTable;
import dev.weir.tables.ScanBounds;
import dev.weir.tables.Table;
import dev.weir.tables.live.LiveScan;
import dev.weir.tables.live.LiveVersion;
import dev.weir.tables.live.TableView;
import dev.weir.tables.memory.TableSnapshot;
import dev.weir.tables.memory.VersionedTable;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.hash.HashSeed;
import dev.weir.vectors.heap.HeapBatch;
import dev.weir.vectors.stream.BatchReader;
import dev.weir.vectors.stream.BatchSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A plan opened once, which one caller after another runs on its own thread with the same buffers.
 * It takes only work that is small, and gives up on any that proves not to be.
 */
final class DirectRun implements AutoCloseable {
  /** Past this many rows read, more threads would be worth their cost. */
  static final int MOST_SCANNED_ROWS = 1 << 17;

  private static final int MOST_NODES = 200;
  private static final int MOST_ROWS = 1 << 20;
  private static final int MOST_RANGE_ROWS = 4096;
  private static final long MOST_BYTES = 8 * Sizes.MIB;

  /** Thrown to leave the work to the scheduler. */
  static final class TooLarge extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Whether work was done in vain, so that the next calls had better not try. */
    final boolean wasteful;

    TooLarge(boolean wasteful) {
      super(null, null, false, false);
      this.wasteful = wasteful;
    }
  }

  final Cancellation cancellation;
  final Budget budget;
  final List<PlanNode> nodes = new ArrayList<>();

  /** What it held when last measured. */
  volatile long bytes;

  /** The most heap that a call has left it with. */
  long heapBytes;

  private final Quota quota;
  private final SpillDirectory files;
  private final List<OrdinaryBlocking> ordinary = new ArrayList<>();
  private final List<BatchReader> readers = new ArrayList<>();
  private final OperatorContext context;
  private final Workspace workspace;
  private final Resident root;
  private final Consumer<Batch> collect = this::collect;
  private Table[] tables = {};
  private @Nullable HeapBatch result;
  private long[] rows = {};
  private int calls;

  // The rows that the run in hand has read from live tables, and those of its result to skip and to
  // keep.
  private long scannedRows;
  private long skipped;
  private long wanted;
  private final Selection page;
  private final SelectedBatch paged;

  DirectRun(Query query, Settings settings, Resources resources) {
    cancellation = resources.newCancellation();
    files = resources.files();
    MemoryShare memory = resources.memory;
    long cap =
        Math.min(
            Math.min(MOST_BYTES, memory.pool.limit() / 16),
            settings.find(Settings.QUERY_MEMORY).orElse(Long.MAX_VALUE));
    budget = memory.pool.budget("A prepared query", cap);
    quota = memory.quota.child(Long.MAX_VALUE);
    workspace =
        new Workspace(
            budget.reservation(budget.name()),
            settings.get(Settings.BATCH_ROWS),
            settings.maxValueBytes(),
            cancellation);
    context =
        new OperatorContext(
            budget.name(),
            settings,
            new DriverGrants(quota),
            budget,
            new PageStores(budget, files, PageStores.Mode.WHEN_NEEDED),
            new Counters(),
            settings.get(Settings.CONSTANT_HASH) ? HashSeed.CONSTANT : resources.seed,
            new ParameterValues(),
            () -> workspace,
            BatchSource::close);
    page = new Selection(workspace);
    paged = new SelectedBatch(workspace);
    try {
      root = open(query.root(), query.tables());
    } catch (RuntimeException | Error e) {
      budget.close();
      throw e;
    }
  }

  /** Returns the slots that a plan scans whole, if all its operators can run on one thread. */
  static Optional<int[]> scannedSlots(PlanNode root, List<Table> tables) {
    IntArrayList slots = new IntArrayList();
    Deque<PlanNode> pending = new ArrayDeque<>(List.of(root));
    for (int count = 0; !pending.isEmpty(); count++) {
      PlanNode node = pending.pop();
      if (count == MOST_NODES || !isResident(node, tables)) {
        return Optional.empty();
      }
      if (node.operation() instanceof Operation.Scan scan
          && !(tables.get(scan.table()) instanceof TableView)) {
        slots.add(scan.table());
      }
      if (node.operation() instanceof Operation.Join join
          && join.strategy() == Operation.Join.Strategy.INDEXED) {
        pending.push(join.probe(node));
      } else {
        node.inputs().forEach(pending::push);
      }
    }
    return Optional.of(slots.toArray());
  }

  private static boolean isResident(PlanNode node, List<Table> tables) {
    return node.operation().expressions().stream().noneMatch(Expressions::isVolatile)
        && switch (node.operation()) {
          case Operation.Scan scan -> {
            Table table = tables.get(scan.table());
            yield table instanceof VersionedTable
                || table instanceof LiteralTable
                || table instanceof InputTable;
          }
          case Operation.Range _ -> node.estimatedRows() <= MOST_RANGE_ROWS;
          case Operation.Join join -> join.strategy() != Operation.Join.Strategy.MERGE;
          case Operation.Streaming _, Operation.Blocking _, Operation.Union _ -> true;
          case Operation.PartitionWise _,
              Operation.Exchange _,
              Operation.Coalesce _,
              Operation.RequireUnique _ ->
              false;
        };
  }

  private Resident open(PlanNode node, List<Table> slots) {
    Resident operator = operator(node, slots);
    // A join is counted even with profiling off, to stop one that multiplies its rows.
    if (!context.settings().get(Settings.PROFILE)
        && !(node.operation() instanceof Operation.Join)) {
      return operator;
    }
    int number = nodes.size();
    nodes.add(node);
    return new Resident() {
      @Override
      public void start() {
        operator.start();
      }

      @Override
      public @Nullable Batch next() {
        Batch batch = operator.next();
        if (batch != null && (rows[number] += batch.size()) > MOST_ROWS) {
          throw new TooLarge(true);
        }
        return batch;
      }

      @Override
      public void stop() {
        operator.stop();
      }
    };
  }

  private Resident operator(PlanNode node, List<Table> slots) {
    boolean keepsBuffers = context.settings().get(Settings.KEPT_BUFFERS);
    IntFunction<Resident> input = at -> open(node.inputs().get(at), slots);
    return switch (node.operation()) {
      case Operation.Scan scan -> scan(scan, slots.get(scan.table()));

      case Operation.Range range -> {
        HeapBatch numbers = new HeapBatch(node.schema());
        for (BatchReader reader =
                new RangeSource(node.schema(), range.start(), range.end(), range.step())
                    .open(workspace);
            reader.next(); ) {
          numbers.add(reader.batch());
        }
        StoredRows stored = StoredRows.of(numbers);
        yield scan(() -> stored, node.schema(), IntStream.range(0, node.schema().size()).toArray());
      }
      case Operation.Streaming step ->
          through(input.apply(0), Operators.streaming(node, step, context));
      case Operation.Aggregate aggregate when keepsBuffers ->
          new ResidentAggregation(
              input.apply(0),
              node.inputs().getFirst().schema(),
              aggregate.keys(),
              aggregate.calls(),
              context,
              workspace);
      case Operation.Sort sort ->
          Residents.limit(
              keepsBuffers
                  ? new ResidentSort(input.apply(0), node.schema(), sort.keys(), workspace)
                  : ordinary(node, sort, input.apply(0)),
              0,
              sort.limit(),
              workspace);
      case Operation.Limit limit ->
          Residents.limit(input.apply(0), limit.offset(), limit.limit(), workspace);
      case Operation.Blocking other -> ordinary(node, other, input.apply(0));
      case Operation.Union _ ->
          Residents.union(IntStream.range(0, node.inputs().size()).mapToObj(input).toList());
      case Operation.Join join when join.strategy() == Operation.Join.Strategy.INDEXED ->
          indexed(node, join, input.apply(1 - join.buildInput()), slots);
      case Operation.Join join ->
          new ResidentJoin(
              Operators.spec(node, join),
              join.buildLeft(),
              input.apply(join.buildInput()),
              () -> null,
              input.apply(1 - join.buildInput()),
              context,
              workspace);
      case Operation.PartitionWise _,
          Operation.Exchange _,
          Operation.Coalesce _,
          Operation.RequireUnique _ ->
          throw new IllegalArgumentException(node.operation() + " has no resident form.");
    };
  }

  /** A broadcast table has a hash table in some runs, and only its primary key in others. */
  private Resident indexed(PlanNode node, Operation.Join join, Resident probe, List<Table> slots) {
    Operation.Scan scan = join.indexedScan(node);
    Supplier<@Nullable SharedTable> ready = () -> IndexJoin.hashTable(scan, tables[scan.table()]);
    Resident hashed =
        scan.access().index() != null
            ? null
            : new ResidentJoin(
                Operators.spec(node, join),
                join.buildLeft(),
                null,
                ready,
                probe,
                context,
                workspace);
    if (!(slots.get(scan.table()) instanceof TableView table)) {
      return requireNonNull(hashed);
    }
    Resident searched =
        Residents.through(
            probe,
            new IndexJoin(
                node,
                join,
                table.table().shape().schema(),
                () -> (LiveVersion) tables[scan.table()],
                context,
                workspace));
    return hashed == null
        ? searched
        : new Resident() {
          private Resident chosen = searched;

          @Override
          public void start() {
            chosen = ready.get() == null ? searched : hashed;
            chosen.start();
          }

          @Override
          public @Nullable Batch next() {
            return chosen.next();
          }

          @Override
          public void stop() {
            chosen.stop();
          }
        };
  }

  private Resident ordinary(PlanNode node, Operation.Blocking operation, Resident input) {
    OrdinaryBlocking operator =
        new OrdinaryBlocking(
            input, own -> Operators.blocking(node, operation, own), context, files, cancellation);
    ordinary.add(operator);
    return operator;
  }

  /** An input is given a batch in some runs, and a live table in others. */
  private Resident scan(Operation.Scan scan, Table planned) {
    int slot = scan.table();
    Resident stored =
        planned instanceof TableView
            ? null
            : scan(
                () -> stored(tables[slot]),
                planned.schema(),
                scan.columns().stream().mapToInt(Integer::intValue).toArray());
    if (stored != null && !(planned instanceof InputTable)) {
      return stored;
    }
    StructType schema =
        planned instanceof TableView table ? table.table().shape().schema() : planned.schema();
    LiveScan live =
        new LiveScan(
            schema,
            scan.columns(),
            scan.filters(),
            new ScanBounds(scan.access(), context.parameters(), () -> workspace),
            workspace);
    readers.add(live);
    return new Resident() {
      private @Nullable Resident given;
      private boolean stopped;
      private long read;

      @Override
      public void start() {
        stopped = false;
        read = 0;
        given = tables[slot] instanceof LiveVersion ? null : stored;
        if (given != null) {
          given.start();
        } else if ((scannedRows += live.start((LiveVersion) tables[slot])) > MOST_SCANNED_ROWS) {
          throw new TooLarge(false);
        }
      }

      @Override
      public @Nullable Batch next() {
        if (given != null) {
          return given.next();
        }
        cancellation.check();
        if (stopped || !live.next()) {
          stopped = true;
          live.close();
          return null;
        }
        // Only a walk of an index does not know its length at the start.
        if ((read += live.batch().size()) > MOST_SCANNED_ROWS) {
          throw new TooLarge(true);
        }
        return live.batch();
      }

      @Override
      public void stop() {
        stopped = true;
        if (given != null) {
          given.stop();
        }
      }
    };
  }

  private static StoredRows stored(Table table) {
    return table instanceof TableSnapshot held
        ? held.rows()
        : StoredRows.of(((LiteralTable) table).rows());
  }

  private Resident scan(Supplier<StoredRows> source, StructType schema, int[] columns) {
    StoredRows.Reader reader = new StoredRows.Reader(schema, columns, workspace);
    readers.add(reader);
    return Residents.scan(source, reader, cancellation);
  }

  private Resident through(Resident input, StreamingOperator operator) {
    return Residents.through(input, operator.open(workspace));
  }

  private void collect(Batch batch) {
    int first = (int) Math.min(skipped, batch.size());
    int count = (int) Math.min(wanted, batch.size() - first);
    skipped -= first;
    wanted -= count;
    if (wanted == 0) {
      root.stop();
    }
    Batch kept = count == batch.size() ? batch : paged.select(batch, page.range(first, count));
    if (count > 0 && requireNonNull(result).add(kept).bytes() > MOST_BYTES) {
      throw new TooLarge(true);
    }
  }

  /**
   * Adds the result to a batch, and returns how many rows each of {@link #nodes} gave; or returns
   * null at once if the memory cannot be spared. After an exception it must be closed.
   */
  long @Nullable [] call(Table[] versions, ParameterValues values, RowRange range, HeapBatch into) {
    if (!quota.tryTake(budget.cap())) {
      return null;
    }
    try (quota) {
      tables = versions;
      result = into;
      scannedRows = 0;
      skipped = range.offset();
      wanted = range.limit();
      rows = new long[nodes.size()];
      context.parameters().setAll(values);
      cancellation.start(
          context.settings().find(Settings.QUERY_TIMEOUT).orElse(Cancellation.FOREVER));
      root.drain(collect);
      cancellation.check();
      // Buffers stop growing after a few calls, and measuring them takes the pool's lock.
      if (Integer.bitCount(++calls) == 1 || calls % 256 == 0) {
        bytes = budget.usedBytes();
      }
      return rows;
    } finally {
      result = null;
    }
  }

  @Override
  public void close() {
    try (budget) {
      readers.forEach(BatchReader::close);
      ordinary.forEach(OrdinaryBlocking::close);
    }
  }
}
