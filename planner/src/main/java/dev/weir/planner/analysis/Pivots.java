package dev.weir.planner.analysis;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.scope.Field;
import dev.weir.planner.scope.Scope;
import dev.weir.planner.syntax.GroupBy;
import dev.weir.planner.syntax.PivotCells;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Term;
import dev.weir.tables.LiteralTable;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Analyses PIVOT and UNPIVOT. */
record Pivots(Analyzer analyzer) {
  Relation pivot(Relation input, QueryTree.Pivot pivot) {
    // Analysing the aggregates alone, over a stand-in for the rows, shows their types and the
    // columns that they read.
    LogicalPlan standIn =
        new LogicalPlan.Scan(new LiteralTable("rows", input.schema(), List.of()), input.columns());
    Relation totals =
        select(
            input.then(standIn, input.visible(), analyzer.ids()),
            pivot,
            pivot.results(),
            List.of());
    Set<Integer> read = new HashSet<>();
    addReads(totals.plan(), read);
    Scope scope = new Scope(input.fields(), false);
    pivot.columns().forEach(column -> read.add(scope.require(column).column().index()));
    List<Term> keys =
        input.visible().stream()
            .filter(field -> !read.contains(field.column().index()))
            .map(input::pinned)
            .toList();
    PivotCells cells =
        new PivotCells(
            pivot.results(),
            totals.columns().stream().map(ColumnRef::type).toList(),
            pivot.choices().size());
    List<Term> items = new ArrayList<>(keys);
    for (Term choice : pivot.choices()) {
      Term value = choice instanceof Term.Alias alias ? alias.operand() : choice;
      String text = text(value);
      items.addAll(
          cells.of(
              choice instanceof Term.Alias alias ? alias.name() : text,
              matching(pivot.columns(), value, scope)));
    }
    Relation result = select(input, pivot, items, keys);
    return new Reshaping(analyzer).alias(result, null, null, Position.NONE);
  }

  private Relation select(
      Relation input, QueryTree.Pivot pivot, List<Term> items, List<Term> keys) {
    return new SelectAnalyzer(
            new QueryTree.Select(pivot.input(), items, GroupBy.of(keys)), input, analyzer)
        .analyze();
  }

  private static void addReads(LogicalPlan plan, Set<Integer> into) {
    if (!plan.inputs().isEmpty()) {
      var _ =
          plan.map(value -> {
            Plans.addIds(List.of(value), into);
            return value;
          });
      plan.inputs().forEach(input -> addReads(input, into));
    }
  }

  /** Fails unless the value is a constant. */
  private String text(Term value) {
    TermResolver resolver = analyzer.resolver(List.of(), false, "among the values of PIVOT");
    return String.valueOf(
        resolver
            .constant(Casts.cast(resolver.resolve(value), DataTypes.StringType), value.position())
            .value());
  }

  /** Each value is cast to its column's type, as in Spark. */
  private static Term matching(List<Term.Name> columns, Term value, Scope scope) {
    Position at = value.position();
    List<Term> parts =
        columns.size() > 1 && value instanceof Term.Apply row && row.isRow()
            ? row.arguments()
            : List.of(value);
    if (parts.size() != columns.size()) {
      throw at.error(
          ErrorCode.INVALID_QUERY,
          "PIVOT is for %d columns, and this value has %d parts."
              .formatted(columns.size(), parts.size()));
    }
    return IntStream.range(0, parts.size())
        .<Term>mapToObj(part ->
            new Term.Apply(
                "<=>",
                List.of(
                    columns.get(part),
                    new Term.Cast(
                        parts.get(part),
                        scope.require(columns.get(part)).column().type(),
                        false,
                        at)),
                at))
        .reduce((left, right) -> new Term.Apply("and", List.of(left, right), at))
        .orElseThrow();
  }

  Relation unpivot(Relation input, QueryTree.Unpivot unpivot) {
    Scope scope = new Scope(input.fields(), false);
    Set<Field> taken = new HashSet<>();
    List<String> labels = new ArrayList<>();
    List<List<Expression>> values = new ArrayList<>();
    for (QueryTree.ColumnSet set : unpivot.sets()) {
      List<Field> fields = set.columns().stream().map(scope::require).toList();
      if (fields.size() != unpivot.values().size()) {
        throw set.columns()
            .getFirst()
            .position()
            .error(
                ErrorCode.INVALID_QUERY,
                "UNPIVOT gives %d values, and this set has %d columns."
                    .formatted(unpivot.values().size(), fields.size()));
      }
      taken.addAll(fields);
      labels.add(
          set.label() != null
              ? set.label()
              : fields.stream().map(Field::name).collect(Collectors.joining("_")));
      values.add(fields.stream().<Expression>map(Field::column).toList());
    }
    List<DataType> types = SetOperations.commonTypes(values, "set", "UNPIVOT", unpivot.position());
    List<ColumnRef> made =
        IntStream.range(0, types.size())
            .mapToObj(at -> analyzer.ids().column(unpivot.values().get(at), types.get(at), true))
            .toList();
    ColumnRef label = analyzer.ids().column(unpivot.label(), DataTypes.StringType, false);
    List<List<Expression>> variants = new ArrayList<>();
    for (List<Expression> set : values) {
      List<Expression> variant = new ArrayList<>(List.of(Literal.of(labels.get(variants.size()))));
      IntStream.range(0, types.size())
          .forEach(at -> variant.add(Casts.cast(set.get(at), types.get(at))));
      variants.add(variant);
    }
    List<ColumnRef> columns = Plans.joined(List.of(label), made);
    LogicalPlan rows = new LogicalPlan.Expand(input.plan(), columns, variants);
    if (!unpivot.keepsNulls()) {
      rows =
          new LogicalPlan.Filter(
              rows,
              Expressions.or(
                  made.stream().map(value -> Functions.call(Builtin.IS_NOT_NULL, value)).toList()));
    }
    List<Field> fields = new ArrayList<>(input.visible());
    fields.removeIf(taken::contains);
    fields.add(Field.of(unpivot.label(), label));
    IntStream.range(0, made.size())
        .forEach(at -> fields.add(Field.of(unpivot.values().get(at), made.get(at))));
    return input.then(rows, fields, analyzer.ids());
  }
}
