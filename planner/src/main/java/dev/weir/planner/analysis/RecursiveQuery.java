package dev.weir.planner.analysis;

import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.function.Casts;
import dev.weir.planner.logical.Extension;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Recursion;
import dev.weir.planner.scope.Field;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Term;
import dev.weir.tables.WorkTable;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Analyses one query of WITH RECURSIVE. It is a union: the inputs that name the query are its
 * steps, and the others its anchors.
 */
final class RecursiveQuery {
  /**
   * How often the columns are widened to hold what the steps give. A decimal could grow for long.
   */
  private static final int MOST_WIDENINGS = 4;

  private final Analyzer analyzer;
  private final QueryTree.Aliased definition;
  private final @Nullable Term levels;
  private final String name;
  private final Position position;
  private final SetOperations sets;
  private final List<Relation> anchors = new ArrayList<>();

  /**
   * What the name stands for in a step. It is made at the first use, from the anchors before that.
   */
  private @Nullable WorkTable last;

  private int uses;

  RecursiveQuery(Analyzer analyzer, QueryTree.Recursive query) {
    this.analyzer = analyzer;
    definition = query.definition();
    levels = query.levels();
    name = requireNonNull(definition.name());
    position = definition.position();
    sets = new SetOperations(analyzer.ids());
  }

  Relation analyze() {
    Map<String, Supplier<Relation>> self = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    self.put(name, this::use);
    return analyzer.naming(self, () -> analyze(definition.input()));
  }

  private Relation analyze(QueryTree body) {
    return switch (body) {
      case QueryTree.With with -> analyzer.with(with.definitions(), () -> analyze(with.body()));
      case QueryTree.Union union -> union(union, false);
      case QueryTree.Distinct(QueryTree.Union union) -> union(union, true);
      default -> analyzer.analyze(body);
    };
  }

  private Relation use() {
    if (anchors.isEmpty()) {
      throw position.error(
          ErrorCode.INVALID_QUERY,
          "`%s` can only read itself after a UNION or UNION ALL, whose first query gives its first rows, and with no ORDER BY or LIMIT after that."
              .formatted(name));
    }
    uses++;
    if (last == null) {
      last = workTable(sets.union(anchors, position));
    }
    return new Sources(analyzer).stored(last);
  }

  private WorkTable workTable(Relation like) {
    Relation named = new Reshaping(analyzer).alias(like, name, definition.columns(), position);
    return new WorkTable(
        "the last level of " + name,
        new StructType(
            named.columns().stream()
                .map(column -> new StructField(column.name(), column.type(), true))
                .toList()));
  }

  private Relation union(QueryTree.Union union, boolean distinct) {
    for (int widenings = 0; widenings <= MOST_WIDENINGS; widenings++) {
      anchors.clear();
      List<Relation> steps = new ArrayList<>();
      for (QueryTree input : union.inputs()) {
        int before = uses;
        Relation rows = analyzer.analyze(input);
        (uses == before ? anchors : steps).add(rows);
      }
      Relation all = sets.union(Plans.joined(anchors, steps), union.position());
      WorkTable read = last;
      if (read == null) {
        return distinct ? new Reshaping(analyzer).distinct(all) : all;
      }
      last = workTable(all);
      if (last.schema().equals(read.schema())) {
        return recursion(read, steps, distinct);
      }
    }
    throw position.error(
        ErrorCode.TYPE_MISMATCH,
        "The columns of `%s` grow wider with each level, to %s. Cast them to fixed types in the query that reads `%s`."
            .formatted(name, requireNonNull(last).schema().simpleString(), name));
  }

  private Relation recursion(WorkTable read, List<Relation> steps, boolean distinct) {
    WorkTable earlier = new WorkTable("the earlier levels of " + name, read.schema());
    Relation anchor = typed(anchors, read);
    Relation step = typed(steps, read);
    if (distinct) {
      anchor = new Reshaping(analyzer).distinct(anchor);
      step =
          sets.compare(
              step,
              new Sources(analyzer).stored(earlier),
              new QueryTree.Compare(definition, definition, false, false, position));
    }
    int most =
        levels == null
            ? 0
            : (int)
                analyzer
                    .resolver(List.of(), false, "in MAX RECURSION LEVEL")
                    .integer(levels, 1, Integer.MAX_VALUE);
    List<ColumnRef> columns =
        anchor.columns().stream()
            .map(column -> analyzer.ids().column(column.name(), column.type(), true))
            .toList();
    Relation result =
        Relation.of(
            new LogicalPlan.Recursive(
                anchor.plan(),
                anchor.columns(),
                step.plan(),
                step.columns(),
                columns,
                new Recursion(name, read, earlier, most)),
            columns,
            analyzer.ids());
    return result.then(
        result.plan(), result.fields(), analyzer.ids(), Math.max(anchor.steps(), step.steps()) + 1);
  }

  /** Returns the rows of some queries in turn, with the types of a table. */
  private Relation typed(List<Relation> inputs, WorkTable table) {
    Relation rows = inputs.size() == 1 ? inputs.getFirst() : sets.union(inputs, position);
    Extension computed = new Extension(analyzer.ids());
    List<Field> fields = new ArrayList<>();
    for (Field field : rows.visible()) {
      fields.add(
          field.with(
              computed.column(
                  Casts.cast(
                      field.column(), table.schema().fields().get(fields.size()).dataType()))));
    }
    return rows.then(computed.over(rows.plan()), fields, analyzer.ids());
  }
}
