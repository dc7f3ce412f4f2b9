package dev.weir.session;

import static java.util.Objects.requireNonNull;

import dev.weir.errors.WeirException;
import dev.weir.expressions.ParameterValues;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.sql.Parameters;
import dev.weir.planner.syntax.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** A session's prepared queries. Thread-safe. */
public final class PreparedQueries {
  private static final int MOST_REMEMBERED = 128;

  private final Session session;
  private final Set<Prepared> open = ConcurrentHashMap.newKeySet();

  /** The least lately used first. Text that is not a single query has none. */
  private final LinkedHashMap<String, Optional<Prepared>> bySql =
      new LinkedHashMap<>(16, 0.75f, true);

  PreparedQueries(Session session) {
    this.session = session;
  }

  public Prepared of(String sql) {
    return opened(new Prepared(session, sql));
  }

  public Prepared of(Supplier<Relation> frame) {
    return opened(new Prepared(session, frame));
  }

  private Prepared opened(Prepared prepared) {
    open.add(prepared);
    session.requireOpen();
    return prepared;
  }

  /**
   * Returns the session's own prepared form of some text, if that is a single query. JDBC code
   * often prepares a statement for each use, so the latest are remembered.
   */
  public Optional<Prepared> remembered(String sql, ParameterValues values) {
    Optional<Prepared> eldest = Optional.empty();
    Optional<Prepared> found;
    synchronized (bySql) {
      found = bySql.get(sql);
      if (found == null) {
        List<Statement> script = session.parse(sql, new Parameters(values, false));
        found =
            script.size() == 1 && script.getFirst() instanceof Statement.Rows
                ? Optional.of(of(sql))
                : Optional.empty();
        bySql.put(sql, found);
        eldest =
            bySql.size() > MOST_REMEMBERED
                ? requireNonNull(bySql.pollFirstEntry()).getValue()
                : eldest;
      }
    }
    eldest.ifPresent(Prepared::close);
    return found;
  }

  void forget(Prepared prepared) {
    open.remove(prepared);
  }

  void cancel(WeirException reason) {
    open.forEach(prepared -> prepared.cancel(reason));
  }

  void close() {
    open.forEach(Prepared::close);
  }
}
