package dev.weir;

import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Literal;
import dev.weir.expressions.ParameterValues;
import dev.weir.planner.physical.Query;
import dev.weir.runtime.prepared.ReusablePlan;
import dev.weir.runtime.profiling.QueryProfile;
import dev.weir.session.ChangeCall;
import dev.weir.session.Session;
import dev.weir.session.arguments.Argument;
import dev.weir.tables.InputTable;
import dev.weir.tables.LiteralTable;
import dev.weir.tables.Table;
import dev.weir.tables.memory.VersionedTable;
import dev.weir.types.StructType;
import dev.weir.vectors.heap.HeapBatch;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The parameters and inputs of a {@link PreparedQuery}, which stay set from run to run. It is for
 * one thread at a time, and needs no closing.
 */
public final class QueryCall {
  private static final String[] POSITIONS =
      IntStream.range(0, 64).mapToObj(Integer::toString).toArray(String[]::new);

  private final PreparedQuery query;
  private final ParameterValues values = new ParameterValues();
  private final Map<String, Object> inputs = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Collector collector = new Collector();
  private final AtomicBoolean busy = new AtomicBoolean();
  private @Nullable ColumnBatch result;
  private @Nullable ChangeCall change;

  QueryCall(PreparedQuery query) {
    this.query = query;
  }

  /** Sets the {@code ?} at a position, from 1. A value is a constant, and never SQL. */
  public QueryCall set(int position, @Nullable Object value) {
    if (position < 1) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "Parameters count from 1, so there is no parameter " + position + ".");
    }
    return set(
        position < POSITIONS.length ? POSITIONS[position] : Integer.toString(position), value);
  }

  /** Sets a {@code :name}, or a {@link functions#param}. */
  public QueryCall set(String name, @Nullable Object value) {
    Literal constant = Argument.constant(value);
    enter();
    values.set(name, constant);
    busy.set(false);
    return this;
  }

  /** Gives an {@link Weir#input input} the rows that a batch has at each run. */
  public QueryCall input(String name, ColumnBatch rows) {
    return put(name, rows);
  }

  /** Gives an input the rows that a table has at each run. */
  public QueryCall input(String name, MemoryTable rows) {
    if (!rows.toDF().session.engine().equals(query.session.engine())) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT, "A table of another engine cannot be an input.");
    }
    return put(name, rows.held());
  }

  private QueryCall put(String name, Object rows) {
    enter();
    inputs.put(name, requireNonNull(rows));
    busy.set(false);
    return this;
  }

  /**
   * Values that changed under a running query would not be of the types that it was planned for.
   */
  private void enter() {
    if (busy.getAndSet(true)) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "Another thread is using this call. Give each thread its own.");
    }
  }

  /**
   * Runs the query, and returns all its rows in a batch that the next run of this call fills again.
   */
  public ColumnBatch run() {
    enter();
    try {
      return query.open().call(values, collector);
    } finally {
      busy.set(false);
    }
  }

  /** Runs an INSERT, UPDATE, DELETE or MERGE, and returns how many rows it changed. */
  public long update() {
    enter();
    try {
      change = change == null ? new ChangeCall(query.session, this::table) : change;
      return query.open().update(values, change);
    } finally {
      busy.set(false);
    }
  }

  /**
   * Starts a run with the present values. Cancelling the future stops it. An input batch must not
   * change until it ends.
   */
  public CompletableFuture<ColumnBatch> runAsync() {
    return query.session.background().start(copy()::run);
  }

  /**
   * Starts a run whose rows are read as they come. An input batch must not change until it ends.
   */
  public BatchCursor cursor() {
    QueryCall own = copy();
    Session session = query.session;
    // The columns are known only once the query is planned for these values.
    StructType schema =
        query.open().call(own.values, own.new Scheduled<>(plan -> plan.root().schema()));
    return new BatchCursor(
        session,
        schema,
        sinks ->
            query
                .open()
                .call(
                    own.values,
                    own
                    .new Scheduled<>(plan -> {
                      ColumnBatch.requireTypes(plan.root().schema(), schema, _ -> false);
                      return session.queries().runInto(plan, sinks);
                    })));
  }

  private QueryCall copy() {
    QueryCall copy = query.newCall();
    enter();
    copy.values.setAll(values);
    copy.inputs.putAll(inputs);
    busy.set(false);
    return copy;
  }

  private Table table(InputTable place) {
    Object given = inputs.get(place.name());
    if (given instanceof ColumnBatch batch) {
      return new LiteralTable(place.name(), batch.rowsFor(place.schema()));
    }
    if (!(given instanceof VersionedTable table)) {
      throw place.missing();
    }
    ColumnBatch.requireTypes(
        table.schema(), place.schema(), column -> table.schema().field(column).nullable());
    return table;
  }

  private final class Scheduled<T> implements ReusablePlan.Caller<T> {
    private final Function<Query, T> action;

    Scheduled(Function<Query, T> action) {
      this.action = action;
    }

    @Override
    public Table input(InputTable place) {
      return table(place);
    }

    @Override
    public T schedule(Query plan) {
      return action.apply(plan);
    }
  }

  private final class Collector implements ReusablePlan.Collector<ColumnBatch> {
    @Override
    public Table input(InputTable place) {
      return table(place);
    }

    @Override
    public HeapBatch batch(StructType schema) {
      // The last result may be this run's input.
      if (result == null
          || !result.schema().equals(schema)
          || (!inputs.isEmpty() && inputs.containsValue(result))) {
        result = new ColumnBatch(schema, new HeapBatch(schema), query.session::zone);
      }
      return result.clear().rows;
    }

    @Override
    public ColumnBatch finished(Supplier<QueryProfile> profile) {
      query.session.queries().finishedDirectly(profile);
      return requireNonNull(result);
    }

    @Override
    public ColumnBatch schedule(Query plan) {
      query.session.queries().run(plan).drainInto(batch(plan.root().schema()));
      return requireNonNull(result);
    }
  }
}
