package dev.weir.planner.sql;

import static dev.weir.planner.sql.Tokens.position;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.relation.JoinType;
import dev.weir.planner.sql.grammar.SqlParser;
import dev.weir.planner.syntax.Ordering;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.QueryTree.Aliased;
import dev.weir.planner.syntax.QueryTree.Criteria;
import dev.weir.planner.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Turns the parse tree of a query into its syntax. */
final class QueryBuilder {
  private static final Set<String> BROADCAST_HINTS =
      Set.of("broadcast", "broadcastjoin", "mapjoin");

  private final TermBuilder terms = new TermBuilder();

  QueryTree query(SqlParser.QueryContext query) {
    List<Ordering> order = query.sortItem().stream().map(this::ordering).toList();
    QueryTree body =
        query.setOperator().isEmpty()
                && query.queryTerm(0) instanceof SqlParser.SelectTermContext only
            ? select(only.select(), order)
            : sorted(unions(query), order);
    if (query.limit != null || query.offset != null) {
      body = new QueryTree.Limit(body, optional(query.offset), optional(query.limit));
    }
    List<Aliased> definitions = new ArrayList<>();
    for (SqlParser.NamedQueryContext named : query.namedQuery()) {
      definitions.add(
          new Aliased(
              query(named.query()),
              Tokens.name(named.identifier()),
              Tokens.names(named.columnNames()),
              position(named)));
    }
    return definitions.isEmpty() ? body : new QueryTree.With(definitions, body);
  }

  private @Nullable Term optional(SqlParser.@Nullable ExpressionContext expression) {
    return expression == null ? null : terms.term(expression);
  }

  private Ordering ordering(SqlParser.SortItemContext item) {
    boolean ascending = item.DESC() == null;
    return new Ordering(
        terms.key(item.expression()),
        ascending,
        item.NULLS() == null ? ascending : item.FIRST() != null);
  }

  private static QueryTree sorted(QueryTree input, List<Ordering> order) {
    return order.isEmpty() ? input : new QueryTree.Sort(input, order);
  }

  /**
   * The last UNION without ALL removes the duplicates of everything before it, so lists stay flat.
   */
  private QueryTree unions(SqlParser.QueryContext query) {
    List<QueryTree> inputs = new ArrayList<>();
    for (SqlParser.QueryTermContext term : query.queryTerm()) {
      inputs.add(queryTerm(term));
    }
    int seen = 1;
    int distinct = 0;
    for (SqlParser.SetOperatorContext operator : query.setOperator()) {
      if (operator.UNION() == null) {
        throw Tokens.unsupported(operator.kind, "INTERSECT and EXCEPT");
      }
      seen++;
      distinct = operator.ALL() == null ? seen : distinct;
    }
    Position position = position(seen == 1 ? query : query.setOperator(0));
    List<QueryTree> all = new ArrayList<>(inputs.subList(distinct, seen));
    if (distinct > 0) {
      all.addFirst(
          new QueryTree.Distinct(new QueryTree.Union(inputs.subList(0, distinct), position)));
    }
    return all.size() == 1 ? all.getFirst() : new QueryTree.Union(all, position);
  }

  private QueryTree queryTerm(SqlParser.QueryTermContext term) {
    return switch (term) {
      case SqlParser.SelectTermContext select -> select(select.select(), List.of());
      case SqlParser.ValuesTermContext values ->
          aliased(values(values.values()), values.tableAlias());
      case SqlParser.TableTermContext table ->
          new QueryTree.Named(List.of(Tokens.name(table.identifier())), position(table));
      default -> query(((SqlParser.NestedTermContext) term).query());
    };
  }

  private QueryTree select(SqlParser.SelectContext select, List<Ordering> order) {
    Set<String> broadcast = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    List<SqlParser.HintContext> repartitions = new ArrayList<>();
    // As in Spark, a hint that is not known is advice that is not taken.
    for (SqlParser.HintContext hint : select.hint()) {
      String name = Tokens.lowerCaseName(hint.identifier());
      if (BROADCAST_HINTS.contains(name)) {
        hint.value().forEach(table -> broadcast.add(Tokens.name(table)));
      } else if (name.equals("repartition")) {
        repartitions.addFirst(hint);
      }
    }
    QueryTree input = null;
    for (SqlParser.RelationContext relation : select.relation()) {
      // Joins after a comma see the tables before it too.
      QueryTree first = source(relation.source(), broadcast);
      input = joins(input == null ? first : cross(input, first, relation), relation, broadcast);
    }
    input = input == null ? new QueryTree.OneRow() : input;
    QueryTree result =
        new QueryTree.Select(
            select.where == null ? input : new QueryTree.Where(input, terms.term(select.where)),
            select.selectItem().stream().map(terms::item).toList(),
            select.groups.isEmpty() ? null : select.groups.stream().map(terms::key).toList(),
            optional(select.having),
            select.DISTINCT() != null,
            repartitions.isEmpty() ? order : List.of());
    for (SqlParser.HintContext hint : repartitions) {
      List<Term> keys = terms.terms(hint.value());
      Term count =
          !keys.isEmpty() && keys.getFirst() instanceof Term.Constant ? keys.removeFirst() : null;
      result = new QueryTree.Repartition(result, count, keys);
    }
    return repartitions.isEmpty() ? result : sorted(result, order);
  }

  private static QueryTree cross(QueryTree left, QueryTree right, ParserRuleContext place) {
    return new QueryTree.Join(
        left, right, JoinType.INNER, new Criteria.Using(List.of()), position(place));
  }

  private QueryTree joins(
      QueryTree first, SqlParser.RelationContext relation, Set<String> broadcast) {
    QueryTree joined = first;
    for (SqlParser.JoinContext join : relation.join()) {
      joined =
          new QueryTree.Join(
              joined,
              source(join.source(), broadcast),
              type(join.joinType()),
              criteria(join),
              position(join));
    }
    return joined;
  }

  private Criteria criteria(SqlParser.JoinContext join) {
    if (join.NATURAL() != null) {
      if (join.ON() != null || join.USING() != null) {
        throw position(join).error(ErrorCode.SYNTAX_ERROR, "A NATURAL join takes no ON or USING.");
      }
      return new Criteria.Natural();
    }
    if (join.ON() != null) {
      return new Criteria.On(terms.term(join.expression()));
    }
    return new Criteria.Using(
        join.USING() == null ? List.of() : Tokens.names(join.columnNames().identifier()));
  }

  private static JoinType type(SqlParser.JoinTypeContext type) {
    if (type.SEMI() != null || type.ANTI() != null) {
      return type.SEMI() != null ? JoinType.LEFT_SEMI : JoinType.LEFT_ANTI;
    }
    if (type.LEFT() != null || type.RIGHT() != null) {
      return type.LEFT() != null ? JoinType.LEFT_OUTER : JoinType.RIGHT_OUTER;
    }
    return type.FULL() != null ? JoinType.FULL_OUTER : JoinType.INNER;
  }

  private QueryTree source(SqlParser.SourceContext source, Set<String> broadcast) {
    QueryTree table =
        switch (source) {
          case SqlParser.TableSourceContext named ->
              new QueryTree.Named(Tokens.names(named.identifier()), position(named));
          case SqlParser.ValuesSourceContext values -> values(values.values());
          case SqlParser.FunctionSourceContext call ->
              new QueryTree.TableFunction(
                  Tokens.lowerCaseName(call.identifier()),
                  terms.terms(call.expression()),
                  position(call));
          case SqlParser.QuerySourceContext nested ->
              new Aliased(query(nested.query()), null, null, position(nested));
          default -> {
            SqlParser.RelationContext relation =
                ((SqlParser.NestedSourceContext) source).relation();
            yield joins(source(relation.source(), broadcast), relation, broadcast);
          }
        };
    QueryTree result = aliased(table, source.getRuleContext(SqlParser.TableAliasContext.class, 0));
    boolean hinted =
        (table instanceof QueryTree.Named named && broadcast.contains(named.parts().getLast()))
            || (result instanceof Aliased alias
                && alias.name() != null
                && broadcast.contains(alias.name()));
    return hinted ? new QueryTree.Broadcast(result) : result;
  }

  private QueryTree values(SqlParser.ValuesContext values) {
    return new QueryTree.Rows(
        values.expression().stream().map(terms::row).toList(), position(values));
  }

  private static QueryTree aliased(QueryTree input, SqlParser.@Nullable TableAliasContext alias) {
    if (alias == null) {
      return input;
    }
    String name = Tokens.name(alias.identifier() != null ? alias.identifier() : alias.bareAlias());
    QueryTree bare = input instanceof Aliased inner && inner.name() == null ? inner.input() : input;
    return new Aliased(bare, name, Tokens.names(alias.columnNames()), position(alias));
  }
}
