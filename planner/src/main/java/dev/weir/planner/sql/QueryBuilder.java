package dev.weir.planner.sql;

import static dev.weir.planner.sql.Tokens.position;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Literal;
import dev.weir.expressions.relation.JoinType;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.sql.grammar.SqlParser;
import dev.weir.planner.syntax.Ordering;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.QueryTree.Aliased;
import dev.weir.planner.syntax.QueryTree.Criteria;
import dev.weir.planner.syntax.Term;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Turns the parse tree of a query into its syntax. */
final class QueryBuilder {
  private static final Set<String> BROADCAST_HINTS =
      Set.of("broadcast", "broadcastjoin", "mapjoin");

  private final TermBuilder terms;
  private final ClauseBuilder clauses;

  /** Makes a builder for text that has a {@code ?} at each of some tokens. */
  QueryBuilder(Parameters parameters, List<Integer> markers) {
    terms = new TermBuilder(this, parameters, markers);
    clauses = new ClauseBuilder(terms);
  }

  TermBuilder terms() {
    return terms;
  }

  ClauseBuilder clauses() {
    return clauses;
  }

  private List<Ordering> order(SqlParser.QueryContext query) {
    return query.CLUSTER() != null
        ? query.deals.stream().map(key -> new Ordering(terms.term(key), true, true)).toList()
        : query.sortItem().stream().map(item -> clauses.ordering(item, true)).toList();
  }

  QueryTree query(SqlParser.QueryContext query) {
    QueryTree body;
    if (query.setOperator().isEmpty()
        && query.deals.isEmpty()
        && query.queryTerm(0) instanceof SqlParser.SelectTermContext only) {
      body =
          clauses.withWindows(
              Plans.joined(only.select().namedWindow(), query.namedWindow()),
              () -> select(only.select(), order(query)));
    } else {
      body = setOperations(query);
      body =
          sorted(
              query.deals.isEmpty()
                  ? body
                  : new QueryTree.Repartition(body, null, terms.terms(query.deals)),
              order(query));
    }
    if (query.limit != null || query.offset != null) {
      body = new QueryTree.Limit(body, optional(query.offset), optional(query.limit));
    }
    return with(query.namedQuery(), body);
  }

  QueryTree with(List<SqlParser.NamedQueryContext> queries, QueryTree body) {
    List<Aliased> definitions = new ArrayList<>();
    for (SqlParser.NamedQueryContext named : queries) {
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

  private static QueryTree sorted(QueryTree input, List<Ordering> order) {
    return order.isEmpty() ? input : new QueryTree.Sort(input, order);
  }

  /** INTERSECT binds more tightly than UNION and EXCEPT, which go from left to right. */
  private QueryTree setOperations(SqlParser.QueryContext query) {
    List<QueryTree> inputs = new ArrayList<>();
    List<SqlParser.SetOperatorContext> loose = new ArrayList<>();
    Iterator<SqlParser.SetOperatorContext> operators = query.setOperator().iterator();
    for (SqlParser.QueryTermContext term : query.queryTerm()) {
      SqlParser.SetOperatorContext before = inputs.isEmpty() ? null : operators.next();
      if (before != null && before.INTERSECT() != null) {
        inputs.add(
            new QueryTree.Compare(
                inputs.removeLast(),
                queryTerm(term),
                true,
                before.ALL() != null,
                position(before)));
      } else {
        inputs.add(queryTerm(term));
        Optional.ofNullable(before).ifPresent(loose::add);
      }
    }
    int start = 0;
    for (int at = 0; at < loose.size(); at++) {
      SqlParser.SetOperatorContext operator = loose.get(at);
      if (operator.UNION() == null) {
        QueryTree left = unions(inputs.subList(start, at + 1), loose.subList(start, at));
        start = at + 1;
        inputs.set(
            start,
            new QueryTree.Compare(
                left, inputs.get(start), false, operator.ALL() != null, position(operator)));
      }
    }
    return unions(inputs.subList(start, inputs.size()), loose.subList(start, loose.size()));
  }

  /**
   * The last UNION without ALL removes the duplicates of everything before it, so lists stay flat.
   */
  private static QueryTree unions(
      List<QueryTree> inputs, List<SqlParser.SetOperatorContext> operators) {
    if (operators.isEmpty()) {
      return inputs.getFirst();
    }
    int distinct = 0;
    for (int at = 0; at < operators.size(); at++) {
      distinct = operators.get(at).ALL() == null ? at + 2 : distinct;
    }
    Position position = position(operators.getFirst());
    List<QueryTree> all = new ArrayList<>(inputs.subList(distinct, inputs.size()));
    if (distinct > 0) {
      all.addFirst(
          new QueryTree.Distinct(
              new QueryTree.Union(List.copyOf(inputs.subList(0, distinct)), position)));
    }
    return all.size() == 1 ? all.getFirst() : new QueryTree.Union(all, position);
  }

  private QueryTree queryTerm(SqlParser.QueryTermContext term) {
    return switch (term) {
      case SqlParser.SelectTermContext select ->
          clauses.withWindows(
              select.select().namedWindow(), () -> select(select.select(), List.of()));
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
            select.groupBy() == null ? null : clauses.groupBy(select.groupBy()),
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
    SqlParser.SampleContext sample = source.getRuleContext(SqlParser.SampleContext.class, 0);
    QueryTree result =
        aliased(
            sample == null ? table : sampled(table, sample),
            source.getRuleContext(SqlParser.TableAliasContext.class, 0));
    boolean hinted =
        (table instanceof QueryTree.Named named && broadcast.contains(named.parts().getLast()))
            || (result instanceof Aliased alias
                && alias.name() != null
                && broadcast.contains(alias.name()));
    result = hinted ? new QueryTree.Broadcast(result) : result;
    return source.getToken(SqlParser.LATERAL, 0) == null ? result : new QueryTree.Lateral(result);
  }

  private QueryTree sampled(QueryTree input, SqlParser.SampleContext sample) {
    List<Term> numbers = terms.terms(sample.value());
    if (sample.ROWS() != null) {
      return new QueryTree.Limit(input, null, numbers.getFirst());
    }
    Position position = position(sample);
    Term draw = new Term.Apply("rand", numbers.subList(1, numbers.size()), position);
    Term percent =
        new Term.Apply("*", List.of(draw, new Term.Constant(Literal.of(100), position)), position);
    return new QueryTree.Where(
        input, new Term.Apply("<", List.of(percent, numbers.getFirst()), position));
  }

  private QueryTree values(SqlParser.ValuesContext values) {
    return new QueryTree.Rows(values.row().stream().map(terms::row).toList(), position(values));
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
