package dev.weir.session;

import dev.weir.core.Planning;
import dev.weir.core.Settings;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Effect;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.Parameter;
import dev.weir.expressions.ParameterValues;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.logical.Cache;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.physical.Query;
import dev.weir.planner.sql.Paging;
import dev.weir.runtime.prepared.ReusablePlan;
import dev.weir.runtime.prepared.RowRange;
import dev.weir.tables.Table;
import dev.weir.tables.live.TableView;
import dev.weir.tables.memory.VersionedTable;
import dev.weir.types.DataTypes;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query planned for parameters of some types, and what would make that plan out of date. */
public final class PreparedPlan {
  /** A plan is made again once a table has this many times the rows, or this part of them. */
  private static final int DRIFT = 8;

  private static final int FEW_ROWS = 1000;

  /** The heap of a small plan and its operators, which planning does not count. */
  private static final int LEAST_BYTES = 8192;

  /** The slot that stands for the clock, which is read at the start of each run. */
  static final Parameter NOW = new Parameter("now()", DataTypes.TimestampType, false);

  private final ParameterValues example;
  private final Settings settings;
  private final long names;
  private Cache[] caches = {};
  private long[] stamps = {};
  private Table[] tables = {};
  private long[] sizes = {};
  private long heapBytes;

  /** The plan, or null if each call needs its own. */
  @Nullable ReusablePlan ready;

  /** The change that the plan's rows are for, if any. */
  TableChanges.@Nullable Planned change;

  private Paging paging = Paging.NONE;
  private boolean readsClock;

  /** Notes the session as it is before the query is analysed. */
  public PreparedPlan(Session session, ParameterValues values) {
    example = new ParameterValues().setAll(values);
    settings = session.settings();
    names = session.catalog().version();
    heapBytes = example.heapBytes();
  }

  /** Does some planning, and counts the heap that it held as this plan's. */
  <T> T counting(Session session, Supplier<T> work) {
    return session.planning(() -> {
      long before = Planning.heldBytes();
      T result = work.get();
      heapBytes += Planning.heldBytes() - before;
      return result;
    });
  }

  /** Returns an estimate of the heap that it keeps. */
  public long heapBytes() {
    return heapBytes + (ready == null ? 0 : LEAST_BYTES + ready.runBytes());
  }

  /**
   * Plans a relation, unless a second run of that plan could differ from a run of a new one. If
   * nobody asked for the plan, the queries that build its hash tables are not reported.
   */
  void keep(Session session, Prepared.Analysis analysis, Paging pages, boolean isAsked) {
    if (has(analysis.rows(), PreparedPlan::isFixedByPlanning)) {
      return;
    }
    Relation relation =
        has(analysis.rows(), PreparedPlan::isClock)
            ? analysis.rows().rewritten(value -> withoutClock(value, NOW))
            : analysis.rows();
    readsClock = has(relation, NOW::equals);
    change = analysis.change();
    paging = pages;
    List<Relation> watched =
        change == null ? List.of(relation) : List.of(relation, change.target().relation());

    Query query;
    int tries = 0;
    do {
      // The first try may fill caches, which changes their stamps.
      watch(watched);
      query = counting(session, () -> session.queries().plan(relation, settings));
    } while (!cachesAreCurrent() && ++tries < 2);
    tables = query.tables().stream().filter(VersionedTable.class::isInstance).toArray(Table[]::new);
    sizes = Stream.of(tables).mapToLong(Table::estimatedRows).toArray();
    ready =
        new ReusablePlan(
            session.engine().resources(),
            query,
            settings,
            build ->
                session
                    .queries()
                    .cache(
                        "a prepared query's table",
                        build,
                        isAsked ? settings : settings.with(Settings.REPORTED.key(), "false")));
  }

  /** Notes the state of the tables and caches that some relations read. */
  public void watch(List<Relation> relations) {
    caches =
        relations.stream()
            .flatMap(relation -> Plans.caches(relation.plan()).stream())
            .distinct()
            .toArray(Cache[]::new);
    stamps = Stream.of(caches).mapToLong(Cache::stamp).toArray();
  }

  private static boolean has(Relation relation, Predicate<Expression> part) {
    return Plans.anyStep(
        relation.plan(),
        step ->
            Plans.expressions(step).stream().anyMatch(value -> Expressions.contains(value, part)));
  }

  /** An unseeded random function is given its seed before a plan runs. */
  private static boolean isFixedByPlanning(Expression value) {
    return value instanceof Call call
        && call.effect() == Effect.VOLATILE
        && !call.is(Builtin.ROW_POSITION);
  }

  static boolean isClock(Expression value) {
    return value instanceof Call call && call.is(Builtin.CURRENT_TIMESTAMP);
  }

  static Expression withoutClock(Expression value, Expression now) {
    return isClock(value)
        ? now
        : value instanceof Call call
            ? Expressions.mapArguments(call, argument -> withoutClock(argument, now))
            : value;
  }

  /** Returns some values, with the present time for {@link #NOW}. */
  static ParameterValues atPresent(ParameterValues values, Session session) {
    ParameterValues timed = new ParameterValues().setAll(values);
    timed.set(NOW.name(), Literal.of(session.engine().resources().clock().instant()));
    return timed;
  }

  ParameterValues withClock(ParameterValues values, Session session) {
    return readsClock ? atPresent(values, session) : values;
  }

  RowRange range(ParameterValues values) {
    return new RowRange(paging.offset(values), paging.limit(values));
  }

  public boolean takes(ParameterValues values) {
    for (int at = 0; at < values.size() && values.size() == example.size(); at++) {
      if (!values.name(at).equals(example.name(at))
          || !values.value(at).type().equals(example.value(at).type())) {
        return false;
      }
    }
    return values.size() == example.size() && paging.takes(values);
  }

  @SuppressWarnings("ReferenceEquality") // Settings are immutable, and replaced when one changes.
  public boolean isCurrent(Session session) {
    for (int at = 0; at < tables.length; at++) {
      long rows = tables[at].estimatedRows();
      if (Math.max(rows, sizes[at]) > DRIFT * Math.max(FEW_ROWS, Math.min(rows, sizes[at]))) {
        return false;
      }
    }
    return settings == session.settings()
        && names == session.catalog().version()
        && cachesAreCurrent()
        && (change == null || isCurrent(change));
  }

  /** A change was analysed for one table and its indexes, before any stamp was noted. */
  private boolean isCurrent(TableChanges.Planned planned) {
    for (Table table : tables) {
      if (table instanceof TableView view
          && view.hasRowIds()
          && !view.indexes().equals(view.table().view().indexes())) {
        return false;
      }
    }
    return !planned.target().isDropped();
  }

  private boolean cachesAreCurrent() {
    for (int at = 0; at < caches.length; at++) {
      if (caches[at].stamp() != stamps[at]) {
        return false;
      }
    }
    return true;
  }

  void close() {
    if (ready != null) {
      ready.close();
    }
  }
}
