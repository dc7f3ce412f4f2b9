package dev.weir.planner.sql;

import static dev.weir.planner.sql.Tokens.position;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Literal;
import dev.weir.expressions.relation.Distribution;
import dev.weir.expressions.relation.JoinType;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.sql.grammar.SqlParser;
import dev.weir.planner.syntax.NamedArguments;
import dev.weir.planner.syntax.Ordering;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.QueryTree.Aliased;
import dev.weir.planner.syntax.QueryTree.Criteria;
import dev.weir.planner.syntax.Term;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Turns the parse tree of a query into its syntax. */
final class QueryBuilder {

  private final TermBuilder terms;
  private final ClauseBuilder clauses;
  private final Supplier<TermBuilder> rowCounts;

  /** Makes a builder for text that has a {@code ?} at each of some tokens. */
  QueryBuilder(Parameters parameters, List<Integer> markers) {
    terms = new TermBuilder(this, parameters, markers);
    clauses = new ClauseBuilder(terms);
    rowCounts = () -> new TermBuilder(this, parameters.asRowCounts(), markers);
  }

  TermBuilder terms() {
    return terms;
  }

  ClauseBuilder clauses() {
    return clauses;
  }

  private List<Ordering> order(SqlParser.ArrangementContext query) {
    return query.CLUSTER() != null
        ? partitioned(query)
        : query.sortItem().stream().map(item -> clauses.ordering(item, true)).toList();
  }

  private List<Ordering> partitioned(SqlParser.ArrangementContext query) {
    return query.distributes.stream()
        .map(key -> new Ordering(terms.term(key), true, true))
        .toList();
  }

  QueryTree query(SqlParser.QueryContext query) {
    SqlParser.ArrangementContext last = query.arrangement();
    SqlParser.SelectContext only =
        query.setOperator().isEmpty() && last.distributes.isEmpty()
            ? query.queryTerm(0).getRuleContext(SqlParser.SelectContext.class, 0)
            : null;
    QueryTree body =
        only == null
            ? arranged(setOperations(query), last)
            : limited(select(given(query.queryTerm(0)), only, last), last);
    for (SqlParser.PipeContext pipe : query.pipe()) {
      body = new PipeBuilder(this).pipe(body, pipe);
    }
    return with(query.namedQuery(), body);
  }

  /** Adds the clauses that distribute, sort and limit a query's rows. */
  QueryTree arranged(QueryTree rows, SqlParser.ArrangementContext clauses) {
    QueryTree placed =
        clauses.distributes.isEmpty()
            ? rows
            : new QueryTree.Repartition(rows, Distribution.HASH, null, partitioned(clauses));
    return limited(sorted(placed, order(clauses), clauses.ORDER() == null), clauses);
  }

  private QueryTree limited(QueryTree rows, SqlParser.ArrangementContext clauses) {
    return clauses.limit == null && clauses.offset == null
        ? rows
        : new QueryTree.Limit(rows, rowCount(clauses.offset), rowCount(clauses.limit));
  }

  /** Returns what makes the input of a SELECT that comes after its FROM, or else null. */
  private @Nullable Function<SelectHints, QueryTree> given(SqlParser.QueryTermContext term) {
    return term instanceof SqlParser.FromTermContext first
        ? hints -> from(first.from(), hints)
        : null;
  }

  QueryTree with(List<SqlParser.NamedQueryContext> queries, QueryTree body) {
    return queries.isEmpty() ? body : new QueryTree.With(definitions(queries), body);
  }

  List<Aliased> definitions(List<SqlParser.NamedQueryContext> queries) {
    List<Aliased> definitions = new ArrayList<>();
    for (SqlParser.NamedQueryContext named : queries) {
      Aliased plain =
          new Aliased(
              query(named.query()),
              Tokens.name(named.identifier()),
              Tokens.names(named.columnNames()),
              position(named));
      definitions.add(
          named.getParent().getToken(SqlParser.RECURSIVE, 0) == null
              ? plain
              : new Aliased(
                  new QueryTree.Recursive(plain, levels(named)),
                  plain.name(),
                  plain.columns(),
                  plain.position()));
    }
    return definitions;
  }

  private static @Nullable Term levels(SqlParser.NamedQueryContext named) {
    return named.NUMBER() == null
        ? null
        : new Term.Constant(
            ConstantText.number(named.NUMBER().getText(), position(named)), position(named));
  }

  private @Nullable Term rowCount(SqlParser.@Nullable ExpressionContext expression) {
    return expression == null ? null : rowCounts.get().term(expression);
  }

  private @Nullable Term optional(SqlParser.@Nullable ExpressionContext expression) {
    return expression == null ? null : terms.term(expression);
  }

  private static QueryTree sorted(QueryTree input, List<Ordering> order, boolean withinPartitions) {
    return order.isEmpty() ? input : within(new QueryTree.Sort(input, order), withinPartitions);
  }

  private static QueryTree within(QueryTree sorted, boolean withinPartitions) {
    return withinPartitions ? new QueryTree.WithinPartitions(sorted) : sorted;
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
  static QueryTree unions(List<QueryTree> inputs, List<SqlParser.SetOperatorContext> operators) {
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

  QueryTree queryTerm(SqlParser.QueryTermContext term) {
    return switch (term) {
      case SqlParser.SelectTermContext select -> select(null, select.select(), null);
      case SqlParser.FromTermContext first ->
          first.select() == null
              ? from(first.from(), new SelectHints(List.of()))
              : select(given(first), first.select(), null);
      case SqlParser.ValuesTermContext values ->
          aliased(values(values.values()), values.tableAlias());
      case SqlParser.TableTermContext table ->
          new QueryTree.Named(CatalogBuilder.name(table.tableName()).parts(), position(table));
      default -> query(((SqlParser.NestedTermContext) term).query());
    };
  }

  /**
   * Builds a SELECT.
   *
   * @param given makes its input, if that stands before it
   * @param last the clauses that follow it, whose order can see its input too
   */
  QueryTree select(
      @Nullable Function<SelectHints, QueryTree> given,
      SqlParser.SelectContext select,
      SqlParser.@Nullable ArrangementContext last) {
    if (given != null && select.from() != null) {
      throw position(select.from())
          .error(ErrorCode.SYNTAX_ERROR, "This SELECT has its rows already, and takes no FROM.");
    }
    SelectHints hints = new SelectHints(select.hint());
    return clauses.withWindows(
        Plans.joined(select.namedWindow(), last == null ? List.of() : last.namedWindow()),
        () ->
            select(
                given != null
                    ? given.apply(hints)
                    : select.from() == null ? new QueryTree.OneRow() : from(select.from(), hints),
                select,
                hints,
                last == null ? List.of() : order(last),
                last != null && last.ORDER() == null));
  }

  private QueryTree from(SqlParser.FromContext from, SelectHints hints) {
    SqlParser.RelationContext head = from.relation(0);
    QueryTree input = joins(source(head.source(), hints), head, hints);
    for (SqlParser.RelationContext relation : from.relation().subList(1, from.relation().size())) {
      // Joins after a comma see the tables before it too.
      input = joins(cross(input, source(relation.source(), hints), relation), relation, hints);
    }

    for (SqlParser.LateralViewContext view : from.lateralView()) {
      List<String> columns =
          Stream.concat(view.identifier().stream().skip(1), view.bareAlias().stream().skip(1))
              .map(Tokens::name)
              .toList();
      input =
          new QueryTree.LateralView(
              input,
              new Term.Apply(
                  Tokens.lowerCaseName(view.function),
                  NamedArguments.ofBuiltIn(
                      Tokens.lowerCaseName(view.function),
                      terms.terms(view.expression()),
                      position(view.function)),
                  position(view.function)),
              view.OUTER() != null,
              view.qualifier == null ? null : Tokens.name(view.qualifier),
              columns.isEmpty() ? null : columns);
    }
    return input;
  }

  private QueryTree select(
      QueryTree input,
      SqlParser.SelectContext select,
      SelectHints hints,
      List<Ordering> order,
      boolean withinPartitions) {
    QueryTree result =
        new QueryTree.Select(
            select.where == null ? input : new QueryTree.Where(input, terms.term(select.where)),
            select.selectItem().stream().map(terms::item).toList(),
            select.groupBy() == null ? null : clauses.groupBy(select.groupBy()),
            optional(select.having),
            optional(select.qualify),
            select.DISTINCT() != null,
            hints.movesRows() ? List.of() : order);
    return hints.movesRows()
        ? sorted(hints.onResult(result, terms), order, withinPartitions)
        : hints.onResult(within(result, withinPartitions && !order.isEmpty()), terms);
  }

  private static QueryTree cross(QueryTree left, QueryTree right, ParserRuleContext place) {
    return new QueryTree.Join(
        left, right, JoinType.INNER, new Criteria.Using(List.of()), position(place));
  }

  private QueryTree joins(QueryTree first, SqlParser.RelationContext relation, SelectHints hints) {
    QueryTree joined = first;
    for (SqlParser.ExtensionContext extension : relation.extension()) {
      joined = extended(joined, extension, hints);
    }
    return joined;
  }

  /** Adds a join, a PIVOT or an UNPIVOT. */
  QueryTree extended(QueryTree input, SqlParser.ExtensionContext extension, SelectHints hints) {
    SqlParser.JoinContext join = extension.join();
    if (join != null) {
      return new QueryTree.Join(
          input,
          source(join.source(), hints),
          type(join.joinType()),
          criteria(join),
          position(join));
    }
    return extension.pivot() != null
        ? aliased(
            new PivotBuilder(terms).pivot(input, extension.pivot()), extension.pivot().tableAlias())
        : aliased(
            PivotBuilder.unpivot(input, extension.unpivot()), extension.unpivot().tableAlias());
  }

  private Criteria criteria(SqlParser.JoinContext join) {
    if (join.ASOF() != null) {
      return new Criteria.AsOf(
          pairing(join), join.value() == null ? null : terms.term(join.value()));
    }
    if (join.TOLERANCE() != null) {
      throw position(join).error(ErrorCode.SYNTAX_ERROR, "Only an ASOF join takes a TOLERANCE.");
    }
    return pairing(join);
  }

  private Criteria pairing(SqlParser.JoinContext join) {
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

  QueryTree source(SqlParser.SourceContext source, SelectHints hints) {
    QueryTree table =
        switch (source) {
          case SqlParser.TableSourceContext named ->
              new QueryTree.Named(
                  Tokens.names(named.identifier()), asOf(named.asOf()), position(named));
          case SqlParser.ValuesSourceContext values -> values(values.values());
          case SqlParser.FunctionSourceContext call ->
              new QueryTree.TableFunction(
                  FunctionBuilder.called(call.schemaPrefix(), call.identifier()),
                  NamedArguments.ofBuiltIn(
                      Tokens.lowerCaseName(call.identifier()),
                      terms.terms(call.expression()),
                      position(call)),
                  position(call));
          case SqlParser.QuerySourceContext nested ->
              new Aliased(query(nested.query()), null, null, position(nested));
          default -> {
            SqlParser.RelationContext relation =
                ((SqlParser.NestedSourceContext) source).relation();
            yield joins(source(relation.source(), hints), relation, hints);
          }
        };
    SqlParser.SampleContext sample = source.getRuleContext(SqlParser.SampleContext.class, 0);
    QueryTree result =
        aliased(
            sample == null ? table : sampled(table, sample),
            source.getRuleContext(SqlParser.TableAliasContext.class, 0));
    List<String> names = new ArrayList<>();
    if (table instanceof QueryTree.Named named) {
      names.add(named.parts().getLast());
    }
    if (result instanceof Aliased alias && alias.name() != null) {
      names.add(alias.name());
    }
    result = hints.onTable(result, names);
    return source.getToken(SqlParser.LATERAL, 0) == null ? result : new QueryTree.Lateral(result);
  }

  /** Returns the reader's option that means the same. */
  private static Map<String, String> asOf(SqlParser.@Nullable AsOfContext clause) {
    if (clause == null) {
      return Map.of();
    }
    String kind = Tokens.lowerCaseName(clause.identifier());
    if (!kind.equals("version") && !kind.equals("timestamp")) {
      throw Tokens.position(clause)
          .error(ErrorCode.SYNTAX_ERROR, "Write VERSION AS OF or TIMESTAMP AS OF.");
    }
    return Map.of(
        kind + "AsOf",
        clause.STRING() == null
            ? clause.NUMBER().getText()
            : ConstantText.string(clause.STRING().getText()));
  }

  QueryTree sampled(QueryTree input, SqlParser.SampleContext sample) {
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

  /** Returns the rows of one of the INSERTs that follow a FROM. */
  QueryTree branch(SqlParser.FromContext from, SqlParser.InsertBranchContext branch) {
    SqlParser.ArrangementContext last = branch.arrangement();
    Function<SelectHints, QueryTree> input = hints -> from(from, hints);
    return last.distributes.isEmpty()
        ? limited(select(input, branch.select(), last), last)
        : arranged(select(input, branch.select(), null), last);
  }
}
