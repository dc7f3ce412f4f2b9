package dev.weir.session;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.ParameterValues;
import dev.weir.expressions.ScalarFunction;
import dev.weir.expressions.function.FunctionContext;
import dev.weir.expressions.function.registry.JavaFunction;
import dev.weir.planner.analysis.Catalog;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.sql.Paging;
import dev.weir.planner.sql.Parameters;
import dev.weir.planner.syntax.SqlFunction;
import dev.weir.planner.syntax.Statement;
import dev.weir.runtime.prepared.ReusablePlan;
import dev.weir.runtime.prepared.RowRange;
import dev.weir.tables.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query, or a change to a table, that is planned once for each list of parameter types, and again
 * when a view, a table or a setting that it depends on changes. It gives what the same query would
 * give unprepared. Thread-safe.
 */
public final class Prepared {
  private static final int MOST_PLANS = 16;

  private final Session session;
  private final @Nullable String sql;
  private final @Nullable Supplier<Relation> frame;
  private final ReentrantLock planning = new ReentrantLock();
  private final AtomicReference<PreparedPlan[]> plans = new AtomicReference<>(new PreparedPlan[0]);
  private volatile boolean closed;

  /** Is told the heap that the plans take, when that changes. */
  private final LongConsumer weigh;

  private volatile long weighed;

  /** Whether it was known for a change, and not a query, when it was made. */
  private final boolean isChange;

  /** Whether a caller prepared it, and not the session by itself. */
  private final boolean isAsked;

  /** The query to plan, and the change that its rows are for, if any. */
  record Analysis(Relation rows, TableChanges.@Nullable Planned change) {}

  /** What a call does with its plan. */
  private interface Use<T> {
    T run(
        ReusablePlan plan,
        TableChanges.@Nullable Planned change,
        ParameterValues values,
        RowRange range);
  }

  /** Takes SQL, which is parsed when the parameters' types are known. */
  Prepared(Session session, String sql, boolean isChange, LongConsumer weigh) {
    this.isChange = isChange;
    this.weigh = weigh;
    this.session = session;
    this.sql = sql;
    frame = null;
    isAsked = true;
  }

  Prepared(Session session, Supplier<Relation> frame, boolean isAsked, LongConsumer weigh) {
    this.isAsked = isAsked;
    this.session = session;
    this.frame = frame;
    this.weigh = weigh;
    isChange = false;
    sql = null;
  }

  /** Runs the query. Once this is closed, each call is planned by itself. */
  public <T> T call(ParameterValues values, ReusablePlan.Caller<T> caller) {
    return run(
        values,
        (plan, change, given, range) -> {
          if (change != null) {
            throw new WeirException(
                ErrorCode.INVALID_QUERY,
                "The statement was not run, since it changes a table and gives no rows. Use update() for it.");
          }
          return plan.call(given, range, caller);
        });
  }

  /** Makes the change, and returns how many rows it inserted, updated or deleted. */
  public long update(ParameterValues values, ChangeCall caller) {
    if (sql != null
        && find(values) == null
        && parse(new Parameters(values, false)) instanceof Statement.Change change
        && new FileTables(session).find(change.table()).isPresent()) {
      // Each change to files is planned for the files that are there.
      return new TableChanges(session).execute(change);
    }
    return run(
        values,
        (plan, change, given, range) -> {
          if (change == null) {
            throw new WeirException(
                ErrorCode.INVALID_QUERY, "A query is not an update. Use run() for it.");
          }
          return new TableChanges(session).carryOut(change, () -> plan.call(given, range, caller));
        });
  }

  public boolean isChange() {
    return isChange;
  }

  private <T> T run(ParameterValues values, Use<T> use) {
    while (true) {
      session.requireOpen();
      PreparedPlan plan = plan(values);
      TableChanges.Planned change = plan.change;
      try {
        if (plan.ready != null) {
          return use.run(plan.ready, change, plan.withClock(values, session), plan.range(values));
        }
        Settings settings = session.settings();
        Analysis once =
            sql == null
                ? new Analysis(requireNonNull(frame).get(), null)
                : analyze(parse(new Parameters(values, false)), session.catalog());
        change = once.change();
        return use.run(
            new ReusablePlan(
                session.engine().resources(),
                session.queries().plan(once.rows(), settings),
                settings,
                null),
            change,
            values,
            RowRange.ALL);
      } catch (WeirException e) {
        // A cache that was dropped since the plan was checked is no reason to fail.
        if (e.code() != ErrorCode.CLOSED
            || (plan.isCurrent(session) && (change == null || !change.target().isDropped()))) {
          throw e;
        }
      } finally {
        reweigh();
      }
    }
  }

  /** Returns the native memory of the hash tables that its plans keep. */
  long keptBytes() {
    long bytes = 0;
    for (PreparedPlan plan : plans.get()) {
      bytes += plan.ready == null ? 0 : plan.ready.keptBytes();
    }
    return bytes;
  }

  private void reweigh() {
    long bytes = 0;
    for (PreparedPlan plan : plans.get()) {
      bytes += plan.heapBytes();
    }
    if (bytes != weighed) {
      weighed = bytes;
      weigh.accept(bytes);
    }
  }

  private @Nullable PreparedPlan find(ParameterValues values) {
    for (PreparedPlan plan : plans.get()) {
      if ((sql == null || plan.takes(values)) && plan.isCurrent(session)) {
        return plan;
      }
    }
    return null;
  }

  private PreparedPlan plan(ParameterValues values) {
    PreparedPlan plan = find(values);
    if (plan != null) {
      return plan;
    }
    planning.lock();
    try {
      plan = find(values);
      return plan == null ? add(values) : plan;
    } finally {
      planning.unlock();
    }
  }

  private PreparedPlan add(ParameterValues values) {
    PreparedPlan plan = new PreparedPlan(session, values);
    if (closed) {
      return plan;
    }
    if (frame == null) {
      keepWithSlots(plan, values);
    } else {
      plan.keep(session, new Analysis(frame.get(), null), Paging.NONE, isAsked);
    }
    List<PreparedPlan> kept = new ArrayList<>(List.of(plan));
    for (PreparedPlan other : plans.get()) {
      if (kept.size() < MOST_PLANS && other.isCurrent(session)) {
        kept.add(other);
      } else {
        other.close();
      }
    }
    plans.set(kept.toArray(PreparedPlan[]::new));
    if (closed) {
      close();
    }
    return plan;
  }

  /**
   * Keeps no plan if the SQL names files, which may change, or depends on its parameters' values.
   */
  private void keepWithSlots(PreparedPlan plan, ParameterValues values) {
    ParameterValues timed = PreparedPlan.atPresent(values, session);
    WatchedCatalog catalog = new WatchedCatalog(session.catalog(), timed.get(PreparedPlan.NOW));
    Parameters constants = new Parameters(values, false);
    Statement statement = plan.counting(session, () -> parse(constants));
    Paging paging = Paging.of(statement, constants, values, plans.get().length == 0);
    Analysis analysis = plan.counting(session, () -> analyze(paging.widened(statement), catalog));
    if (catalog.namedFiles) {
      return;
    }
    if (values.size() > 0 || catalog.readClock) {
      try {
        Relation constant = analysis.rows();
        analysis =
            analyze(
                paging.widened(parse(new Parameters(values, true))),
                new WatchedCatalog(session.catalog(), PreparedPlan.NOW));
        if (!session.slotsChangeNothing(analysis.rows(), constant, timed)) {
          return;
        }
      } catch (WeirException _) {
        return;
      }
    }
    plan.keep(session, analysis, paging, true);
  }

  private Statement parse(Parameters parameters) {
    List<Statement> script = session.parse(requireNonNull(sql), parameters);
    if (!canBePrepared(script)) {
      throw new WeirException(
          ErrorCode.INVALID_QUERY,
          "Only a single query, or an INSERT, UPDATE, DELETE or MERGE, can be prepared.");
    }
    return script.getFirst();
  }

  static boolean canBePrepared(List<Statement> script) {
    return script.size() == 1
        && (script.getFirst() instanceof Statement.Rows
            || TableChanges.isPlanned(script.getFirst()));
  }

  private Analysis analyze(Statement statement, Catalog catalog) {
    if (statement instanceof Statement.Rows rows) {
      return new Analysis(session.analyze(rows, catalog), null);
    }
    TableChanges.Planned change =
        new TableChanges(session).plan((Statement.Change) statement, catalog);
    return new Analysis(change.rows(), change);
  }

  /**
   * Notes whether a query names files or reads the clock, which may change from one run to the
   * next.
   */
  public static final class WatchedCatalog implements Catalog {
    private final Catalog names;
    public boolean namedFiles;

    private boolean readClock;
    private final @Nullable Expression now;

    public WatchedCatalog(Catalog names) {
      this(names, null);
    }

    /** Takes what stands for the clock, so that VALUES does not compute it once and for all. */
    private WatchedCatalog(Catalog names, @Nullable Expression now) {
      this.names = names;
      this.now = now;
    }

    @Override
    public FunctionContext functions() {
      FunctionContext usual = names.functions();
      return new FunctionContext() {
        @Override
        public Expression resolve(String name, List<Expression> arguments) {
          Expression call = usual.resolve(name, arguments);
          if (now == null
              || !arguments.isEmpty()
              || !Expressions.contains(call, PreparedPlan::isClock)) {
            return call;
          }
          readClock = true;
          return PreparedPlan.withoutClock(call, now);
        }

        @Override
        public ScalarFunction descriptor(String name) {
          return usual.descriptor(name);
        }
      };
    }

    @Override
    public @Nullable Relation view(List<String> name) {
      return watch(names.view(name));
    }

    @Override
    public @Nullable Relation viewInFunction(List<String> name, String context, boolean isNew) {
      return watch(names.viewInFunction(name, context, isNew));
    }

    private @Nullable Relation watch(@Nullable Relation found) {
      namedFiles |=
          found != null
              && Plans.anyStep(
                  found.plan(),
                  step ->
                      step instanceof LogicalPlan.Cached cached
                          && cached.cache() instanceof CacheEntry view
                          && view.followsFiles());
      return found;
    }

    @Override
    public @Nullable Relation lasting(List<String> name, Map<String, String> options) {
      Relation found = names.lasting(name, options);
      namedFiles |= found != null;
      return found;
    }

    @Override
    public String schema() {
      return names.schema();
    }

    @Override
    public Collection<String> viewNames() {
      return names.viewNames();
    }

    @Override
    public @Nullable JavaFunction function(String name) {
      return names.function(name);
    }

    @Override
    public @Nullable SqlFunction sqlFunction(String name) {
      SqlFunction found = names.sqlFunction(name);
      // Another process can replace a function of the warehouse's.
      namedFiles |=
          found != null
              && !found.temporary()
              && names instanceof SessionCatalog own
              && own.added().areStored();
      return found;
    }

    @Override
    public @Nullable Table file(Statement.Files files) {
      namedFiles = true;
      return names.file(files);
    }
  }

  void cancel(WeirException reason) {
    Stream.of(plans.get())
        .map(plan -> plan.ready)
        .filter(Objects::nonNull)
        .forEach(ready -> ready.cancel(reason));
  }

  /** Frees what the plans keep. */
  public void close() {
    closed = true;
    Stream.of(plans.getAndSet(new PreparedPlan[0])).forEach(PreparedPlan::close);
    session.prepared().forget(this);
  }
}
