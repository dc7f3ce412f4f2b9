package dev.weir.planner.analysis;

import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Expression;
import dev.weir.expressions.eval.Constants;
import dev.weir.planner.analysis.Field.Visibility;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.Extension;
import dev.weir.planner.logical.LogicalPlan;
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
import org.jspecify.annotations.Nullable;

/** Analyses the steps that change one input's names, columns or order. */
record Reshaping(ColumnIds ids, Constants constants) {
  Relation alias(
      Relation input, @Nullable String name, @Nullable List<String> columns, Position position) {
    List<Field> visible = input.visible();
    if (columns != null && columns.size() != visible.size()) {
      throw position.error(
          ErrorCode.INVALID_QUERY,
          "There are %d names for %d columns.".formatted(columns.size(), visible.size()));
    }
    List<Field> fields = new ArrayList<>(visible.size());
    for (Field field : visible) {
      fields.add(
          columns == null
              ? new Field(field.name(), name, field.column(), field.origin(), Visibility.VISIBLE)
              : new Field(
                  columns.get(fields.size()),
                  name,
                  field.column(),
                  new Origin(),
                  Visibility.VISIBLE));
    }
    return input.then(input.plan(), fields, ids);
  }

  Relation where(Relation input, Term term) {
    Expression condition = resolver(input, true, "in a filter").condition(term);
    LogicalPlan plan =
        input.plan() instanceof LogicalPlan.Filter(LogicalPlan below, Expression earlier)
            ? LogicalPlan.Filter.of(below, List.of(earlier, condition))
            : new LogicalPlan.Filter(input.plan(), condition);
    return input.then(plan, input.fields(), ids);
  }

  Relation sort(Relation input, List<Ordering> order) {
    TermResolver resolver = resolver(input, true, "in a sort");
    List<Field> visible = input.visible();
    List<LogicalPlan.Order> keys = new ArrayList<>();
    for (Ordering key : order) {
      Expression value =
          key.term() instanceof Term.Ordinal ordinal
              ? visible.get(index(ordinal, visible.size())).column()
              : resolver.resolve(key.term());
      keys.add(new LogicalPlan.Order(value, !key.ascending(), key.nullsFirst()));
    }
    return step(
        input,
        keys.isEmpty() ? input.plan() : new LogicalPlan.Sort(input.plan(), keys, Long.MAX_VALUE));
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
    return step(
        input,
        new LogicalPlan.Limit(
            input.plan(),
            offset == null
                ? 0
                : resolver(input, false, "in OFFSET").integer(offset, 0, Long.MAX_VALUE),
            limit == null
                ? Long.MAX_VALUE
                : resolver(input, false, "in LIMIT").integer(limit, 0, Long.MAX_VALUE)));
  }

  Relation repartition(Relation input, @Nullable Term partitions, List<Term> keys) {
    if (partitions == null && keys.isEmpty()) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT, "A repartition needs a number of partitions, or keys.");
    }
    TermResolver resolver = resolver(input, true, "in a repartition");
    int count =
        partitions == null ? 0 : (int) resolver.integer(partitions, 1, Settings.MAX_PARTITIONS);
    return step(
        input,
        new LogicalPlan.Repartition(
            input.plan(), count, keys.stream().map(resolver::resolve).toList()));
  }

  Relation distinct(Relation input) {
    List<Field> visible = input.visible();
    return input.then(distinct(input.plan(), visible), visible, ids);
  }

  static LogicalPlan distinct(LogicalPlan plan, List<Field> fields) {
    // With no keys an aggregation would give a row even for no input.
    return fields.isEmpty()
        ? new LogicalPlan.Limit(plan, 0, 1)
        : new LogicalPlan.Aggregate(
            plan, fields.stream().map(Field::column).distinct().toList(), List.of(), List.of());
  }

  Relation withColumn(Relation input, String name, Term term) {
    Extension computed = new Extension(ids);
    Field added =
        Field.of(
            name, computed.column(resolver(input, false, "in withColumn").resolve(term), name));
    List<Field> fields =
        replace(input, field -> field.name().equalsIgnoreCase(name), _ -> List.of(added));
    if (fields.stream().noneMatch(field -> field.origin().equals(added.origin()))) {
      fields.add(added);
    }
    return input.then(computed.over(input.plan()), fields, ids);
  }

  Relation rename(Relation input, String from, String to) {
    return input.then(
        input.plan(),
        replace(
            input,
            field -> field.name().equalsIgnoreCase(from),
            field -> List.of(Field.of(to, field.column()))),
        ids);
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
        ids);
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
    return input.then(plan, input.fields(), ids);
  }

  private TermResolver resolver(Relation input, boolean seesBehind, String clause) {
    return new TermResolver(new Scope(input.fields(), seesBehind), constants, clause);
  }
}
