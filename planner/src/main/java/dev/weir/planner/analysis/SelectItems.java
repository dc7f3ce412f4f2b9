package dev.weir.planner.analysis;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.planner.scope.Deferred;
import dev.weir.planner.scope.Field;
import dev.weir.planner.scope.Scope;
import dev.weir.planner.syntax.Labels;
import dev.weir.planner.syntax.Limits;
import dev.weir.planner.syntax.Origin;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Term;
import dev.weir.types.StructType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A select list, which later items and clauses can refer to by name or by number. */
final class SelectItems {
  /** An alias of anything larger is read from a column, or a chain of them could double at each. */
  private static final long LARGEST_INLINED = 32;

  /**
   * An entry of the list.
   *
   * @param source the input's field, if the item is nothing more
   */
  record Item(
      String name, Expression value, @Nullable Field source, Origin origin, Position position) {}

  private final Scope scope;
  private final Deferred deferred;
  private final IdentityHashMap<Term, String> notes;
  private final List<Item> items = new ArrayList<>();
  private final Map<String, List<Integer>> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final IdentityHashMap<Term, Integer> byTerm = new IdentityHashMap<>();
  private final List<ColumnRef> generated = new ArrayList<>();

  /** The positions of items that are only a name, and so make no alias. */
  private final BitSet unaliased = new BitSet();

  private int indexed;

  SelectItems(Scope scope, Deferred deferred, IdentityHashMap<Term, String> notes) {
    this.notes = notes;
    this.scope = scope;
    this.deferred = deferred;
  }

  List<Item> all() {
    return items;
  }

  /** Returns the columns of the items that give several rows for one. */
  List<ColumnRef> generated() {
    return generated;
  }

  List<String> names() {
    return items.stream().map(Item::name).toList();
  }

  void resolve(QueryTree.Select select, TermResolver resolver) {
    Labels labels =
        new Labels(term ->
            term instanceof Term.Star star
                ? String.join(", ", resolver.expand(star).stream().map(Field::name).toList())
                : notes.get(term));
    for (Term term : select.items()) {
      Generation rows = Generation.of(term, resolver);
      Expression struct = term instanceof Term.Star star ? resolver.structOf(star) : null;
      if (rows != null) {
        deferred.add(rows, rows.all());
        generated.addAll(rows.shown());
        rows.shown()
            .forEach(column ->
                items.add(
                    new Item(column.name(), column, null, new Origin(null), term.position())));
      } else if (struct != null) {
        for (String name : ((StructType) struct.type()).fieldNames()) {
          items.add(
              new Item(name, Structs.field(struct, name), null, new Origin(null), term.position()));
        }
      } else if (term instanceof Term.Star star) {
        if (select.input() instanceof QueryTree.OneRow && resolver.analyzer().outer() == null) {
          throw star.position().error(ErrorCode.INVALID_QUERY, "A `*` needs a FROM clause.");
        }
        resolver
            .expand(star)
            .forEach(field ->
                items.add(
                    new Item(
                        field.name(), field.column(), field, field.origin(), star.position())));
      } else {
        Field source =
            term instanceof Term.Name || term instanceof Term.FrameColumn ? scope.find(term) : null;
        Expression value =
            source != null
                ? source.column()
                : resolver.analyzer().isOutermost(select)
                    ? resolver.shown(term)
                    : resolver.resolve(term);
        byTerm.put(term, items.size());
        unaliased.set(items.size(), term instanceof Term.Name name && name.parts().size() == 1);
        Origin origin = source == null ? new Origin(resolver.declaration(term)) : source.origin();
        items.add(new Item(labels.item(term), value, source, origin, term.position()));
      }
      Limits.checkColumns(items.size());
    }
  }

  /** Returns the value of a term that is itself an item, as a DataFrame's keys are. */
  @Nullable Expression valueOf(Term term) {
    Integer position = byTerm.get(term);
    return position == null ? null : items.get(position).value();
  }

  @Nullable Expression columnOrEarlierAlias(Term term) {
    Expression column = scope.column(term);
    List<Integer> named = column == null ? named(term) : List.of();
    if (named.stream().allMatch(unaliased::get)) {
      return column;
    }
    Expression value = only(named, term);
    notes.put(term, "lateralAliasReference(" + Labels.of(term) + ")");
    if (!(value instanceof Call)
        || (!Expressions.isVolatile(value) && Expressions.size(value) <= LARGEST_INLINED)) {
      return value;
    }
    return hold(value, named);
  }

  /** Has some items read their value from a column, so that it is computed once. */
  private ColumnRef hold(Expression value, List<Integer> named) {
    ColumnRef held = deferred.value(value);
    for (int position : named) {
      Item item = items.get(position);
      items.set(position, new Item(item.name(), held, null, item.origin(), item.position()));
    }
    return held;
  }

  /**
   * Reads an ordinal, or a name that may be an input column or an item.
   *
   * @param firstOfSeveral whether a name that several items have means the first, as in GROUP BY
   */
  @Nullable Expression reference(
      Term term, Predicate<ColumnRef> preferredToItem, boolean firstOfSeveral) {
    if (term instanceof Term.Ordinal ordinal) {
      return shared(List.of(Reshaping.index(ordinal, items.size())));
    }
    List<Field> columns = scope.matches(term);
    List<Integer> named = named(term);
    if (named.isEmpty()
        || (!columns.isEmpty() && columns.stream().map(Field::column).allMatch(preferredToItem))) {
      return scope.column(term);
    }
    if (!columns.isEmpty() && isAmbiguous(named)) {
      return scope.column(term);
    }
    if (!firstOfSeveral) {
      var _ = only(named, term);
    }
    return shared(firstOfSeveral ? named.subList(0, 1) : named);
  }

  /** Returns the value of some equal items, for another clause to read as well. */
  private Expression shared(List<Integer> named) {
    Expression value = items.get(named.getFirst()).value();
    return Expressions.isVolatile(value) ? hold(value, named) : value;
  }

  /** Returns whether an item has the name of another input column, and one of the two is nested. */
  boolean hidesNestedName() {
    return items.stream()
        .anyMatch(item ->
            item.source() == null
                && scope.matches(new Term.Name(List.of(item.name()), item.position())).stream()
                    .anyMatch(field ->
                        field.column().type().kind().isNested()
                            || item.value().type().kind().isNested()));
  }

  private boolean isAmbiguous(List<Integer> named) {
    Expression value = items.get(named.getFirst()).value();
    return named.stream().anyMatch(position -> !items.get(position).value().equals(value));
  }

  private Expression only(List<Integer> named, Term term) {
    if (isAmbiguous(named)) {
      throw term.position()
          .error(
              ErrorCode.AMBIGUOUS_COLUMN,
              "Several select items are named `" + Labels.of(term) + "`.");
    }
    return items.get(named.getFirst()).value();
  }

  private List<Integer> named(Term term) {
    for (; indexed < items.size(); indexed++) {
      byName.computeIfAbsent(items.get(indexed).name(), _ -> new ArrayList<>()).add(indexed);
      scope.suggest(items.get(indexed).name());
    }
    return term instanceof Term.Name name && name.parts().size() == 1
        ? byName.getOrDefault(name.last(), List.of())
        : List.of();
  }
}
