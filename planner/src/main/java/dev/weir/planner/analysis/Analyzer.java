package dev.weir.planner.analysis;

import dev.weir.core.NearMatch;
import dev.weir.errors.ErrorCode;
import dev.weir.expressions.eval.Constants;
import dev.weir.expressions.function.FunctionContext;
import dev.weir.expressions.function.registry.JavaFunction;
import dev.weir.expressions.relation.JoinType;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.scope.Clause;
import dev.weir.planner.scope.Deferred;
import dev.weir.planner.scope.Field;
import dev.weir.planner.scope.Scope;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.SqlFunction;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.TableName;
import dev.weir.planner.syntax.Term;
import dev.weir.planner.syntax.TimeWindows;
import dev.weir.tables.Table;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Analyses one query, from its leaves up. */
public final class Analyzer {
  private final Catalog catalog;
  private final Constants constants;
  private final ColumnIds ids;

  /** The tables of files and the lasting views that the query has named. */
  private final Map<List<Object>, Relation> opened;

  /** The clause of the enclosing query that this one stands in, if it is a subquery. */
  private final @Nullable TermResolver outer;

  /** The WITH queries in reach, innermost first. */
  private final Deque<Map<String, Supplier<Relation>>> definitions;

  private final IdentityHashMap<Term, String> notes;
  private final Lambdas lambdas;

  /** The SQL functions whose bodies this query is within. */
  private final List<SqlFunctions.Invocation> callers;

  /** Whether the first of those is being created, and not called. */
  private boolean checking;

  private @Nullable QueryTree outermost;

  private final Sources sources = new Sources(this);
  private final Reshaping reshaping = new Reshaping(this);
  private final PipeOperators pipes = new PipeOperators(this);
  private final Pivots pivots = new Pivots(this);
  private final Placement placement = new Placement(this);

  public Analyzer(Catalog catalog, Constants constants) {
    this.catalog = catalog;
    this.constants = constants;
    opened = new HashMap<>();
    ids = new ColumnIds(0);
    outer = null;
    definitions = new ArrayDeque<>();
    notes = new IdentityHashMap<>();
    lambdas = new Lambdas(0);
    callers = List.of();
  }

  private Analyzer(
      Analyzer enclosing, @Nullable TermResolver outer, List<SqlFunctions.Invocation> callers) {
    this.callers = callers;
    checking = enclosing.checking;
    lambdas = new Lambdas(outer == null ? enclosing.lambdas.depth() : 0);
    catalog = enclosing.catalog;
    constants = enclosing.constants;
    opened = enclosing.opened;
    ids = enclosing.ids;
    this.outer = outer;
    definitions = outer == null ? new ArrayDeque<>() : enclosing.definitions;
    notes = enclosing.notes;
  }

  /** Returns the analyser for a subquery of some clause. */
  Analyzer within(TermResolver clause) {
    return new Analyzer(this, clause, callers);
  }

  /** Returns the analyser for the body of a function, to which this query's names mean nothing. */
  Analyzer calling(SqlFunctions.Invocation call, Position position) {
    SqlFunction function = call.function();
    if (callers.stream()
        .anyMatch(caller -> caller.function().fullName().equals(function.fullName()))) {
      throw position.error(
          ErrorCode.INVALID_QUERY, "The function `" + function.name() + "` would call itself.");
    }
    return new Analyzer(this, null, Plans.joined(callers, List.of(call)));
  }

  List<SqlFunctions.Invocation> callers() {
    return callers;
  }

  /** Refuses a function whose body cannot be resolved. */
  public void check(SqlFunction function, Position position) {
    checking = true;
    new SqlFunctions(this).check(function, position);
  }

  @Nullable SqlFunction sqlFunction(String name) {
    return catalog.sqlFunction(isInLastingFunction() ? SqlFunction.lasting(name) : name);
  }

  private boolean isInLastingFunction() {
    return !callers.isEmpty() && !callers.getLast().function().temporary();
  }

  @Nullable TermResolver outer() {
    return outer;
  }

  Lambdas lambdas() {
    return lambdas;
  }

  ColumnIds ids() {
    return ids;
  }

  @Nullable JavaFunction function(String name) {
    return catalog.function(name);
  }

  FunctionContext functions() {
    return catalog.functions();
  }

  String schema() {
    return catalog.schema();
  }

  Constants constants() {
    return constants;
  }

  /** Returns what {@link Labels} needs to know of the terms that have been resolved. */
  IdentityHashMap<Term, String> notes() {
    return notes;
  }

  /** Returns a resolver for a clause that reads some fields, and has no aggregates or windows. */
  TermResolver resolver(List<Field> fields, boolean seesBehind, String where) {
    return new TermResolver(
        this, Clause.of(where, new Scope(fields, seesBehind), new Deferred(ids)));
  }

  /** Analyses a query whose rows are a statement's result. */
  public Relation analyzeStatement(QueryTree query) {
    outermost = selectOf(query);
    return analyze(query);
  }

  private static QueryTree selectOf(QueryTree query) {
    return switch (query) {
      case QueryTree.With with -> selectOf(with.body());
      case QueryTree.Limit limit -> selectOf(limit.input());
      case QueryTree.Sort sort -> selectOf(sort.input());
      default -> query;
    };
  }

  @SuppressWarnings("ReferenceEquality") // A subquery may be written just as the statement is.
  boolean isOutermost(QueryTree.Select select) {
    return select == outermost;
  }

  public Relation analyze(QueryTree query) {
    return switch (TimeWindows.expand(query)) {
      case QueryTree.Analyzed done -> ((Relation) done.relation()).reused(0, ids);
      case QueryTree.Named named -> named(named);
      case QueryTree.Stored stored -> sources.stored(stored.table());
      case QueryTree.OneRow _ -> sources.oneRow();
      case QueryTree.Rows rows -> sources.values(rows);
      case QueryTree.TableFunction call -> sources.function(call);
      case QueryTree.LateralView view -> Generation.view(analyze(view.input()), view, this);
      case QueryTree.With with -> with(with.definitions(), () -> analyze(with.body()));
      case QueryTree.Recursive recursive -> new RecursiveQuery(this, recursive).analyze();
      case QueryTree.Select select ->
          new SelectAnalyzer(select, analyze(select.input()), this).analyze();
      case QueryTree.Join join -> joins(join);
      case QueryTree.Union union -> union(union);
      case QueryTree.Compare compare ->
          new SetOperations(ids)
              .compare(analyze(compare.left()), analyze(compare.right()), compare);
      case QueryTree.Lateral first -> analyze(first.input());
      case QueryTree.DistinctOn distinct ->
          reshaping.distinctOn(analyze(distinct.input()), distinct.keys(), distinct.order());
      case QueryTree.Aliased alias ->
          reshaping.alias(analyze(alias.input()), alias.name(), alias.columns(), alias.position());
      case QueryTree.Qualified table ->
          reshaping.qualified(analyze(table.input()), withSchema(table.name()));
      case QueryTree.Where where -> reshaping.where(analyze(where.input()), where.condition());
      case QueryTree.Distinct distinct -> reshaping.distinct(analyze(distinct.input()));
      case QueryTree.Sort sort -> reshaping.sort(analyze(sort.input()), sort.order());
      case QueryTree.Limit limit ->
          reshaping.limit(analyze(limit.input()), limit.offset(), limit.limit());
      case QueryTree.Repartition repartition ->
          placement.repartition(
              analyze(repartition.input()),
              repartition.distribution(),
              repartition.partitions(),
              repartition.keys());
      case QueryTree.Coalesce merge ->
          placement.coalesce(analyze(merge.input()), merge.partitions());
      case QueryTree.WithinPartitions sort -> placement.withinPartitions(analyze(sort.sorted()));
      case QueryTree.MapPartitions map -> placement.mapPartitions(analyze(map.input()), map);
      case QueryTree.Hint hint ->
          placement.hint(analyze(hint.input()), hint.name(), hint.arguments());
      case QueryTree.Note note -> placement.note(analyze(note.input()), note.text());
      case QueryTree.Validated join ->
          placement.validated(analyze(join.joined()), join.leftUnique(), join.rightUnique());
      case QueryTree.Salted salted ->
          placement.salted(analyze(salted.aggregated()), salted.salts());
      case QueryTree.WithColumn add ->
          reshaping.withColumn(analyze(add.input()), add.name(), add.value());
      case QueryTree.Rename rename ->
          reshaping.rename(analyze(rename.input()), rename.from(), rename.to());
      case QueryTree.Extend extend -> pipes.extend(analyze(extend.input()), extend);
      case QueryTree.Assign assign -> pipes.assign(analyze(assign.input()), assign);
      case QueryTree.Remove remove -> pipes.remove(analyze(remove.input()), remove);
      case QueryTree.Summarize summarize -> pipes.summarize(analyze(summarize.input()), summarize);
      case QueryTree.Pivot pivot -> pivots.pivot(analyze(pivot.input()), pivot);
      case QueryTree.Unpivot unpivot -> pivots.unpivot(analyze(unpivot.input()), unpivot);
      case QueryTree.Drop drop -> reshaping.drop(analyze(drop.input()), drop.columns());
    };
  }

  /** Walks a list of joins without recursion, so that one too long meets the stated limit. */
  private Relation joins(QueryTree.Join last) {
    Deque<QueryTree.Join> chain = new ArrayDeque<>();
    for (QueryTree next = last; next instanceof QueryTree.Join join; next = join.left()) {
      chain.push(join);
    }
    Relation joined = analyze(chain.getFirst().left());
    for (QueryTree.Join join : chain) {
      QueryTree.LateralView view = asView(join);
      if (view != null) {
        joined = Generation.view(joined, view, this);
        continue;
      }
      Analyzer side =
          join.right() instanceof QueryTree.Lateral
              ? within(resolver(joined.fields(), false, Joins.CLAUSE))
              : this;
      joined = new Joins(this).join(joined, side.analyze(join.right()), join);
    }
    return joined;
  }

  /** A generator that is joined with no condition needs no join. */
  private static QueryTree.@Nullable LateralView asView(QueryTree.Join join) {
    QueryTree right =
        join.right() instanceof QueryTree.Lateral lateral ? lateral.input() : join.right();
    QueryTree.Aliased alias =
        right instanceof QueryTree.Aliased given
            ? given
            : new QueryTree.Aliased(right, null, null, join.position());
    return join.type() == JoinType.INNER
            && join.criteria().equals(new QueryTree.Criteria.Using(List.of()))
            && alias.input() instanceof QueryTree.TableFunction call
            && Generation.isOne(call.name())
        ? new QueryTree.LateralView(
            join.left(),
            new Term.Apply(call.name(), call.arguments(), call.position()),
            false,
            alias.name(),
            alias.columns())
        : null;
  }

  private Relation union(QueryTree.Union union) {
    List<Relation> inputs = new ArrayList<>();
    for (QueryTree input : union.inputs()) {
      inputs.add(analyze(input));
    }
    return new SetOperations(ids).union(inputs, union.position());
  }

  /** Analyses a body that may name some WITH queries. */
  Relation with(List<QueryTree.Aliased> queries, Supplier<Relation> body) {
    Map<String, Supplier<Relation>> defined = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    return naming(
        defined,
        () -> {
          for (QueryTree.Aliased definition : queries) {
            // Its own columns have the ids from this one on. Any below are of enclosing queries.
            int firstId = ids.count();
            Relation relation = analyze(definition);
            if (defined.put(
                    Objects.requireNonNull(definition.name()), () -> relation.reused(firstId, ids))
                != null) {
              throw definition
                  .position()
                  .error(
                      ErrorCode.INVALID_QUERY, "WITH defines `" + definition.name() + "` twice.");
            }
          }
          return body.get();
        });
  }

  /** Analyses a body in which each use of some names is given a relation of its own. */
  Relation naming(Map<String, Supplier<Relation>> names, Supplier<Relation> body) {
    definitions.push(names);
    Relation relation = body.get();
    definitions.pop();
    return relation;
  }

  /** Returns the schema of the tables that are named with none. */
  private String context() {
    String own = callers.isEmpty() ? null : callers.getLast().function().context();
    return own == null ? catalog.schema() : own;
  }

  private List<String> withSchema(List<String> parts) {
    return List.of(parts.size() == 1 ? context() : parts.get(parts.size() - 2), parts.getLast());
  }

  private Relation named(QueryTree.Named named) {
    List<String> parts = named.parts();
    Position position = named.position();
    String name = String.join(".", parts);
    Relation relation = parts.size() == 1 ? defined(name) : null;
    List<String> qualifier = relation != null ? parts : withSchema(parts);
    if (relation == null) {
      relation =
          position
              .locate(() ->
                  Optional.ofNullable(
                      isInLastingFunction()
                          ? catalog.viewInFunction(
                              parts, context(), checking && callers.size() == 1)
                          : catalog.view(parts)))
              .map(view -> view.reused(0, ids))
              .orElse(null);
    }
    if (relation != null && !named.options().isEmpty()) {
      throw position.error(ErrorCode.INVALID_QUERY, "Only a Delta table has earlier versions.");
    }
    if (relation == null) {
      relation = lasting(named, qualifier);
    }
    if (relation != null) {
      return reshaping.qualified(relation, qualifier);
    }
    if (parts.size() == 2) {
      Optional<Table> file =
          position.locate(() ->
              Optional.ofNullable(
                  catalog.file(
                      new Statement.Files(
                          parts.getFirst().toLowerCase(Locale.ROOT),
                          parts.getLast(),
                          named.options()))));
      if (file.isPresent()) {
        return sources.stored(file.get());
      }
    }
    if (parts.size() == 1 && !context().equals(catalog.schema())) {
      throw position.error(
          ErrorCode.UNKNOWN_TABLE, "There is no table `" + String.join(".", qualifier) + "`.");
    }
    List<String> known = new ArrayList<>(catalog.viewNames());
    definitions.forEach(defined -> known.addAll(defined.keySet()));
    String advice =
        parts.size() > 1
            ? " A table is written schema.table, and a file csv.`path` or parquet.`path`."
            : NearMatch.suggest(name, known);
    throw position.error(ErrorCode.UNKNOWN_TABLE, "There is no table `" + name + "`." + advice);
  }

  /** Opens a table of files once, so that all the query's uses of it have the same version. */
  private @Nullable Relation lasting(QueryTree.Named named, List<String> qualifier) {
    List<Object> key =
        List.of(
            String.join(".", qualifier).toLowerCase(Locale.ROOT),
            named.parts().size() > 2 ? named.parts().getFirst() : TableName.CATALOG,
            named.options());
    if (!opened.containsKey(key)) {
      List<String> parts = named.parts().size() == 1 ? qualifier : named.parts();
      named
          .position()
          .locate(() -> Optional.ofNullable(catalog.lasting(parts, named.options())))
          .ifPresent(table -> opened.put(key, table));
    }
    return opened.containsKey(key) ? opened.get(key).reused(0, ids) : null;
  }

  private @Nullable Relation defined(String name) {
    for (Map<String, Supplier<Relation>> defined : definitions) {
      Supplier<Relation> definition = defined.get(name);
      if (definition != null) {
        return definition.get();
      }
    }
    return null;
  }
}
