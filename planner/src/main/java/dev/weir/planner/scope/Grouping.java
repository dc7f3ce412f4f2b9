package dev.weir.planner.scope;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.aggregate.AggregateCall.Function;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.expressions.aggregate.Aggregator;
import dev.weir.expressions.function.aggregate.Aggregates;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.expressions.window.WindowCall;
import dev.weir.expressions.window.Windowing;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.Extension;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Rewrite;
import dev.weir.planner.logical.RowOrder;
import dev.weir.planner.syntax.Position;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The keys and aggregates of one SELECT, gathered while its terms are resolved. */
public final class Grouping {
  /** A call of {@code grouping} or {@code grouping_id}; with no keys it asks about all. */
  private record Question(List<Expression> keys, DataType type) {}

  private final ColumnIds ids;
  private final Deferred deferred;

  /** The ranks that percentiles need, which lie just under the aggregation. */
  private final Deferred ranks;

  private final Extension computedKeys;
  private final Map<Expression, ColumnRef> keys = new LinkedHashMap<>();
  private final Map<Aggregation, ColumnRef> results = new LinkedHashMap<>();
  private final Map<Question, ColumnRef> questions = new LinkedHashMap<>();
  private final Set<Integer> keyIds = new HashSet<>();
  private final Set<Integer> resultIds = new HashSet<>();
  private final List<Expression> ranked = new ArrayList<>();

  /**
   * The columns that percentiles are of. They are computed below all the windows, which can then be
   * planned apart.
   */
  private final List<Expression> placed = new ArrayList<>();

  private final boolean hasSets;
  private final LogicalPlan source;
  private @Nullable ColumnRef rowPosition;

  /** Stands for the keys in a percentile's window, as they are not known until later. */
  private final List<Expression> everyKey = List.of();

  public Grouping(LogicalPlan source, ColumnIds ids, Deferred deferred, boolean hasSets) {
    this.source = source;
    this.ids = ids;
    this.deferred = deferred;
    this.hasSets = hasSets;
    ranks = new Deferred(ids);
    computedKeys = new Extension(ids);
  }

  /** Returns the rows of each group that meet a condition. */
  public Aggregator rows(Expression filter) {
    return new Aggregator() {
      @Override
      public Expression aggregate(Aggregation call) {
        return result(Aggregates.where(call, filter));
      }

      @Override
      public Expression end(Expression value, boolean last, boolean ignoreNulls) {
        Expression counted = ignoreNulls ? Functions.call("isnotnull", value) : Literal.TRUE;
        Expression position = Aggregates.when(counted, rowPosition());
        return aggregate(
            new Aggregation(
                last ? Function.MAX_BY : Function.MIN_BY,
                List.of(value, position),
                false,
                value.type()));
      }

      @Override
      public Optional<Expression> position() {
        return RowOrder.isAsked(source) ? Optional.of(rowPosition()) : Optional.empty();
      }

      @Override
      public Optional<Expression> firstOfEach(Expression value) {
        return position()
            .map(_ -> {
              ranked.add(Aggregates.when(filter, value));
              ColumnRef held = ranks.value(ranked.getLast());
              ColumnRef number =
                  ranks.window(
                      List.of(held),
                      List.of(RowOrder.by(rowPosition())),
                      Windowing.ranking(WindowCall.Ranking.Kind.ROW_NUMBER, 0));
              return Aggregates.when(Functions.call(Builtin.EQUAL, number, Literal.of(1)), held);
            });
      }

      @Override
      public Place place(
          Expression value, boolean descending, boolean distinct, @Nullable Expression weight) {
        Optional.ofNullable(weight).ifPresent(ranked::add);
        ranked.add(Aggregates.when(filter, value));
        Place place = ranks.place(everyKey, ranked.getLast(), descending, distinct, weight);
        placed.add(place.value());
        return place;
      }

      @Override
      public Frequency frequency(Expression value) {
        ranked.add(Aggregates.when(filter, value));
        Frequency frequency = ranks.frequency(everyKey, ranked.getLast());
        placed.add(frequency.value());
        return frequency;
      }
    };
  }

  private ColumnRef rowPosition() {
    if (rowPosition == null) {
      rowPosition = RowOrder.newPosition(ids);
    }
    return rowPosition;
  }

  private ColumnRef result(Aggregation call) {
    ColumnRef result =
        results.computeIfAbsent(
            call, _ -> ids.column(SqlText.shorten(call.sql()), call.type(), call.nullable()));
    resultIds.add(result.index());
    return result;
  }

  /** Returns a column with a bit for each of some keys, set where the row's set leaves it out. */
  public ColumnRef question(String name, List<Expression> asked, DataType type, Position position) {
    if (!hasSets) {
      throw position.error(
          ErrorCode.INVALID_QUERY, "`" + name + "` needs GROUPING SETS, ROLLUP or CUBE.");
    }
    ColumnRef answer =
        questions.computeIfAbsent(new Question(asked, type), _ -> ids.column(name, type, false));
    resultIds.add(answer.index());
    return answer;
  }

  public boolean readsResults(Expression value) {
    return !resultIds.isEmpty() && !Collections.disjoint(resultIds, deferred.sources(value));
  }

  /** Returns the column that holds a key once the rows are grouped. */
  public ColumnRef addKey(Expression key, Position position) {
    if (readsResults(key) || deferred.readsWindow(key)) {
      throw position.error(
          ErrorCode.INVALID_QUERY,
          "The aggregate or window " + SqlText.quote(key) + " cannot stand in GROUP BY.");
    }
    if (!(key instanceof ColumnRef) && Rewrite.holding(keys).apply(key) instanceof ColumnRef same) {
      return same;
    }
    ColumnRef column =
        keys.computeIfAbsent(
            key, _ -> hasSets ? ids.columnFor(key).asNullable() : computedKeys.column(key));
    keyIds.add(column.index());
    return column;
  }

  public boolean isKey(Expression value) {
    return keys.containsKey(value);
  }

  public boolean hasAggregates() {
    return !results.isEmpty();
  }

  /** Groups the source, by each of some sets of the keys if there are any. */
  public LogicalPlan plan(List<Set<ColumnRef>> sets, Position position) {
    List<Expression> arguments =
        results.keySet().stream().flatMap(call -> call.arguments().stream()).toList();
    List<Expression> read =
        Plans.joined(List.copyOf(keys.keySet()), Plans.joined(arguments, ranked));
    LogicalPlan plan =
        deferred.attach(
            rowPosition == null ? source : RowOrder.numbered(source, rowPosition),
            read,
            Rewrite.NONE);
    List<ColumnRef> columns = new ArrayList<>(keys.values());
    if (hasSets) {
      columns.addAll(questions.values());
      columns.add(ids.column("grouping set", DataTypes.IntegerType, false));
      plan = expand(plan, columns, sets, position);
    } else {
      plan = computedKeys.over(plan);
    }
    plan = ranks.attach(plan, placed, Rewrite.NONE);
    LogicalPlan rows = partition(ranks.attach(plan, arguments, Rewrite.NONE), plan, columns);
    return new LogicalPlan.Aggregate(
        rows,
        Plans.distinct(columns),
        List.copyOf(results.values()),
        List.copyOf(results.keySet()));
  }

  /** Gives the keys to the windows that were put above a plan before they were known. */
  @SuppressWarnings("ReferenceEquality") // Comparing plans by value would walk them.
  private static LogicalPlan partition(LogicalPlan top, LogicalPlan base, List<ColumnRef> keys) {
    if (top == base) {
      return top;
    }
    LogicalPlan step = Plans.mapInputs(top, input -> partition(input, base, keys));
    return step instanceof LogicalPlan.Window window
        ? window.partitionedBy(Plans.joined(keys, window.partition()))
        : step;
  }

  private LogicalPlan expand(
      LogicalPlan input, List<ColumnRef> columns, List<Set<ColumnRef>> sets, Position position) {
    Extension computed = new Extension(ids);
    Map<ColumnRef, ColumnRef> sources = new LinkedHashMap<>();
    keys.forEach((value, key) -> sources.put(key, computed.column(value)));
    List<List<Expression>> variants = new ArrayList<>();
    for (Set<ColumnRef> set : sets) {
      List<Expression> variant = new ArrayList<>();
      sources.forEach(
          (key, source) -> variant.add(set.contains(key) ? source : new Literal(null, key.type())));
      questions.keySet().forEach(question -> variant.add(answer(question, set, position)));
      variant.add(Literal.of(variants.size()));
      variants.add(variant);
    }
    return new LogicalPlan.Expand(computed.over(input), columns, variants);
  }

  private Literal answer(Question question, Set<ColumnRef> set, Position position) {
    Collection<Expression> asked = question.keys().isEmpty() ? keys.keySet() : question.keys();
    if (asked.size() > Long.SIZE) {
      throw position.error(ErrorCode.LIMIT_EXCEEDED, "grouping_id() has room for 64 keys.");
    }
    long bits = 0;
    for (Expression value : asked) {
      if (!(Rewrite.holding(keys).apply(value) instanceof ColumnRef key)
          || !keys.containsValue(key)) {
        throw position.error(
            ErrorCode.INVALID_QUERY, SqlText.quote(value) + " is not a key of the grouping.");
      }
      bits = bits << 1 | (set.contains(key) ? 0 : 1);
    }
    return question.type().equals(DataTypes.ByteType) ? Literal.of((byte) bits) : Literal.of(bits);
  }

  /** Rewrites a select item. Even a constant is null in the grouping sets that leave it out. */
  public Expression item(Expression value, Scope input, Position position) {
    ColumnRef key = value instanceof Literal && hasSets ? keys.get(value) : null;
    return key == null ? grouped(input, position).apply(value) : key;
  }

  /** Returns the rewrite that makes expressions read keys, and no other column of the input. */
  public Rewrite grouped(Scope input, Position position) {
    Rewrite holding = Rewrite.holding(keys);
    return value -> {
      Expression grouped = holding.apply(value);
      Plans.forEachColumn(
          List.of(grouped),
          column -> {
            if (input.ids().contains(column.index()) && !keyIds.contains(column.index())) {

              throw position.error(
                  ErrorCode.INVALID_QUERY,
                  "`%s` is neither grouped nor inside an aggregate. Add it to the grouping, or use min(%s) or the like."
                      .formatted(column.name(), column.name()));
            }
          });
      return grouped;
    };
  }
}
