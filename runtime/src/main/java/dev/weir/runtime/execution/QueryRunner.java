package dev.weir.runtime.execution;

import dev.weir.core.Cancellation;
import dev.weir.core.Settings;
import dev.weir.core.UserCode;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Budget;
import dev.weir.memory.Quota;
import dev.weir.planner.physical.Query;
import dev.weir.runtime.graph.Footprint;
import dev.weir.runtime.profiling.QueryProfile;
import dev.weir.runtime.resources.Admission;
import dev.weir.runtime.resources.Resources;
import dev.weir.shuffle.PageStores;
import dev.weir.tables.ColumnStatistics;
import dev.weir.tables.Layout;
import dev.weir.tables.Table;
import dev.weir.tables.memory.CachedTable;
import dev.weir.tables.memory.Snapshots;
import dev.weir.vectors.stream.BatchSink;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Takes a query through admission, and gives each attempt at it its memory and its tables'
 * snapshots.
 *
 * @param stages runs a plan into a sink, here or on a cluster
 * @param isLocal whether that is always here
 */
public record QueryRunner(
    Resources resources, BiFunction<QueryRun, BatchSink, Layout> stages, boolean isLocal) {
  /** How often a query is run again after one of its shuffle files was lost or damaged. */
  private static final int MOST_RETRIES = 2;

  /** A query in which no operator is expected to give more rows than this is small. */
  private static final long SMALL_ROWS = 1 << 20;

  /**
   * Runs a body as one query. It runs again if a shuffle file is lost, or with fewer drivers if
   * their values were too wide for the memory together.
   *
   * @param writerBytes the memory that each writer of the result needs
   */
  public <T> T execute(
      Query planned,
      Settings session,
      Cancellation cancellation,
      long writerBytes,
      Function<QueryRun, T> body) {
    UserCode.requireOutside("run another");
    resources.scheduler().noteCaller();
    resources.calls.enter(cancellation);
    QueryProfile profile =
        new QueryProfile(
            resources.telemetry.nextId(), planned, session, System.currentTimeMillis());
    try (Snapshots held = new Snapshots(planned.tables().toArray(Table[]::new))) {
      cancellation.start(session.find(Settings.QUERY_TIMEOUT).orElse(Cancellation.FOREVER));
      return run(
          planned.withTables(List.of(held.retain().tables)),
          session,
          cancellation,
          writerBytes,
          profile,
          body);
    } catch (RuntimeException | Error e) {
      profile.fail(e);
      throw e;
    } finally {
      resources.calls.leave(cancellation);
      resources.telemetry.ended(profile);
    }
  }

  private <T> T run(
      Query given,
      Settings session,
      Cancellation cancellation,
      long writerBytes,
      QueryProfile profile,
      Function<QueryRun, T> body) {
    try (RecursiveRun recursions =
        new RecursiveRun(
            level -> level(level, session, cancellation, profile.id),
            (step, runner) -> {
              if (isLocal) {
                step.keepBuilds(resources, session, runner);
              }
            })) {
      return admit(recursions.fill(given), session, cancellation, writerBytes, profile, body);
    }
  }

  /** Runs a level of a recursive query, which no listener is told of. */
  private CachedTable level(Query query, Settings session, Cancellation cancellation, long id) {
    String name = "a recursive query";
    return run(
        query,
        session,
        cancellation,
        0,
        new QueryProfile(id, query, session, System.currentTimeMillis()),
        run ->
            run.keep(
                resources.memory.pool.budget("The rows of " + name),
                PageStores.Mode.WHEN_NEEDED,
                rows -> {
                  var _ = stages.apply(run, rows.store());
                  return new CachedTable(
                      name,
                      rows,
                      Layout.NONE,
                      Collections.nCopies(query.root().schema().size(), ColumnStatistics.UNKNOWN));
                }));
  }

  private <T> T admit(
      Query query,
      Settings session,
      Cancellation cancellation,
      long writerBytes,
      QueryProfile profile,
      Function<QueryRun, T> body) {
    long cap =
        Math.min(
            resources.memory.pool.limit(),
            session.find(Settings.QUERY_MEMORY).orElse(Long.MAX_VALUE));
    Footprint footprint =
        Footprint.of(query, session, cap, resources.memory.pool.limit(), writerBytes)
            .within(resources.memory.admission.room());
    int queueLimit = resources.settings().get(Settings.QUERY_QUEUE);
    try (Admission.Ticket ticket =
        resources.memory.admission.enter(
            footprint.driverBytes(), isSmall(query), queueLimit, cancellation)) {
      for (int retries = 0, narrowings = 0; ; ) {
        Footprint narrowed = footprint.narrowed(narrowings);
        Budget budget = resources.memory.pool.budget("Query " + profile.id, cap);
        Quota quota = ticket.quota.child(footprint.spareBytes(cap) >> (2 * narrowings));
        QueryRun run =
            new QueryRun(
                resources,
                query,
                session,
                narrowed,
                budget,
                quota,
                ticket,
                resources.seed,
                cancellation,
                profile);
        try (run) {
          run.changed(
              query.root(),
              narrowings == 0
                  ? ""
                  : "memory ran short, so the query ran again with fewer workers and smaller tables");
          return body.apply(run);
        } catch (WeirException e) {
          if (e.code() == ErrorCode.SHUFFLE_CORRUPT && retries < MOST_RETRIES) {
            retries++;
          } else if ((narrowings == 0 || narrowed.drivers() > 1)
              && crowdedItself(e, run)
              && run.tryRewind()) {
            narrowings++;
          } else {
            throw e;
          }
        }
      }
    }
  }

  /**
   * Returns whether native memory ran out while the query held enough of it that holding less could
   * help.
   */
  private static boolean crowdedItself(WeirException failure, QueryRun run) {
    return failure.code() == ErrorCode.OUT_OF_MEMORY
        && failure.getCause() == null
        && run.budget.peakBytes() > run.budget.cap() / 4;
  }

  private static boolean isSmall(Query query) {
    return query.root().all().stream().allMatch(node -> node.estimatedRows() <= SMALL_ROWS);
  }
}
