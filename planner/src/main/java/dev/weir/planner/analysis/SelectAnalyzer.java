package dev.weir.planner.analysis;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.eval.Constants;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.Extension;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.syntax.Labels;
import dev.weir.planner.syntax.Limits;
import dev.weir.planner.syntax.Ordering;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Analyses one select list with its GROUP BY, HAVING, DISTINCT and ORDER BY. */
final class SelectAnalyzer {
  /**
   * An entry of the select list.
   *
   * @param source the input's field, if the item is nothing more
   */
  private record Item(String name, Expression value, @Nullable Field source, Position position) {}

  private final QueryTree.Select select;
  private final Relation input;
  private final ColumnIds ids;
  private final Constants constants;
  private final Scope scope;
  private final Grouping grouping;
  private final List<Item> items = new ArrayList<>();
  private final Map<String, List<Item>> itemsByName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  SelectAnalyzer(QueryTree.Select select, Relation input, ColumnIds ids, Constants constants) {
    this.select = select;
    this.input = input;
    this.ids = ids;
    this.constants = constants;
    scope = new Scope(input.fields(), false);
    grouping = new Grouping(ids);
  }

  Relation analyze() {
    resolveItems();
    boolean aggregated =
        select.groups() != null || select.having() != null || grouping.hasAggregates();
    TermResolver keys =
        new TermResolver(scope, constants, "in GROUP BY", null, term -> reference(term, _ -> true));
    for (Term key : Objects.requireNonNullElse(select.groups(), List.<Term>of())) {
      grouping.addKey(keys.resolve(key), key.position());
    }
    List<Expression> having =
        select.having() == null ? List.of() : List.of(having(select.having()));
    List<LogicalPlan.Order> order = order(aggregated);
    LogicalPlan plan =
        aggregated ? LogicalPlan.Filter.of(grouping.over(input.plan()), having) : input.plan();

    Extension computed = new Extension(ids);
    Map<Expression, ColumnRef> selected = new HashMap<>();
    List<Field> fields = new ArrayList<>();
    for (Item item : items) {
      Expression value =
          aggregated ? grouping.grouped(item.value(), item.position()) : item.value();
      ColumnRef column = computed.column(value, SqlText.shorten(item.name()));
      selected.put(value, column);
      Field source = item.source();
      fields.add(
          source == null
              ? Field.of(item.name(), column)
              : new Field(
                  item.name(),
                  source.qualifier(),
                  column,
                  source.origin(),
                  Field.Visibility.VISIBLE));
    }
    plan = computed.over(plan);
    if (select.distinct()) {
      plan = Reshaping.distinct(plan, fields);
    } else if (!aggregated) {
      Reshaping.addBehind(input.fields(), fields);
    }
    return input.then(order.isEmpty() ? plan : sort(plan, order, selected), fields, ids);
  }

  private void resolveItems() {
    Labels labels =
        new Labels(
            star -> String.join(", ", scope.expand(star).stream().map(Field::name).toList()));
    TermResolver resolver =
        new TermResolver(
            scope, constants, "in the select list", grouping, term -> scope.require(term).column());
    for (Term term : select.items()) {
      if (term instanceof Term.Star star) {
        if (select.input() instanceof QueryTree.OneRow) {
          throw star.position().error(ErrorCode.INVALID_QUERY, "A `*` needs a FROM clause.");
        }
        scope
            .expand(star)
            .forEach(
                field -> items.add(new Item(field.name(), field.column(), field, star.position())));
      } else {
        Field source =
            term instanceof Term.Name || term instanceof Term.FrameColumn
                ? scope.require(term)
                : null;
        Expression value = source == null ? resolver.resolve(term) : source.column();
        items.add(new Item(labels.item(term), value, source, term.position()));
      }
      Limits.checkColumns(items.size());
    }
  }

  /**
   * A grouping column comes before an alias of the same name, and an alias before other columns.
   */
  private Expression having(Term term) {
    TermResolver resolver =
        new TermResolver(
            scope, constants, "in HAVING", grouping, name -> reference(name, grouping::isKey));
    return grouping.grouped(resolver.condition(term), term.position());
  }

  private List<LogicalPlan.Order> order(boolean aggregated) {
    TermResolver resolver =
        new TermResolver(
            scope,
            constants,
            "in the ORDER BY of a query with no grouping",
            aggregated ? grouping : null,
            term -> reference(term, _ -> false));
    List<LogicalPlan.Order> order = new ArrayList<>();
    for (Ordering key : select.order()) {
      Expression value = resolver.resolve(key.term());
      order.add(
          new LogicalPlan.Order(
              aggregated ? grouping.grouped(value, key.term().position()) : value,
              !key.ascending(),
              key.nullsFirst()));
    }
    return order;
  }

  private LogicalPlan sort(
      LogicalPlan plan, List<LogicalPlan.Order> order, Map<Expression, ColumnRef> selected) {
    List<LogicalPlan.Order> keys = new ArrayList<>();
    for (LogicalPlan.Order key : order) {
      Position position = select.order().get(keys.size()).term().position();
      Consumer<ColumnRef> unselected =
          column -> {
            if (select.distinct()) {
              throw position.error(
                  ErrorCode.INVALID_QUERY,
                  "With DISTINCT, ORDER BY can use only what is selected, and `"
                      + column.name()
                      + "` is not.");
            }
          };
      keys.add(key.withValue(Grouping.substitute(key.value(), selected, unselected)));
    }
    return new LogicalPlan.Sort(plan, keys, Long.MAX_VALUE);
  }

  /** Reads an ordinal, or a name that may be an input column or a select item. */
  private Expression reference(Term term, Predicate<ColumnRef> preferredToItem) {
    if (term instanceof Term.Ordinal ordinal) {
      return items.get(Reshaping.index(ordinal, items.size())).value();
    }
    List<Field> columns = scope.matches(term);
    List<Item> named =
        term instanceof Term.Name name && name.parts().size() == 1
            ? itemsNamed(name.last())
            : List.of();
    if (named.isEmpty()
        || (!columns.isEmpty() && columns.stream().map(Field::column).allMatch(preferredToItem))) {
      Field field = scope.find(term);
      if (field == null) {
        throw scope.unknown(term, List.copyOf(itemsByName.keySet()));
      }
      return field.column();
    }
    Expression value = named.getFirst().value();
    if (named.stream().anyMatch(item -> !item.value().equals(value))) {
      throw term.position()
          .error(
              ErrorCode.AMBIGUOUS_COLUMN,
              "Several select items are named `" + Labels.of(term) + "`.");
    }
    return value;
  }

  private List<Item> itemsNamed(String name) {
    if (itemsByName.isEmpty()) {
      items.forEach(
          item -> itemsByName.computeIfAbsent(item.name(), _ -> new ArrayList<>()).add(item));
    }
    return itemsByName.getOrDefault(name, List.of());
  }
}
