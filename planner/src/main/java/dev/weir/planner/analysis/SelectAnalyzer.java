package dev.weir.planner.analysis;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.SqlText;
import dev.weir.planner.logical.Extension;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Rewrite;
import dev.weir.planner.scope.Clause;
import dev.weir.planner.scope.Deferred;
import dev.weir.planner.scope.Field;
import dev.weir.planner.scope.Grouping;
import dev.weir.planner.scope.Scope;
import dev.weir.planner.syntax.GroupBy;
import dev.weir.planner.syntax.Labels;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Analyses one select list with its GROUP BY, HAVING, DISTINCT and ORDER BY. */
final class SelectAnalyzer {
  private final QueryTree.Select select;
  private final Relation input;
  private final Analyzer analyzer;
  private final Scope scope;
  private final Deferred deferred;
  private final Grouping grouping;
  private final SelectItems items;

  /** ORDER BY can name a key that is not selected by the label that it would have. */
  private final Map<String, Expression> keysByLabel = new HashMap<>();

  SelectAnalyzer(QueryTree.Select select, Relation input, Analyzer analyzer) {
    this.select = select;
    this.input = input;
    this.analyzer = analyzer;
    scope = new Scope(input.fields(), false);
    deferred = new Deferred(analyzer.ids());
    grouping =
        new Grouping(
            input.plan(),
            analyzer.ids(),
            deferred,
            select.groups() != null && select.groups().sets() != null);
    items = new SelectItems(scope, deferred, analyzer.notes());
    if (select.groups() != null) {
      deferred.mergeSubqueries();
    }
  }

  private TermResolver resolver(
      String where, @Nullable Grouping aggregates, boolean windows, Clause.References references) {
    return new TermResolver(
        analyzer, new Clause(where, scope, deferred, aggregates, windows, references));
  }

  Relation analyze() {
    items.resolve(
        select, resolver("in the select list", grouping, true, items::columnOrEarlierAlias));
    boolean aggregated =
        select.groups() != null || select.having() != null || grouping.hasAggregates();
    List<Set<ColumnRef>> sets = select.groups() == null ? List.of() : resolveKeys(select.groups());
    Expression having = select.having() == null ? Literal.TRUE : having(select.having());
    Expression qualify = select.qualify() == null ? null : qualify(select.qualify(), aggregated);
    List<LogicalPlan.Order> order = order(aggregated);

    LogicalPlan plan = input.plan();
    Position position = items.all().isEmpty() ? Position.NONE : items.all().getFirst().position();
    Rewrite grouped = Rewrite.NONE;
    if (aggregated) {
      grouped = grouping.grouped(scope, position);
      plan = grouping.plan(sets, position);
      Position at = select.having() == null ? position : select.having().position();
      plan = deferred.filter(plan, grouping.grouped(scope, at).apply(having), grouped);
    }
    List<Expression> values = new ArrayList<>();
    for (SelectItems.Item item : items.all()) {
      values.add(aggregated ? grouping.item(item.value(), scope, item.position()) : item.value());
    }
    // As in Spark, windows see the generated rows.
    plan = deferred.attach(deferred.attach(plan, items.generated(), grouped), values, grouped);

    if (qualify != null) {
      // A window that only ORDER BY reads must also see the rows that QUALIFY drops.
      Rewrite rewrite = grouped;
      List<Expression> windowed =
          order.stream()
              .map(key -> rewrite.apply(key.value()))
              .filter(deferred::readsWindow)
              .toList();
      plan =
          deferred.filter(
              deferred.attach(plan, windowed, grouped), grouped.apply(qualify), grouped);
    }
    Extension computed = new Extension(analyzer.ids());
    Map<Expression, ColumnRef> selected = new HashMap<>();
    List<Field> fields = project(values, plan, computed, selected);
    plan = computed.over(plan);
    if (select.distinct()) {
      plan = Reshaping.distinct(plan, fields);
    } else if (!aggregated) {
      Reshaping.addBehind(input.fields(), fields);
    }
    return input.then(
        order.isEmpty() ? plan : sort(plan, order, grouped, selected), fields, analyzer.ids());
  }

  private List<Field> project(
      List<Expression> values,
      LogicalPlan plan,
      Extension computed,
      Map<Expression, ColumnRef> selected) {
    Set<Integer> own = analyzer.outer() == null ? null : Plans.columnIds(plan);
    List<Field> fields = new ArrayList<>();
    for (SelectItems.Item item : items.all()) {
      Expression value = values.get(fields.size());
      String name = SqlText.shorten(item.name());
      // An enclosing query's column must become this one's own, for an outer join to pad it.
      boolean outer =
          own != null && value instanceof ColumnRef column && !own.contains(column.index());
      ColumnRef column = outer ? computed.fresh(value, name) : computed.column(value, name);
      selected.put(value, column);
      Field source = item.source();
      fields.add(
          new Field(
              item.name(),
              source == null ? List.of() : source.qualifier(),
              column,
              item.origin(),
              Field.Visibility.VISIBLE));
    }
    return fields;
  }

  /** Adds the keys, and returns the grouping sets, if there are any. */
  private List<Set<ColumnRef>> resolveKeys(GroupBy groups) {
    if (groups.sets() == null
        && groups.keys().size() == 1
        && items.valueOf(groups.keys().getFirst()) == null
        && scope.meansAll(groups.keys().getFirst())) {
      items.all().stream()
          .filter(
              item -> !grouping.readsResults(item.value()) && !deferred.readsWindow(item.value()))
          .forEach(item -> grouping.addKey(item.value(), item.position()));
      return List.of();
    }
    TermResolver resolver =
        resolver("in GROUP BY", null, false, term -> items.reference(term, _ -> true, true));
    List<ColumnRef> keys = new ArrayList<>();
    for (Term key : groups.keys()) {
      Expression same = items.valueOf(key);
      Expression value =
          same != null
              ? same
              : analyzer.isOutermost(select) ? resolver.shown(key) : resolver.resolve(key);
      keys.add(grouping.addKey(value, key.position()));
      if (key instanceof Term.Apply && !select.order().isEmpty()) {
        keysByLabel.put(Labels.of(key), value);
      }
    }
    return groups.sets() == null
        ? List.of()
        : groups.sets().stream()
            .map(set -> set.stream().map(keys::get).collect(Collectors.toSet()))
            .toList();
  }

  /**
   * A grouping column comes before an alias of the same name, and an alias before other columns.
   */
  private Expression having(Term term) {
    Expression condition =
        eitherWay(
            grouping::isKey,
            _ -> false,
            preferred ->
                resolver(
                        "in HAVING",
                        grouping,
                        false,
                        name -> items.reference(name, preferred, false))
                    .condition(term));
    if (deferred.readsWindow(condition)) {
      throw term.position()
          .error(ErrorCode.INVALID_QUERY, "A window function cannot stand in HAVING.");
    }
    return condition;
  }

  /** A column comes before an alias of the same name. */
  private Expression qualify(Term term, boolean aggregated) {
    Expression condition =
        resolver(
                "in the QUALIFY of a query with no grouping",
                aggregated ? grouping : null,
                true,
                name ->
                    items.reference(name, column -> !aggregated || grouping.isKey(column), false))
            .condition(term);
    if (!deferred.readsWindow(condition)
        && items.all().stream().noneMatch(item -> deferred.readsWindow(item.value()))) {
      throw term.position()
          .error(
              ErrorCode.INVALID_QUERY,
              "QUALIFY needs a window function, in itself or in the select list. Use WHERE or HAVING.");
    }
    return condition;
  }

  private List<LogicalPlan.Order> order(boolean aggregated) {
    Function<Predicate<ColumnRef>, TermResolver> resolvers =
        preferred ->
            resolver(
                "in the ORDER BY of a query with no grouping",
                aggregated ? grouping : null,
                true,
                term -> {
                  Expression found = items.reference(term, preferred, false);
                  return found == null ? keysByLabel.get(Labels.of(term)) : found;
                });
    return Reshaping.expandAll(select.order(), scope, items.names()).stream()
        .map(key ->
            eitherWay(_ -> false, _ -> true, preferred -> resolvers.apply(preferred).order(key)))
        .toList();
  }

  /**
   * Where an alias and a nested column share a name, a term means whichever has the field or
   * element that it asks for.
   */
  private <T> T eitherWay(
      Predicate<ColumnRef> usual,
      Predicate<ColumnRef> other,
      Function<Predicate<ColumnRef>, T> resolution) {
    try {
      return resolution.apply(usual);
    } catch (WeirException first) {
      if ((first.code() != ErrorCode.UNKNOWN_COLUMN && first.code() != ErrorCode.TYPE_MISMATCH)
          || !items.hidesNestedName()) {
        throw first;
      }
      try {
        return resolution.apply(other);
      } catch (WeirException _) {
        throw first;
      }
    }
  }

  private LogicalPlan sort(
      LogicalPlan plan,
      List<LogicalPlan.Order> order,
      Rewrite grouped,
      Map<Expression, ColumnRef> selected) {
    Rewrite holding = Rewrite.holding(selected);
    Rewrite rewrite = value -> holding.apply(grouped.apply(value));
    List<LogicalPlan.Order> keys = LogicalPlan.Order.map(order, rewrite);
    List<Expression> values = keys.stream().map(LogicalPlan.Order::value).toList();
    if (select.distinct()) {
      Set<Integer> given = Plans.columnIds(plan);
      Plans.forEachColumn(
          values,
          column -> {
            if (!given.contains(column.index())) {
              throw select
                  .order()
                  .getFirst()
                  .term()
                  .position()
                  .error(
                      ErrorCode.INVALID_QUERY,
                      "With DISTINCT, ORDER BY can use only what is selected, and `"
                          + column.name()
                          + "` is not.");
            }
          });
    }
    return new LogicalPlan.Sort(deferred.attach(plan, values, grouped), keys, Long.MAX_VALUE);
  }
}
