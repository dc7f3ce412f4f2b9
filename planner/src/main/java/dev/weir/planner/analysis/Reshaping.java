package dev.weir.planner.analysis;

import dev.weir.core.Inert;
import dev.weir.errors.ErrorCode;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.Extension;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Rewrite;
import dev.weir.planner.logical.RowOrder;
import dev.weir.planner.logical.Sharing;
import dev.weir.planner.scope.Field;
import dev.weir.planner.scope.Field.Visibility;
import dev.weir.planner.scope.Scope;
import dev.weir.planner.syntax.Ordering;
import dev.weir.planner.syntax.Origin;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.Term;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Analyses the steps that change one input's names, columns or order. */
record Reshaping(Analyzer analyzer) {
  private ColumnIds ids() {
    return analyzer.ids();
  }

  Relation qualified(Relation input, List<String> name) {
    return renamed(input, name, null, Position.NONE);
  }

  Relation alias(
      Relation input, @Nullable String name, @Nullable List<String> columns, Position position) {
    return renamed(input, name == null ? List.of() : List.of(name), columns, position);
  }

  private Relation renamed(
      Relation input, List<String> name, @Nullable List<String> columns, Position position) {
    List<Field> visible = input.visible();
    if (columns != null && columns.size() != visible.size()) {
      throw position.error(
          ErrorCode.INVALID_QUERY,
          "The rows have %d %s, but must have one for each of these %d: %s."
              .formatted(
                  visible.size(),
                  visible.size() == 1 ? "column" : "columns",
                  columns.size(),
                  Inert.shorten(String.join(", ", columns))));
    }
    List<Field> fields = new ArrayList<>(visible.size());
    for (Field field : visible) {
      fields.add(
          columns == null
              ? new Field(field.name(), name, field.column(), field.origin(), field.visibility())
              : new Field(
                  columns.get(fields.size()),
                  name,
                  field.column(),
                  field.origin().renamed(),
                  Visibility.VISIBLE));
    }
    return input.then(input.plan(), fields, ids());
  }

  Relation where(Relation input, Term term) {
    TermResolver resolver = resolver(input, true, "in a filter");
    LogicalPlan plan =
        resolver.clause().deferred().filter(input.plan(), resolver.condition(term), Rewrite.NONE);
    return input.then(plan, input.fields(), ids());
  }

  Relation sort(Relation input, List<Ordering> order) {
    TermResolver resolver = withWindows(resolver(input, true, "in a sort"));
    List<Field> visible = input.visible();
    List<LogicalPlan.Order> keys = new ArrayList<>();
    for (Ordering key :
        expandAll(order, resolver.clause().scope(), visible.stream().map(Field::name).toList())) {
      Expression value =
          key.term() instanceof Term.Ordinal ordinal
              ? visible.get(index(ordinal, visible.size())).column()
              : resolver.resolve(key.term());
      keys.add(new LogicalPlan.Order(value, !key.ascending(), key.nullsFirst()));
    }
    LogicalPlan plan =
        attached(input, resolver, keys.stream().map(LogicalPlan.Order::value).toList());
    return step(input, keys.isEmpty() ? plan : new LogicalPlan.Sort(plan, keys, Long.MAX_VALUE));
  }

  /** Writes ORDER BY ALL out as ordinals, unless it means a column. */
  static List<Ordering> expandAll(List<Ordering> order, Scope scope, List<String> selected) {
    if (order.size() != 1
        || !scope.meansAll(order.getFirst().term())
        || selected.stream().anyMatch("all"::equalsIgnoreCase)) {
      return order;
    }
    Ordering all = order.getFirst();
    return IntStream.rangeClosed(1, selected.size())
        .mapToObj(number ->
            new Ordering(
                new Term.Ordinal(number, all.term().position()), all.ascending(), all.nullsFirst()))
        .toList();
  }

  private static LogicalPlan attached(
      Relation input, TermResolver resolver, List<Expression> values) {
    return resolver.clause().deferred().attach(input.plan(), values, Rewrite.NONE);
  }

  private TermResolver withWindows(TermResolver resolver) {
    return new TermResolver(analyzer, resolver.clause().withWindows());
  }

  static int index(Term.Ordinal ordinal, int items) {
    if (ordinal.number() < 1 || ordinal.number() > items) {
      throw ordinal
          .position()
          .error(
              ErrorCode.INVALID_QUERY,
              "There is no select item %d: they run from 1 to %d."
                  .formatted(ordinal.number(), items));
    }
    return ordinal.number() - 1;
  }

  Relation limit(Relation input, @Nullable Term offset, @Nullable Term limit) {
    long skipped =
        offset == null ? 0 : resolver(input, false, "in OFFSET").integer(offset, 0, Long.MAX_VALUE);
    long kept =
        limit == null
            ? Long.MAX_VALUE
            : resolver(input, false, "in LIMIT").integer(limit, 0, Long.MAX_VALUE);
    LogicalPlan rows = input.plan();
    if (skipped > 0 && RowOrder.isLostToSubquery(rows)) {
      RowOrder order = RowOrder.of(rows, ids());
      rows = new LogicalPlan.Sort(order.plan(), order.keys(), Long.MAX_VALUE);
    }
    // Which rows are kept is left to chance, so copies that decorrelation makes must share them.
    return step(input, Sharing.always(new LogicalPlan.Limit(rows, skipped, kept), new Object()))
        .writtenAs(input.sql());
  }

  Relation distinctOn(Relation input, List<Term> keys, List<Ordering> order) {
    TermResolver resolver = resolver(input, false, "in the order of duplicates");
    List<LogicalPlan.Order> first =
        order.stream()
            .map(key ->
                new LogicalPlan.Order(
                    resolver.resolve(key.term()), !key.ascending(), key.nullsFirst()))
            .toList();
    LogicalPlan rows =
        attached(input, resolver, first.stream().map(LogicalPlan.Order::value).toList());
    Scope scope = new Scope(input.fields(), false);
    List<ColumnRef> columns = keys.stream().map(key -> scope.require(key).column()).toList();
    if (first.isEmpty()) {
      ColumnRef position = RowOrder.newPosition(ids());
      rows = RowOrder.numbered(rows, position);
      first = List.of(RowOrder.by(position));
    }
    LogicalPlan.Window numbered = LogicalPlan.Window.numbering(rows, columns, first, ids());
    return step(
        input,
        new LogicalPlan.Filter(
            numbered, Functions.call("=", numbered.columns().getFirst(), Literal.of(1))));
  }

  Relation distinct(Relation input) {
    List<Field> visible = input.visible();
    return input.then(distinct(input.plan(), visible), visible, ids());
  }

  static LogicalPlan distinct(LogicalPlan plan, List<Field> fields) {
    // With no keys an aggregation would give a row even for no input.
    return fields.isEmpty()
        ? new LogicalPlan.Limit(plan, 0, 1)
        : new LogicalPlan.Aggregate(
            plan,
            Plans.distinct(fields.stream().map(Field::column).toList()),
            List.of(),
            List.of());
  }

  Relation withColumn(Relation input, String name, Term term) {
    Extension computed = new Extension(ids());
    TermResolver resolver = withWindows(resolver(input, false, "in withColumn"));
    Generation rows =
        Generation.of(
            new Term.Alias(
                term instanceof Term.Alias alias ? alias.operand() : term, name, term.position()),
            resolver);
    if (rows != null) {
      resolver.clause().deferred().add(rows, rows.all());
    }
    Expression value = rows == null ? resolver.resolve(term) : rows.shown().getFirst();
    Field added =
        Field.of(name, computed.column(value, name), new Origin(resolver.declaration(term)));
    List<Field> fields =
        replace(input, field -> field.name().equalsIgnoreCase(name), _ -> List.of(added));
    if (fields.stream().noneMatch(field -> field.origin().equals(added.origin()))) {
      fields.add(added);
    }
    return input.then(computed.over(attached(input, resolver, List.of(value))), fields, ids());
  }

  Relation rename(Relation input, String from, String to) {
    return input.then(
        input.plan(),
        replace(
            input,
            field -> field.name().equalsIgnoreCase(from),
            field -> List.of(Field.of(to, field.column(), field.origin().renamed()))),
        ids());
  }

  Relation drop(Relation input, List<Term> columns) {
    Scope scope = new Scope(input.fields(), false);
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    Set<Origin> origins = new HashSet<>();
    for (Term column : columns) {
      if (column instanceof Term.Name name && name.parts().size() == 1) {
        names.add(name.last());
      } else {
        Optional.ofNullable(scope.find(column)).ifPresent(field -> origins.add(field.origin()));
      }
    }
    return input.then(
        input.plan(),
        replace(
            input,
            field -> names.contains(field.name()) || origins.contains(field.origin()),
            _ -> List.of()),
        ids());
  }

  /** Puts other fields, or none, in place of some visible ones, which go behind. */
  private static List<Field> replace(
      Relation input, Predicate<Field> chosen, Function<Field, List<Field>> replacement) {
    List<Field> fields = new ArrayList<>(input.fields().size() + 1);
    for (Field field : input.fields()) {
      if (field.isVisible() && chosen.test(field)) {
        fields.addAll(replacement.apply(field));
        fields.add(field.with(Visibility.BEHIND));
      } else if (field.visibility() != Visibility.BEHIND) {
        fields.add(field);
      }
    }
    return fields;
  }

  /** Keeps a projection's input within reach of the filter or sort that may follow it. */
  static void addBehind(List<Field> input, List<Field> fields) {
    for (Field field : input) {
      if (field.visibility() != Visibility.BEHIND) {
        fields.add(field.with(Visibility.BEHIND));
      }
    }
  }

  Relation step(Relation input, LogicalPlan plan) {
    return input.then(plan, input.fields(), ids());
  }

  private TermResolver resolver(Relation input, boolean seesBehind, String clause) {
    return analyzer.resolver(input.fields(), seesBehind, clause);
  }
}
