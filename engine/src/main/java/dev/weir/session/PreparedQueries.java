package dev.weir.session;

import dev.weir.core.Remembered;
import dev.weir.errors.WeirException;
import dev.weir.expressions.ParameterValues;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.sql.Parameters;
import dev.weir.planner.syntax.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** A session's prepared queries. Thread-safe. */
public final class PreparedQueries {

  private final Session session;
  private final RepeatedQueries repeated;
  private final Set<Prepared> open = ConcurrentHashMap.newKeySet();

  /** Text that cannot be prepared has none. */
  private final Remembered<String, Optional<Prepared>> bySql =
      new Remembered<>(query -> query.ifPresent(Prepared::close));

  PreparedQueries(Session session) {
    this.session = session;
    repeated = new RepeatedQueries(session);
  }

  public RepeatedQueries repeated() {
    return repeated;
  }

  public Prepared of(String sql) {
    return opened(new Prepared(session, sql, false, _ -> {}));
  }

  public Prepared of(Supplier<Relation> frame) {
    return opened(new Prepared(session, frame, true, _ -> {}));
  }

  Prepared unasked(Supplier<Relation> frame, LongConsumer weigh) {
    return opened(new Prepared(session, frame, false, weigh));
  }

  private Prepared opened(Prepared prepared) {
    open.add(prepared);
    session.requireOpen();
    return prepared;
  }

  /**
   * Returns the session's own prepared form of some text, if that is a single query or change. JDBC
   * code often prepares a statement for each use, so the latest are remembered.
   */
  @SuppressWarnings({"NullableOptional", "OptionalAssignedToNull"}) // Null is text not yet seen.
  public Optional<Prepared> remembered(String sql, ParameterValues values) {
    Optional<Prepared> found = bySql.get(sql);
    if (found != null) {
      return found;
    }
    List<Statement> script = session.parse(sql, new Parameters(values, false));

    return bySql.put(
        sql,
        sql,
        0,
        weigh ->
            Prepared.canBePrepared(script)
                ? Optional.of(
                    opened(
                        new Prepared(
                            session, sql, script.getFirst() instanceof Statement.Change, weigh)))
                : Optional.empty());
  }

  void forget(Prepared prepared) {
    open.remove(prepared);
  }

  void cancel(WeirException reason) {
    open.forEach(prepared -> prepared.cancel(reason));
  }

  void close() {
    bySql.clear();
    repeated.close();
    open.forEach(Prepared::close);
  }
}
