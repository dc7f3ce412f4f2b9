package dev.weir.session;

import dev.weir.core.Cancellation;
import dev.weir.core.Planning;
import dev.weir.core.Progress;
import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.planner.Planner;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.logical.Cache;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.physical.Query;
import dev.weir.planner.syntax.Limits;
import dev.weir.planner.syntax.Statement;
import dev.weir.profile.Plan;
import dev.weir.profile.Profile;
import dev.weir.profile.diagnosis.Diagnosis;
import dev.weir.profile.text.PlanText;
import dev.weir.runtime.Engine;
import dev.weir.runtime.distributed.ClusterQueries;
import dev.weir.runtime.profiling.PlanDescription;
import dev.weir.runtime.profiling.QueryProfile;
import dev.weir.runtime.results.Result;
import dev.weir.tables.Table;
import dev.weir.tables.memory.CachedTable;
import dev.weir.types.StructType;
import dev.weir.vectors.Values;
import dev.weir.vectors.stream.BatchSink;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Plans and runs one session's queries, and keeps track of those that are running. Thread-safe. */
public final class SessionQueries {
  private final Session session;
  private final Engine engine;
  private final Planner planner;
  private final SessionCalls calls;
  private volatile @Nullable Supplier<QueryProfile> lastQuery;

  SessionQueries(Session session, Engine engine, Planner planner, SessionCalls calls) {
    this.calls = calls;
    this.session = session;
    this.engine = engine;
    this.planner = planner;
  }

  /** Returns the plan that would run now, without filling any cache; or runs it, to analyse it. */
  public String explain(Relation relation, Statement.Detail detail) {
    session.requireOpen();
    if (detail == Statement.Detail.ANALYZE) {
      Profile profile;
      try (Result result = run(relation)) {
        profile = result.profile().describe(true);
      }
      return "== Physical Plan ==\n"
          + PlanText.measured(profile)
          + "\n== Stages ==\n"
          + PlanText.stages(profile)
          + "\n== Findings ==\n"
          + Diagnosis.text(Diagnosis.of(profile));
    }
    return session.planning(() -> describe(relation, detail));
  }

  private String describe(Relation relation, Statement.Detail detail) {
    Settings current = session.settings();
    Plan plan = PlanDescription.of(planner.plan(relation, current));
    boolean adaptive = current.get(Settings.ADAPTIVE);
    return (detail == Statement.Detail.EXTENDED ? planner.explain(relation, current) + "\n" : "")
        + "== Physical Plan ==\n"
        + (detail == Statement.Detail.FORMATTED
            ? PlanText.formatted(plan, adaptive)
            : PlanText.simple(plan, adaptive));
  }

  public Result run(Relation relation) {
    return noted(execute(relation, engine::run));
  }

  /** Runs a query of the engine's own, which gives few rows. */
  public List<@Nullable Object[]> collect(Relation relation) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    try (Result result = run(relation)) {
      while (result.nextBatch(batch -> Values.forEachRow(batch, rows::add))) {}
    }
    return rows;
  }

  /** Runs a query that has been planned. */
  public Result run(Query query) {
    return noted(execute(query, session.settings(), engine::run));
  }

  private Result noted(Result result) {
    if (!result.profile().isReply()) {
      finished(result.profile());
    }
    return result;
  }

  private void finished(QueryProfile profile) {
    lastQuery = () -> profile;
  }

  /** Notes a query that ran on its caller's thread as the last. */
  public void finishedDirectly(Supplier<QueryProfile> profile) {
    lastQuery = profile;
  }

  /** Runs a query that has been planned into a sink, and returns the columns that it gave. */
  public StructType runInto(Query planned, Supplier<BatchSink> sinks) {
    finished(
        execute(
            planned,
            session.settings(),
            (query, current, cancellation) ->
                engine.runInto(query, current, cancellation, sinks, 0)));
    return planned.root().schema();
  }

  public long[] partitionSizes(Relation relation) {
    return execute(
        relation,
        (query, current, cancellation) ->
            engine.partitionSizes(query, current, cancellation, this::finished));
  }

  /** Runs a query into a sink, which is made for each attempt and told if the rows are sorted. */
  public void runInto(Relation relation, Function<Boolean, BatchSink> sinks, long writerBytes) {
    finished(
        execute(
            relation,
            (query, current, cancellation) ->
                engine.runInto(
                    query,
                    current,
                    cancellation,
                    () -> sinks.apply(isSorted(relation, query)),
                    writerBytes)));
  }

  /** Returns whether the rows have an order that someone asked for, and not one by the way. */
  private static boolean isSorted(Relation relation, Query query) {
    LogicalPlan step = relation.plan();
    while (step instanceof LogicalPlan.Unary unary
        && !(step instanceof LogicalPlan.Sort || step instanceof LogicalPlan.Aggregate)) {
      step = unary.input();
    }
    return step instanceof LogicalPlan.Sort
        || (step instanceof LogicalPlan.Scan
            && query.tables().stream().anyMatch(Table::hasAskedOrder))
        || (!query.root().order().isEmpty()
            && query.tables().stream().anyMatch(table -> !table.layout().order().isEmpty()));
  }

  /**
   * Returns whether a query would run on the engine's cluster, and not on its coordinator alone.
   */
  boolean spreads(Relation relation) {
    Settings current = session.settings();
    return engine.cluster().isPresent() && ClusterQueries.spreads(plan(relation, current), current);
  }

  /** Runs a query whose rows stay on the engine's cluster. */
  public <T> T onCluster(Relation relation, BiFunction<ClusterQueries, Query, T> action) {
    if (engine.cluster().isEmpty()) {
      throw new WeirException(ErrorCode.INVALID_ARGUMENT, "This Weir was not opened on a cluster.");
    }
    return execute(
        relation,
        (query, current, cancellation) ->
            action.apply(
                new ClusterQueries(
                    engine.resources(),
                    engine.cluster().get(),
                    current,
                    cancellation,
                    this::finished),
                query));
  }

  CachedTable cache(String name, Query planned, Settings fixed) {
    return execute(
        planned,
        fixed,
        (query, current, cancellation) ->
            engine.cache(name, query, current, cancellation, _ -> {}));
  }

  /** Runs a query that has been planned, and keeps its rows. */
  CachedTable cache(String name, Query planned) {
    return execute(
        planned,
        session.settings(),
        (query, current, cancellation) ->
            engine.cache(name, query, current, cancellation, this::finished));
  }

  public CachedTable cache(String name, Relation relation) {
    return execute(
        relation,
        (query, current, cancellation) ->
            engine.cache(name, query, current, cancellation, this::finished));
  }

  private interface Action<T> {
    T run(Query query, Settings settings, Cancellation cancellation);
  }

  /** Plans a relation, after filling the caches that it reads. */
  Query plan(Relation relation, Settings current) {
    return session.planning(() ->
        Limits.withinStack(() -> {
          requireOwn(relation);
          CacheEntry.fillAll(relation.plan());
          return planner.plan(relation, current);
        }));
  }

  private <T> T execute(Relation relation, Action<T> action) {
    Settings current = session.settings();
    return execute(() -> plan(relation, current), current, action);
  }

  private <T> T execute(Query query, Settings current, Action<T> action) {
    return execute(() -> query, current, action);
  }

  private <T> T execute(Supplier<Query> plans, Settings current, Action<T> action) {
    return calls.run(
        current, call -> Planning.thenRun(call, () -> execute(plans, current, call, action)));
  }

  private <T> T execute(
      Supplier<Query> plans, Settings current, Cancellation call, Action<T> action) {
    session.requireOpen();
    Query query = Planning.run(call, plans);
    while (true) {
      try {
        Query planned = query;
        return Limits.withinStack(() -> action.run(planned, current, call));
      } catch (WeirException e) {
        // A cache that was dropped between planning and running is no reason to fail.
        Query again = e.code() == ErrorCode.CLOSED ? Planning.run(call, plans) : query;
        if (again.tables().equals(query.tables())) {
          throw e;
        }
        query = again;
      }
    }
  }

  /** A subquery can bring in a DataFrame of any engine, whose memory may be freed at any time. */
  private void requireOwn(Relation relation) {
    for (Cache cache : Plans.caches(relation.plan())) {
      Session owner =
          cache instanceof CacheEntry entry ? entry.session() : ((StoredTable) cache).session();
      if (!owner.engine().equals(engine)) {
        throw new WeirException(
            ErrorCode.INVALID_ARGUMENT, "DataFrames of different engines cannot be combined.");
      }
    }
  }

  public Optional<QueryProfile> lastQuery() {
    return Optional.ofNullable(lastQuery).map(Supplier::get);
  }

  public List<Progress.Stage> progress() {
    return calls
        .own()
        .map(query -> query.progress().stage())
        .filter(stage -> stage.number() > 0)
        .toList();
  }

  public void cancelAll() {
    stop(ErrorCode.CANCELLED, "The query was cancelled.");
  }

  void stop(ErrorCode code, String why) {
    calls.own().forEach(query -> query.cancel(new WeirException(code, why)));
    session.prepared().cancel(new WeirException(code, why));
  }
}
