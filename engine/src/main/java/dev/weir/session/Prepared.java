package dev.weir.session;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.ParameterValues;
import dev.weir.expressions.function.registry.JavaFunction;
import dev.weir.planner.analysis.Catalog;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.sql.Parameters;
import dev.weir.planner.syntax.Statement;
import dev.weir.runtime.prepared.ReusablePlan;
import dev.weir.tables.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query that is planned once for each list of parameter types, and again when a view, a table or
 * a setting that it depends on changes. It gives what the same query would give unprepared.
 * Thread-safe.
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

  /** Takes SQL, which is parsed when the parameters' types are known. */
  Prepared(Session session, String sql, LongConsumer weigh) {
    this.weigh = weigh;
    this.session = session;
    this.sql = sql;
    frame = null;
  }

  Prepared(Session session, Supplier<Relation> frame) {
    this.session = session;
    this.frame = frame;
    weigh = _ -> {};
    sql = null;
  }

  /** Runs the query. Once this is closed, each call is planned by itself. */
  public <T> T call(ParameterValues values, ReusablePlan.Caller<T> caller) {
    while (true) {
      session.requireOpen();
      PreparedPlan plan = plan(values);
      try {
        if (plan.ready != null) {
          return plan.ready.call(values, caller);
        }
        Settings settings = session.settings();
        return new ReusablePlan(
                session.engine().resources(),
                session.queries().plan(analyze(values, false, session.catalog()), settings),
                settings,
                null)
            .call(values, caller);
      } catch (WeirException e) {
        // A cache that was dropped since the plan was checked is no reason to fail.
        if (e.code() != ErrorCode.CLOSED || plan.isCurrent(session)) {
          throw e;
        }
      } finally {
        reweigh();
      }
    }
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
    Relation relation = frame == null ? withSlots(plan, values) : frame.get();
    if (relation != null) {
      plan.keep(session, relation);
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
   * Returns null if the SQL names files, which may change, or depends on its parameters' values.
   */
  private @Nullable Relation withSlots(PreparedPlan plan, ParameterValues values) {
    WatchedCatalog catalog = new WatchedCatalog(session.catalog());
    Relation constant = plan.counting(session, () -> analyze(values, false, catalog));
    if (catalog.namedFiles || values.size() == 0) {
      return catalog.namedFiles ? null : constant;
    }
    try {
      Relation slotted = analyze(values, true, catalog);
      return session.slotsChangeNothing(slotted, constant, values) ? slotted : null;
    } catch (WeirException _) {
      return null;
    }
  }

  private Relation analyze(ParameterValues values, boolean slots, Catalog catalog) {
    if (sql == null) {
      return requireNonNull(frame).get();
    }
    List<Statement> script = session.parse(sql, new Parameters(values, slots));
    if (script.size() != 1 || !(script.getFirst() instanceof Statement.Rows rows)) {
      throw new WeirException(ErrorCode.INVALID_QUERY, "Only a single query can be prepared.");
    }
    return session.analyze(rows, catalog);
  }

  /** Notes whether a query names files, which may change from one run to the next. */
  public static final class WatchedCatalog implements Catalog {
    private final Catalog names;
    public boolean namedFiles;

    public WatchedCatalog(Catalog names) {
      this.names = names;
    }

    @Override
    public @Nullable Relation view(String name) {
      return names.view(name);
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
