package dev.weir.planner.analysis;

import dev.weir.core.NearMatch;
import dev.weir.errors.ErrorCode;
import dev.weir.expressions.eval.Constants;
import dev.weir.expressions.table.Table;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Analyses one query, from its leaves up. */
public final class Analyzer {
  private final Catalog catalog;
  private final Constants constants;
  private final ColumnIds ids = new ColumnIds(0);
  private final Sources sources;
  private final Reshaping reshaping;
  private final Combining combining;

  /** The WITH queries in reach, innermost first. */
  private final Deque<Map<String, Relation>> definitions;

  public Analyzer(Catalog catalog, Constants constants) {
    this(catalog, constants, new ArrayDeque<>());
  }

  private Analyzer(Catalog catalog, Constants constants, Deque<Map<String, Relation>> definitions) {
    this.catalog = catalog;
    this.constants = constants;
    this.definitions = definitions;
    sources = new Sources(ids, constants);
    reshaping = new Reshaping(ids, constants);
    combining = new Combining(ids, constants);
  }

  public Relation analyze(QueryTree query) {
    return switch (query) {
      case QueryTree.Analyzed done -> ((Relation) done.relation()).renumbered(ids);
      case QueryTree.Named named -> named(named);
      case QueryTree.Stored stored -> sources.stored(stored.table());
      case QueryTree.OneRow _ -> sources.oneRow();
      case QueryTree.Rows rows -> sources.values(rows);
      case QueryTree.TableFunction call -> sources.function(call);
      case QueryTree.With with -> with(with);
      case QueryTree.Select select ->
          new SelectAnalyzer(select, analyze(select.input()), ids, constants).analyze();
      case QueryTree.Join join -> joins(join);
      case QueryTree.Union union -> union(union);
      case QueryTree.Aliased alias ->
          reshaping.alias(analyze(alias.input()), alias.name(), alias.columns(), alias.position());
      case QueryTree.Where where -> reshaping.where(analyze(where.input()), where.condition());
      case QueryTree.Distinct distinct -> reshaping.distinct(analyze(distinct.input()));
      case QueryTree.Sort sort -> reshaping.sort(analyze(sort.input()), sort.order());
      case QueryTree.Limit limit ->
          reshaping.limit(analyze(limit.input()), limit.offset(), limit.limit());
      case QueryTree.Repartition deal ->
          reshaping.repartition(analyze(deal.input()), deal.partitions(), deal.keys());
      case QueryTree.WithColumn add ->
          reshaping.withColumn(analyze(add.input()), add.name(), add.value());
      case QueryTree.Rename rename ->
          reshaping.rename(analyze(rename.input()), rename.from(), rename.to());
      case QueryTree.Drop drop -> reshaping.drop(analyze(drop.input()), drop.columns());
      case QueryTree.Broadcast hint -> {
        Relation input = analyze(hint.input());
        yield reshaping.step(input, new LogicalPlan.Broadcast(input.plan()));
      }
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
      joined = combining.join(joined, analyze(join.right()), join);
    }
    return joined;
  }

  private Relation union(QueryTree.Union union) {
    List<Relation> inputs = new ArrayList<>();
    for (QueryTree input : union.inputs()) {
      inputs.add(analyze(input));
    }
    return combining.union(inputs, union.position());
  }

  private Relation with(QueryTree.With with) {
    Map<String, Relation> defined = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    definitions.push(defined);
    for (QueryTree.Aliased definition : with.definitions()) {
      Relation relation = new Analyzer(catalog, constants, definitions).analyze(definition);
      if (defined.put(Objects.requireNonNull(definition.name()), relation) != null) {
        throw definition
            .position()
            .error(ErrorCode.INVALID_QUERY, "WITH defines `" + definition.name() + "` twice.");
      }
    }
    Relation body = analyze(with.body());
    definitions.pop();
    return body;
  }

  private Relation named(QueryTree.Named named) {
    List<String> parts = named.parts();
    Position position = named.position();
    String name = String.join(".", parts);
    Relation relation = parts.size() == 1 ? find(name, position) : null;
    if (relation != null) {
      return reshaping.alias(relation.renumbered(ids), name, null, position);
    }
    if (parts.size() == 2) {
      Optional<Table> file =
          position.locate(() ->
              Optional.ofNullable(
                  catalog.file(parts.getFirst().toLowerCase(Locale.ROOT), parts.getLast())));
      if (file.isPresent()) {
        return sources.stored(file.get());
      }
    }
    List<String> known = new ArrayList<>(catalog.viewNames());
    definitions.forEach(defined -> known.addAll(defined.keySet()));
    String advice =
        parts.size() > 1
            ? " A file is written csv.`path` or parquet.`path`."
            : NearMatch.suggest(name, known);
    throw position.error(ErrorCode.UNKNOWN_TABLE, "There is no table `" + name + "`." + advice);
  }

  private @Nullable Relation find(String name, Position position) {
    for (Map<String, Relation> defined : definitions) {
      if (defined.containsKey(name)) {
        return defined.get(name);
      }
    }
    return position.locate(() -> Optional.ofNullable(catalog.view(name))).orElse(null);
  }
}
