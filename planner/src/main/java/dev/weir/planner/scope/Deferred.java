package dev.weir.planner.scope;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.aggregate.AggregateCall;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.expressions.aggregate.Aggregator;
import dev.weir.expressions.function.aggregate.Aggregates;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.expressions.relation.JoinType;
import dev.weir.expressions.window.WindowCall;
import dev.weir.expressions.window.WindowFrame;
import dev.weir.expressions.window.Windowing;
import dev.weir.planner.decorrelation.Laterals;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.Conditions;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Rewrite;
import dev.weir.planner.logical.RowOrder;
import dev.weir.planner.syntax.Limits;
import dev.weir.types.DataTypes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a clause that an expression alone cannot compute: those of subqueries and windows.
 * Each is added to the plan only where something reads it, which may be on either side of a
 * grouping.
 */
public final class Deferred {
  /** What must be added to a plan for it to have some columns. */
  public interface Step {
    /** Returns what it needs of the plan. */
    List<Expression> reads();

    /** Adds the step, with what it reads rewritten. */
    LogicalPlan over(LogicalPlan input, Rewrite rewrite);
  }

  /**
   * A subquery, as the right side of a join; the left is whatever plan needs it.
   *
   * @param guard true for the left rows that reach the subquery; no other may make it fail
   */
  public record Subquery(
      LogicalPlan plan,
      JoinType type,
      Expression condition,
      @Nullable ColumnRef mark,
      Expression guard,
      ColumnIds ids)
      implements Step {
    @Override
    public List<Expression> reads() {
      Set<Integer> own = Plans.columnIds(plan);
      List<Expression> reads = new ArrayList<>(Plans.outerColumns(plan));
      Plans.forEachColumn(
          List.of(condition, guard),
          column -> {
            if (!own.contains(column.index())) {
              reads.add(column);
            }
          });
      return reads;
    }

    @Override
    public LogicalPlan over(LogicalPlan input, Rewrite rewrite) {
      LogicalPlan right = Plans.outerColumns(plan).isEmpty() ? plan : Plans.mapAll(plan, rewrite);
      return Laterals.plan(
          new LogicalPlan.Join(input, right, type, rewrite.apply(condition), mark),
          rewrite.apply(guard),
          ids);
    }
  }

  private record Value(ColumnRef column, Expression value) implements Step {
    @Override
    public List<Expression> reads() {
      return List.of(value);
    }

    @Override
    public LogicalPlan over(LogicalPlan input, Rewrite rewrite) {
      return new LogicalPlan.Extend(input, List.of(column), List.of(rewrite.apply(value)));
    }
  }

  private record RowPosition(ColumnRef column) implements Step {
    @Override
    public List<Expression> reads() {
      return List.of();
    }

    @Override
    public LogicalPlan over(LogicalPlan input, Rewrite rewrite) {
      return RowOrder.numbered(input, column);
    }
  }

  /** Calls can share a window unless one reads the other, and then their depths differ. */
  private record Spec(List<Expression> partition, List<LogicalPlan.Order> order, int depth) {}

  private static final class Window implements Step {
    final Spec spec;
    final List<ColumnRef> columns = new ArrayList<>();
    final List<Windowing> calls = new ArrayList<>();
    final Map<Windowing, ColumnRef> known = new HashMap<>();

    Window(Spec spec) {
      this.spec = spec;
    }

    @Override
    public List<Expression> reads() {
      return read(spec.partition(), spec.order(), calls);
    }

    @Override
    public LogicalPlan over(LogicalPlan input, Rewrite rewrite) {
      return new LogicalPlan.Window(
              input, spec.partition(), spec.order(), columns, calls, Long.MAX_VALUE)
          .map(rewrite);
    }
  }

  private final ColumnIds ids;
  private final Map<Integer, Step> steps = new HashMap<>();
  private final Map<Spec, Window> windows = new HashMap<>();

  /** For a column, how many windows are stacked up to make it. */
  private final Map<Integer, Integer> depths = new HashMap<>();

  private @Nullable Map<List<Object>, Expression> subqueries;
  private final Map<List<Object>, ColumnRef> fileColumns = new HashMap<>();
  private @Nullable ColumnRef position;
  private int added;

  public Deferred(ColumnIds ids) {
    this.ids = ids;
  }

  /** From now on, subqueries that are written alike are one, as a grouping needs. */
  public void mergeSubqueries() {
    subqueries = new HashMap<>();
  }

  public boolean mergesSubqueries() {
    return subqueries != null;
  }

  public Expression once(List<Object> written, Supplier<Expression> subquery) {
    return subqueries == null
        ? subquery.get()
        : subqueries.computeIfAbsent(written, _ -> subquery.get());
  }

  public void add(Step step, List<ColumnRef> columns) {
    int depth = depth(step.reads());
    for (ColumnRef column : columns) {
      steps.put(column.index(), step);
      depths.put(column.index(), depth);
    }
  }

  /** Returns a column that holds a value, so that it is computed once however often it is read. */
  public ColumnRef value(Expression value) {
    ColumnRef column = ids.columnFor(value);
    add(new Value(column, value), List.of(column));
    return column;
  }

  /** Returns a value that is the same each time that a row reads it. */
  public Expression stable(Expression value) {
    return Expressions.isVolatile(value) ? value(value) : value;
  }

  /** Returns the position that each row has before any window of this clause sorts it. */
  public ColumnRef position() {
    if (position == null) {
      position = RowOrder.newPosition(ids);
      add(new RowPosition(position), List.of(position));
    }
    return position;
  }

  /**
   * Returns the column that says which file a row is from, which is added once for each way of
   * asking.
   */
  public <S extends Step> ColumnRef fileColumn(
      List<Object> asked, Supplier<S> maker, Function<S, ColumnRef> column) {
    return fileColumns.computeIfAbsent(
        asked,
        _ -> {
          S step = maker.get();
          add(step, List.of(column.apply(step)));
          return column.apply(step);
        });
  }

  public ColumnRef window(
      List<Expression> partition, List<LogicalPlan.Order> order, Windowing call) {
    int depth = depth(read(partition, order, List.of(call))) + 1;
    Window window = windows.computeIfAbsent(new Spec(partition, order, depth), Window::new);
    ColumnRef known = window.known.get(call);
    if (known != null && call.arguments().stream().noneMatch(Expressions::isVolatile)) {
      return known;
    }
    ColumnRef column = ids.column(call.call().sql(), call.type(), call.nullable());
    window.columns.add(column);
    window.calls.add(call);
    window.known.put(call, column);
    steps.put(column.index(), window);
    depths.put(column.index(), depth);
    return column;
  }

  /** Ranks the rows of each partition by a value. */
  public Aggregator.Place place(
      List<Expression> partition,
      Expression value,
      boolean descending,
      boolean distinct,
      @Nullable Expression weight) {
    Expression held = value instanceof ColumnRef ? value : value(value);
    List<LogicalPlan.Order> order = List.of(new LogicalPlan.Order(held, descending, false));
    if (weight != null) {
      Aggregation sum =
          new Aggregation(
              AggregateCall.Function.SUM,
              List.of(Aggregates.when(Functions.call("isnotnull", held), weight)),
              false,
              DataTypes.LongType);
      WindowFrame soFar = new WindowFrame(new WindowFrame.Unbounded(), new WindowFrame.Peers());
      return new Aggregator.Place(
          held,
          window(partition, order, Windowing.aggregate(sum, sum.arguments(), soFar, List.of())),
          window(
              partition,
              order,
              Windowing.aggregate(sum, sum.arguments(), WindowFrame.WHOLE_PARTITION, List.of())));
    }
    WindowCall.Ranking.Kind kind =
        distinct ? WindowCall.Ranking.Kind.DENSE_RANK : WindowCall.Ranking.Kind.ROWS_SO_FAR;
    Expression rank = window(partition, order, Windowing.ranking(kind, 0));
    Aggregation count =
        distinct
            ? new Aggregation(
                AggregateCall.Function.MAX,
                List.of(Aggregates.when(Functions.call("isnotnull", held), rank)),
                false,
                rank.type())
            : new Aggregation(
                AggregateCall.Function.COUNT, List.of(held), false, DataTypes.LongType);
    return new Aggregator.Place(
        held,
        rank,
        window(
            partition,
            order,
            Windowing.aggregate(
                count,
                Aggregates.operands(count, UnaryOperator.identity()),
                WindowFrame.WHOLE_PARTITION,
                List.of())));
  }

  /** Counts the rows of each partition that have each value. */
  public Aggregator.Frequency frequency(List<Expression> partition, Expression value) {
    Expression held = value instanceof ColumnRef ? value : value(value);
    Aggregation count =
        new Aggregation(
            AggregateCall.Function.COUNT, List.of(Literal.of(1)), false, DataTypes.LongType);
    return new Aggregator.Frequency(
        held,
        window(
            Plans.joined(partition, List.of(held)),
            List.of(),
            Windowing.aggregate(count, List.of(), WindowFrame.WHOLE_PARTITION, List.of())));
  }

  private static List<Expression> read(
      List<Expression> partition, List<LogicalPlan.Order> order, List<Windowing> calls) {
    List<Expression> read = new ArrayList<>(partition);
    order.forEach(key -> read.add(key.value()));
    calls.forEach(call -> read.addAll(call.arguments()));
    return read;
  }

  private int depth(List<? extends Expression> values) {
    return Plans.ids(values).stream().mapToInt(id -> depths.getOrDefault(id, 0)).max().orElse(0);
  }

  public boolean readsWindow(Expression value) {
    return !windows.isEmpty() && depth(List.of(value)) > 0;
  }

  public boolean isRead(Expression value) {
    return !steps.isEmpty() && Plans.readsAny(value, steps.keySet());
  }

  /** Returns the ids that an expression reads, itself or through the steps that it needs. */
  public Set<Integer> sources(Expression value) {
    Set<Integer> found = new HashSet<>();
    Deque<Integer> pending = new ArrayDeque<>(Plans.ids(List.of(value)));
    while (!pending.isEmpty()) {
      int id = pending.pop();
      Step step = steps.get(id);
      if (found.add(id) && step != null) {
        pending.addAll(Plans.ids(step.reads()));
      }
    }
    return found;
  }

  /** Adds to a plan the steps that some expressions need and that it does not have. */
  public LogicalPlan attach(
      LogicalPlan input, List<? extends Expression> readers, Rewrite rewrite) {
    if (steps.isEmpty()) {
      return input;
    }
    Set<Integer> present = Plans.columnIds(input);
    ColumnRef first = position;
    boolean numbers =
        first != null
            && readers.stream().anyMatch(reader -> sources(reader).contains(first.index()));
    return attach(
        numbers ? attach(input, List.of(first), rewrite, present) : input,
        readers,
        rewrite,
        present);
  }

  private LogicalPlan attach(
      LogicalPlan input,
      List<? extends Expression> readers,
      Rewrite rewrite,
      Set<Integer> present) {
    LogicalPlan plan = input;
    for (int id : new TreeSet<>(Plans.ids(readers))) {
      Step step = steps.get(id);
      if (step != null && !present.contains(id)) {
        Limits.checkSteps(++added);
        plan = step.over(attach(plan, rewrite.all(step.reads()), rewrite, present), rewrite);
        present.addAll(Plans.columnIds(plan));
      }
    }
    return plan;
  }

  /** Filters a plan. A conjunct that is just a test for a subquery's rows becomes the join. */
  public LogicalPlan filter(LogicalPlan input, Expression condition, Rewrite rewrite) {
    List<Expression> first = new ArrayList<>();
    List<Expression> later = new ArrayList<>();
    for (Expression conjunct : Expressions.conjuncts(condition)) {
      if (isRead(conjunct)) {
        later.addAll(Expressions.conjuncts(Conditions.is(conjunct, true)));
      } else {
        (later.isEmpty() || Expressions.isHarmless(conjunct) ? first : later).add(conjunct);
      }
    }
    LogicalPlan plan =
        input instanceof LogicalPlan.Filter(LogicalPlan below, Expression earlier)
                && Expressions.conjuncts(earlier).size() < Limits.MERGED
            ? LogicalPlan.Filter.of(below, Plans.joined(List.of(earlier), first))
            : LogicalPlan.Filter.of(input, first);
    for (Expression conjunct : later) {
      boolean negated = conjunct instanceof Call call && call.is(Builtin.NOT);
      if ((negated ? ((Call) conjunct).argument(0) : conjunct) instanceof ColumnRef column
          && steps.get(column.index()) instanceof Subquery test
          && test.mark() != null
          && !Plans.columnIds(plan).contains(column.index())) {
        Limits.checkSteps(++added);
        Step join =
            new Subquery(
                test.plan(),
                negated ? JoinType.LEFT_ANTI : JoinType.LEFT_SEMI,
                test.condition(),
                null,
                Literal.TRUE,
                ids);
        plan = join.over(attach(plan, rewrite.all(join.reads()), rewrite), rewrite);
      } else {
        plan = new LogicalPlan.Filter(attach(plan, List.of(conjunct), rewrite), conjunct);
      }
    }
    return plan;
  }
}
