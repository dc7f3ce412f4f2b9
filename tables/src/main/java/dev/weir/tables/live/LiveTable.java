package dev.weir.tables.live;

import dev.weir.core.Cancellation;
import dev.weir.core.Resource;
import dev.weir.core.Settings;
import dev.weir.core.UserCode;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Budget;
import dev.weir.memory.Page;
import dev.weir.shuffle.batches.BatchStore;
import dev.weir.tables.ColumnStatistics;
import dev.weir.tables.TableIndex;
import dev.weir.tables.index.Garbage;
import dev.weir.tables.index.IndexTree;
import dev.weir.tables.memory.Versions;
import dev.weir.tables.segments.CompactionPolicy;
import dev.weir.tables.segments.PageBuilder;
import dev.weir.tables.segments.SegmentList;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table in memory that takes changes while queries read it. Each {@link TableWriter} makes a new
 * {@link LiveVersion}, which shares nearly everything with the one before. Writers take turns, and
 * readers take no lock. Thread-safe.
 */
public final class LiveTable implements Resource {
  /** How often a writer that waits for its turn looks at its own cancellation. */
  private static final long PATIENCE_MILLIS = 10;

  final TableStorage storage;
  final Budget budget;
  final VersionChain chain = new VersionChain();
  final TableChores chores;
  final IdleBuffers<WriteBuffers> idleBuffers;

  /** Fair, so that a writer that never rests still lets compaction in. */
  final ReentrantLock turn = new ReentrantLock(true);

  private final TableShape shape;
  private final Versions<LiveVersion> versions;
  private final Map<List<Integer>, KeyReader> readers = new ConcurrentHashMap<>();
  private final int pageBytes;
  private volatile TableView view;
  private volatile long size;
  private volatile long changes;
  private volatile long indexChanges;
  private volatile Load largestLoad = new Load(0, List.of());
  private volatile boolean hasAskedOrder;
  private volatile boolean closed;

  /**
   * Whether the writer whose turn it is runs a query, whose functions therefore cannot wait for it.
   */
  volatile boolean writerRunsQuery;

  /** The size of the last tail that was opened, for the writer. */
  long tailBytes;

  private @Nullable RowLayout tailLayout;

  /** Rows that came in one piece, and what was learned of their columns. */
  record Load(long rows, List<ColumnStatistics> statistics) {}

  public LiveTable(TableStorage storage, TableShape shape) {
    this.storage = storage;
    this.shape = shape;
    shape.requireComparable(shape.key());
    budget = storage.newBudget("The table " + shape.name(), Long.MAX_VALUE);
    pageBytes = BatchStore.cachedPageBytes(storage.settings().get(Settings.MEMORY));
    idleBuffers = new IdleBuffers<>(1, budget);
    chores = new TableChores(this, new CompactionPolicy(pageBytes));
    List<TableIndex> indexes =
        shape.key().isEmpty() ? List.of() : List.of(TableIndex.key(shape.key()));
    IndexTree[] trees =
        indexes.stream().map(index -> emptyTree(index, 0)).toArray(IndexTree[]::new);
    view = new TableView(this, shape.schema(), indexes, false);
    versions =
        new Versions<>(
            budget.name(),
            new LiveVersion(
                this,
                0,
                SegmentList.EMPTY,
                trees,
                new Contents(0),
                new LiveVersion.Marks(indexes, Retention.ALL, null)));
    storage.open().add(this);
  }

  IndexTree emptyTree(TableIndex index, long version) {
    return IndexTree.empty(index, shape.name(), version, budget, storage.pinned());
  }

  Workspace newWorkspace() {
    return Workspace.of(budget.reservation(budget.name()), storage.settings());
  }

  PageBuilder newPages() {
    return new PageBuilder(
        storage.newRows(budget.name(), shape.schema()), budget, storage.pinned());
  }

  /** For the writer whose turn it is. */
  RowLayout tailLayout() {
    tailLayout = tailLayout == null ? new RowLayout(shape.schema(), 0) : tailLayout;
    return tailLayout;
  }

  public TableShape shape() {
    return shape;
  }

  /** Returns the table for a plan to read, with the indexes that it has now. */
  public TableView view() {
    return view;
  }

  /**
   * Returns the present version, and keeps it until it is released; or fails with {@code CLOSED}.
   */
  public LiveVersion retain() {
    return versions.retain();
  }

  public long size() {
    return size;
  }

  /** Returns a number that rises whenever the rows change. */
  public long changes() {
    return changes;
  }

  /** Returns a number that rises whenever {@link #view} changes. */
  public long indexChanges() {
    return indexChanges;
  }

  /**
   * Returns whether the table has ever been given the rows of a sort, so that their order matters.
   */
  public boolean hasAskedOrder() {
    return hasAskedOrder;
  }

  public void noteAskedOrder() {
    hasAskedOrder = true;
  }

  public boolean isClosed() {
    return closed;
  }

  long readerBytes() {
    return Math.min(
        pageBytes, Page.sizeFor((size + 1) * Views.BYTES * Math.max(1, 4 * shape.schema().size())));
  }

  /** The statistics of a load stand for the table until that has doubled. */
  ColumnStatistics statistics(int column) {
    Load load = largestLoad;
    long rows = size;
    ColumnStatistics known =
        column < load.statistics().size() && rows <= 2 * load.rows()
            ? load.statistics().get(column)
            : ColumnStatistics.UNKNOWN;
    return shape.key().equals(List.of(column))
        ? new ColumnStatistics(
            OptionalLong.of(rows),
            OptionalLong.of(0),
            known.least(),
            known.greatest(),
            known.averageBytes())
        : known;
  }

  /** Returns what reads some columns by the primary key, which the table must have. */
  public KeyReader reader(List<Integer> columns) {
    return readers.computeIfAbsent(columns, _ -> new KeyReader(this, columns));
  }

  /**
   * Waits for the turn to write. Nothing changes unless the writer commits before it is closed.
   *
   * @param queries how the writer may sort many keys, if it belongs to a statement or a DataFrame
   */
  public TableWriter write(Cancellation cancellation, @Nullable KeySorter queries) {
    storage.enter(cancellation);
    boolean hasTurn = false;
    try {
      awaitTurn(cancellation);
      hasTurn = true;
      return new TableWriter(this, versions.present(), cancellation, queries);
    } catch (RuntimeException | Error e) {
      if (hasTurn) {
        turn.unlock();
      }
      storage.leave(cancellation);
      throw e;
    }
  }

  /** Waits for the turn to write rows from the heap. */
  public TableWriter write() {
    return write(storage.newCancellation(), null);
  }

  private void awaitTurn(Cancellation cancellation) {
    if (turn.isHeldByCurrentThread()) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED,
          "The table "
              + shape.name()
              + " cannot be changed from within a statement that is changing it.");
    }
    if (!turn.hasQueuedThreads() && turn.tryLock()) {
      return;
    }
    try {
      while (!turn.tryLock(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)) {
        cancellation.check();
        if (writerRunsQuery) {
          UserCode.requireOutside("wait for a statement that is changing " + shape.name());
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new WeirException(
          ErrorCode.CANCELLED, "Interrupted while waiting to change " + shape.name() + ".", e);
    }
  }

  /** Makes the next version the present one, for the writer whose turn it is. It cannot fail. */
  void publish(LiveVersion present, LiveVersion next, List<Garbage> garbage, @Nullable Load load) {
    // A plan must never name an index that the present version lacks.
    if (next.indexes().size() < present.indexes().size()) {
      showIndexes(next);
    }
    if (load != null
        && (load.rows() >= largestLoad.rows() || 2 * load.rows() >= next.estimatedRows())) {
      largestLoad = load;
    }
    chain.link(present, next, garbage);
    versions.replace(next);
    size = next.estimatedRows();
    if (!next.contents.equals(present.contents)) {
      changes = next.number;
    }
    if (next.indexes().size() > present.indexes().size()) {
      showIndexes(next);
    }
  }

  private void showIndexes(LiveVersion version) {
    view = new TableView(this, shape.schema(), version.indexes(), false);
    indexChanges = version.number;
  }

  /**
   * Rewrites every segment that has a dead row or is not a page, on this thread, while writers go
   * on.
   */
  public void compact() {
    chores.compactAll();
  }

  /** Frees the rows, once the queries that are reading them have ended. */
  @Override
  public void close() {
    if (turn.isHeldByCurrentThread()) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED,
          "The table "
              + shape.name()
              + " cannot be closed from within a statement that is changing it.");
    }
    turn.lock();
    try {
      if (closed) {
        return;
      }
      closed = true;
      LiveVersion last = versions.present();
      List<Garbage> all = new ArrayList<>(List.of(last.contents));
      Stream.of(last.segments.all())
          .forEach(segment -> all.add(Garbage.of(segment.born, segment.rows::free)));
      Stream.of(last.trees).forEach(tree -> all.add(tree.asGarbage()));
      all.add(Garbage.of(0, budget::close));
      chain.link(last, null, all);
      idleBuffers.close();
      readers.values().forEach(KeyReader::close);
      versions.close();
      size = 0;
      storage.open().remove(this);
    } finally {
      turn.unlock();
    }
    chores.interrupt();
  }
}
