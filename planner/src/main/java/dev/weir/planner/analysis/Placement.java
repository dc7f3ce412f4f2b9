package dev.weir.planner.analysis;

import dev.weir.core.NearMatch;
import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.expressions.relation.Distribution;
import dev.weir.expressions.relation.JoinHint;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.Equalities;
import dev.weir.planner.logical.Extension;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Rewrite;
import dev.weir.planner.logical.TwoPhases;
import dev.weir.planner.scope.Field;
import dev.weir.planner.syntax.Ordering;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Term;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Analyses the steps that say where rows go and how work is done, and the hints that stand for
 * them.
 */
record Placement(Analyzer analyzer) {
  private static final List<String> HINTS =
      List.of(
          "BROADCAST",
          "MERGE",
          "SHUFFLE_HASH",
          "REPARTITION",
          "REPARTITION_BY_RANGE",
          "COALESCE",
          "REBALANCE");

  private Relation step(Relation input, LogicalPlan plan) {
    return input.then(plan, input.fields(), analyzer.ids());
  }

  private TermResolver resolver(Relation input) {
    return analyzer.resolver(input.fields(), true, "in a repartition");
  }

  private int count(Relation input, Term partitions) {
    return (int) resolver(input).integer(partitions, 1, Settings.MAX_PARTITIONS);
  }

  Relation repartition(
      Relation input, Distribution distribution, @Nullable Term partitions, List<Ordering> keys) {
    if (distribution == Distribution.RANGE && keys.isEmpty()) {
      throw new WeirException(ErrorCode.INVALID_ARGUMENT, "A repartition by range needs keys.");
    }
    TermResolver resolver = resolver(input);
    List<LogicalPlan.Order> order =
        keys.stream()
            .map(key ->
                new LogicalPlan.Order(
                    resolver.resolve(key.term()), !key.ascending(), key.nullsFirst()))
            .toList();
    LogicalPlan rows =
        resolver
            .clause()
            .deferred()
            .attach(
                input.plan(), order.stream().map(LogicalPlan.Order::value).toList(), Rewrite.NONE);
    return step(
        input,
        new LogicalPlan.Repartition(
            rows, distribution, partitions == null ? 0 : count(input, partitions), order));
  }

  Relation coalesce(Relation input, Term partitions) {
    return step(input, new LogicalPlan.Coalesce(input.plan(), count(input, partitions)));
  }

  Relation withinPartitions(Relation sorted) {
    return sorted.plan() instanceof LogicalPlan.Sort sort
        ? step(sorted, new LogicalPlan.SortWithin(sort.input(), sort.keys()))
        : sorted;
  }

  Relation mapPartitions(Relation input, QueryTree.MapPartitions map) {
    ColumnIds ids = analyzer.ids();
    List<ColumnRef> columns =
        map.schema().fields().stream()
            .map(field -> ids.column(field.name(), field.dataType(), field.nullable()))
            .toList();
    return input.then(
        new LogicalPlan.MapPartitions(input.plan(), input.columns(), columns, map.function()),
        columns.stream().map(column -> Field.of(column.name(), column)).toList(),
        ids);
  }

  Relation note(Relation input, String text) {
    return step(input, new LogicalPlan.Note(input.plan(), text));
  }

  /** As in Spark, a hint that is not known is no error, while a known one that is malformed is. */
  Relation hint(Relation input, String name, List<Term> arguments) {
    Optional<JoinHint> join = JoinHint.named(name);
    if (join.isPresent()) {
      return step(input, new LogicalPlan.Hint(input.plan(), join.get()));
    }
    boolean counted = !arguments.isEmpty() && arguments.getFirst() instanceof Term.Constant;
    Term count = counted ? arguments.getFirst() : null;
    List<Ordering> keys =
        arguments.stream().skip(counted ? 1 : 0).map(key -> new Ordering(key, true, true)).toList();
    String upper = name.toUpperCase(Locale.ROOT);
    return switch (upper) {
      case "REPARTITION" -> repartition(input, Distribution.HASH, count, keys);
      case "REPARTITION_BY_RANGE" -> repartition(input, Distribution.RANGE, count, keys);
      case "REBALANCE" -> repartition(input, Distribution.REBALANCE, count, keys);
      case "COALESCE" -> {
        if (count == null || !keys.isEmpty()) {
          throw new WeirException(
              ErrorCode.INVALID_ARGUMENT,
              "The hint COALESCE takes a number of partitions, and nothing else.");
        }
        yield coalesce(input, count);
      }
      default ->
          note(
              input,
              "Hint %s was not followed: there is no such hint.%s"
                  .formatted(upper, NearMatch.suggest(upper, HINTS)));
    };
  }

  Relation validated(Relation joined, boolean leftUnique, boolean rightUnique) {
    return step(
        joined,
        replaceLast(
            joined.plan(),
            LogicalPlan.Join.class,
            "`validate` must follow a join.",
            join ->
                join.withInputs(
                    List.of(
                        leftUnique ? unique(join, true) : join.left(),
                        rightUnique ? unique(join, false) : join.right()))));
  }

  /** A null key matches nothing, so it may repeat. */
  private static LogicalPlan unique(LogicalPlan.Join join, boolean left) {
    Equalities equalities = Equalities.written(join.condition(), Plans.columnIds(join.right()));
    if (equalities.keys().isEmpty()) {
      throw new WeirException(
          ErrorCode.INVALID_QUERY, "Only a join on equal keys can be validated.");
    }
    List<Expression> matchable =
        equalities.keys().stream()
            .filter(key -> !key.nullsMatch())
            .map(key -> Functions.call("isnotnull", key.of(left)))
            .toList();
    return new LogicalPlan.RequireUnique(
        left ? join.left() : join.right(),
        equalities.values(left),
        Expressions.and(matchable),
        left ? "left" : "right");
  }

  Relation salted(Relation aggregated, int salts) {
    return step(
        aggregated,
        replaceLast(
            aggregated.plan(),
            LogicalPlan.Aggregate.class,
            "This aggregation cannot be salted.",
            aggregate -> salted(aggregate, salts)));
  }

  /** The salt comes from a row's values, so a row has the same one in every run. */
  private LogicalPlan salted(LogicalPlan.Aggregate aggregate, int salts) {
    for (Aggregation call : aggregate.calls()) {
      if (!TwoPhases.canSplit(call)) {
        throw new WeirException(
            ErrorCode.UNSUPPORTED,
            "`%s` cannot be salted. Use count, sum, avg, min or max, or leave the salt out: hot keys are spread anyway."
                .formatted(call.sql()));
      }
    }
    Expression[] values =
        Plans.columns(aggregate.input()).stream()
            .map(ColumnRef::asNullable)
            .toArray(Expression[]::new);
    Extension computed = new Extension(analyzer.ids());
    Expression hash = values.length == 0 ? Literal.of(0L) : Functions.call("xxhash64", values);
    ColumnRef salt = computed.fresh(Functions.call("pmod", hash, Literal.of((long) salts)), "salt");
    TwoPhases phases = new TwoPhases(aggregate, false, analyzer.ids());
    return phases.second(
        phases.first(
            computed.over(aggregate.input()), Plans.joined(aggregate.keys(), List.of(salt))));
  }

  /** Replaces the step of a kind that only computed columns and hints follow. */
  private static <T extends LogicalPlan> LogicalPlan replaceLast(
      LogicalPlan plan, Class<T> kind, String refusal, Function<T, LogicalPlan> rule) {
    return switch (plan) {
      case LogicalPlan last when kind.isInstance(last) -> rule.apply(kind.cast(last));
      // The plan is about to change, so it is no longer the one that others share or have cached.
      case LogicalPlan.Shared _, LogicalPlan.Cached _ ->
          replaceLast(plan.inputs().getFirst(), kind, refusal, rule);
      case LogicalPlan.Extend _, LogicalPlan.Hint _, LogicalPlan.Note _ ->
          Plans.mapInputs(plan, input -> replaceLast(input, kind, refusal, rule));
      default -> throw new WeirException(ErrorCode.INVALID_QUERY, refusal);
    };
  }
}
