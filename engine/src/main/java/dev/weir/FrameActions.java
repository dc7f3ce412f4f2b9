package dev.weir;

import dev.weir.core.NearMatch;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.session.CacheEntry;
import dev.weir.session.Session;
import dev.weir.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The methods of {@link DataFrame} that describe it, keep it or run it. */
abstract sealed class FrameActions permits FramePartitioning {
  private static final int SHOWN_ROWS = 20;
  private static final int SHOWN_CHARACTERS = 20;

  final Session session;
  final Relation relation;
  private volatile @Nullable CacheEntry cache;

  FrameActions(Session session, Relation relation) {
    this.session = session;
    this.relation = relation;
  }

  final DataFrame self() {
    return (DataFrame) this;
  }

  Relation relation() {
    CacheEntry entry = cache;
    return entry == null ? relation : entry.relation();
  }

  QueryTree tree() {
    return new QueryTree.Analyzed(relation());
  }

  DataFrame then(QueryTree step) {
    return new DataFrame(session, session.analyze(step));
  }

  /** Returns the columns' names and types. */
  public StructType schema() {
    return relation.schema();
  }

  /** Returns the columns' names. */
  public String[] columns() {
    return schema().fieldNames();
  }

  /**
   * Has the next action keep the rows, in their order and partitions, for this DataFrame and those
   * made from it from now on. They spill if memory is short, and stay until {@link #unpersist} or
   * the session closes. Returns this DataFrame.
   */
  public DataFrame cache() {
    session.requireOpen();
    cacheEntry().enable();
    return self();
  }

  /** Keeps the rows, as {@link #cache} does: in memory while there is room, and else on disk. */
  public DataFrame persist() {
    return cache();
  }

  /** Frees the cached rows, if there are any, and returns this DataFrame. */
  public DataFrame unpersist() {
    cacheEntry().disable();
    return self();
  }

  private synchronized CacheEntry cacheEntry() {
    CacheEntry entry = cache;
    if (entry == null) {
      entry = new CacheEntry(session, "DataFrame", relation);
      cache = entry;
    }
    return entry;
  }

  /** Lets the session's SQL and {@link Weir#table} use the DataFrame under a name. */
  public void createOrReplaceTempView(String name) {
    createView(name, true);
  }

  /**
   * Names the DataFrame as {@link #createOrReplaceTempView} does, but fails if the name is taken.
   */
  public void createTempView(String name) {
    createView(name, false);
  }

  private void createView(String name, boolean replace) {
    session
        .catalog()
        .create(name, new QueryTree.Analyzed(cacheEntry().relation()), replace, Position.NONE);
  }

  /** Starts to describe how to write the rows to files or a stream. */
  public DataFrameWriter write() {
    return new DataFrameWriter(session, self());
  }

  /** Counts the rows. */
  public long count() {
    return self().groupBy().count().collect()[0].getLong(0);
  }

  /** Returns whether there are no rows. */
  public boolean isEmpty() {
    return self().select().takeAsList(1).isEmpty();
  }

  /** Returns the first row, or throws {@link NoSuchElementException} if there is none. */
  public Row first() {
    return takeAsList(1).stream()
        .findFirst()
        .orElseThrow(() -> new NoSuchElementException("The DataFrame has no rows."));
  }

  /** Returns the first row, as {@link #first} does. */
  public Row head() {
    return first();
  }

  /** Returns the first rows, as {@link #take} does. */
  public Row[] head(int rows) {
    return take(rows);
  }

  /** Returns the first rows, as an array. */
  public Row[] take(int rows) {
    return takeAsList(rows).toArray(Row[]::new);
  }

  /** Runs the query, and hands over each row in order, on the calling thread. */
  public void foreach(Consumer<? super Row> action) {
    try (RowIterator iterator = toLocalIterator()) {
      iterator.forEachRemaining(action);
    }
  }

  /** Returns the first rows. */
  public List<Row> takeAsList(int rows) {
    return self().limit(rows).collectAsList();
  }

  /** Brings every row onto the heap. For a large result use {@link #toLocalIterator}. */
  public Row[] collect() {
    return collectAsList().toArray(Row[]::new);
  }

  /** Brings every row onto the heap, as a list. */
  public List<Row> collectAsList() {
    List<Row> rows = new ArrayList<>();
    foreach(rows::add);
    return rows;
  }

  /** Runs the query, and returns its rows to read one by one, with little of the heap in use. */
  public RowIterator toLocalIterator() {
    return new RowIterator(session.run(relation()), schema());
  }

  /**
   * Brings every row onto the heap as a record, whose components are matched to columns by name.
   */
  public <T extends Record> List<T> collectAs(Class<T> type) {
    var _ = ColumnBatch.of(schema()).toList(type);
    return collectBatch().toList(type);
  }

  /** Brings every row onto the heap, as one batch. */
  public ColumnBatch collectBatch() {
    ColumnBatch batch = ColumnBatch.of(schema());
    session.run(relation()).drainInto(batch.rows);
    return batch;
  }

  /** Starts {@link #collectBatch} on another thread. Cancelling the future stops the query. */
  public CompletableFuture<ColumnBatch> collectAsync() {
    return session.background().start(this::collectBatch);
  }

  /** Starts the query, and gives its rows as they come. */
  public BatchCursor cursor() {
    return new BatchCursor(
        session, schema(), sinks -> session.runInto(relation(), _ -> sinks.get(), 0));
  }

  /**
   * Plans the query once, to be run many times with {@link functions#param parameters} and inputs.
   */
  public PreparedQuery prepare() {
    CacheEntry entry = cacheEntry();
    return new PreparedQuery(session, session.prepared().of(entry::relation));
  }

  /** Runs the query, and returns the number of rows in each partition. */
  public long[] partitionSizes() {
    return session.partitionSizes(relation());
  }

  /** Prints the first 20 rows, cutting values at 20 characters. Control characters are escaped. */
  public void show() {
    show(SHOWN_ROWS);
  }

  /** Prints the first rows. */
  public void show(int rows) {
    show(rows, true);
  }

  /** Prints the first 20 rows, with values cut or whole. */
  public void show(boolean truncate) {
    show(SHOWN_ROWS, truncate);
  }

  /** Prints the first rows, with values cut or whole. */
  public void show(int rows, boolean truncate) {
    show(rows, truncate ? SHOWN_CHARACTERS : 0);
  }

  /** Prints the first rows, cutting values at some characters, or not at all if that is 0. */
  public void show(int rows, int truncate) {
    System.out.println(showString(rows, truncate));
  }

  /** Returns what {@link #show(int, int)} prints. */
  public String showString(int rows, int truncate) {
    int most = Math.max(rows, 0);
    List<Row> first = self().limit(most + 1L).collectAsList();
    String table =
        Display.table(schema(), first.subList(0, Math.min(most, first.size())), truncate);
    return first.size() <= most
        ? table
        : table + "only showing top " + most + (most == 1 ? " row\n" : " rows\n");
  }

  /** Prints the columns and their types. */
  public void printSchema() {
    System.out.println(Display.tree(schema()));
  }

  /** Prints the physical plan, without running it. */
  public void explain() {
    System.out.println(explainString());
  }

  /** Prints the logical plans too, if {@code extended}. */
  public void explain(boolean extended) {
    explain(extended ? "extended" : "simple");
  }

  /**
   * Prints the plan in a mode: {@code simple}; {@code extended}, with the logical plans; {@code
   * formatted}, as an outline and details; or {@code analyze}, which runs the query.
   */
  public void explain(String mode) {
    System.out.println(explainString(mode));
  }

  /** Returns what {@link #explain()} prints. */
  public String explainString() {
    return explainString("simple");
  }

  /** Returns what {@link #explain(String)} prints. */
  public String explainString(String mode) {
    List<String> modes =
        Stream.of(Statement.Detail.values())
            .map(detail -> detail.name().toLowerCase(Locale.ROOT))
            .toList();
    // Spark's mode for costs adds estimates, which every mode has here.
    String name = mode.equalsIgnoreCase("cost") ? "extended" : mode.toLowerCase(Locale.ROOT);
    if (!modes.contains(name)) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "There is no mode `" + mode + "`." + NearMatch.suggest(mode, modes));
    }
    return session.explain(relation(), Statement.Detail.valueOf(name.toUpperCase(Locale.ROOT)));
  }

  /** Returns the columns and their types, as {@code [id: bigint, name: string]}. */
  @Override
  public String toString() {
    return schema().fields().stream()
        .map(field -> field.name() + ": " + field.dataType())
        .toList()
        .toString();
  }
}
