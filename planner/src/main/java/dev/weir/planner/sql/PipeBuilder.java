package dev.weir.planner.sql;

import dev.weir.errors.ErrorCode;
import dev.weir.planner.sql.grammar.SqlParser;
import dev.weir.planner.syntax.QueryTree;
import java.util.List;

/** Turns the parse tree of what follows a {@code |>} into its syntax. */
record PipeBuilder(QueryBuilder queries) {
  QueryTree pipe(QueryTree input, SqlParser.PipeContext pipe) {
    if (pipe.pipeOperator() == null && pipe.arrangement(0).getChildCount() == 0) {
      throw Tokens.position(pipe).error(ErrorCode.SYNTAX_ERROR, "An operator must follow `|>`.");
    }
    QueryTree rows = pipe.pipeOperator() == null ? input : apply(input, pipe.pipeOperator());
    return queries.arranged(queries.arranged(rows, pipe.arrangement(0)), pipe.arrangement(1));
  }

  private QueryTree apply(QueryTree input, SqlParser.PipeOperatorContext operator) {
    TermBuilder terms = queries.terms();
    return switch (operator) {
      case SqlParser.PipeSelectContext select -> queries.select(_ -> input, select.select(), null);
      case SqlParser.PipeExtendContext extend ->
          new QueryTree.Extend(input, extend.selectItem().stream().map(terms::item).toList());
      case SqlParser.PipeSetContext set -> assigned(input, set.assignment());
      case SqlParser.PipeDropContext drop ->
          new QueryTree.Remove(
              input, drop.qualifiedName().stream().map(PivotBuilder::column).toList());
      case SqlParser.PipeAliasContext alias ->
          new QueryTree.Aliased(
              input, Tokens.name(alias.identifier()), null, Tokens.position(alias));
      case SqlParser.PipeWhereContext where ->
          new QueryTree.Where(input, terms.term(where.expression()));
      case SqlParser.PipeAggregateContext aggregate -> aggregated(input, aggregate);
      case SqlParser.PipeSampleContext sample -> queries.sampled(input, sample.sample());
      case SqlParser.PipeExtensionContext more ->
          queries.extended(input, more.extension(), new SelectHints(List.of()));
      default -> combined(input, (SqlParser.PipeSetOperationContext) operator);
    };
  }

  /** Each assignment sees those before it. */
  private QueryTree assigned(QueryTree input, List<SqlParser.AssignmentContext> assignments) {
    QueryTree rows = input;
    for (SqlParser.AssignmentContext assignment : assignments) {
      rows =
          new QueryTree.Assign(
              rows,
              PivotBuilder.column(assignment.qualifiedName()),
              queries.terms().term(assignment.expression()));
    }
    return rows;
  }

  private QueryTree aggregated(QueryTree input, SqlParser.PipeAggregateContext aggregate) {
    if (aggregate.results.isEmpty() && aggregate.keys.isEmpty()) {
      throw Tokens.position(aggregate)
          .error(ErrorCode.SYNTAX_ERROR, "AGGREGATE needs an aggregate or a GROUP BY.");
    }
    TermBuilder terms = queries.terms();
    return new QueryTree.Summarize(
        input,
        aggregate.keys.stream()
            .map(key -> key.getChildCount() == 1 ? terms.key(key.expression()) : terms.item(key))
            .toList(),
        aggregate.results.stream().map(terms::item).toList());
  }

  private QueryTree combined(QueryTree input, SqlParser.PipeSetOperationContext operation) {
    SqlParser.SetOperatorContext operator = operation.setOperator();
    QueryTree other = queries.queryTerm(operation.queryTerm());
    return operator.UNION() != null
        ? QueryBuilder.unions(List.of(input, other), List.of(operator))
        : new QueryTree.Compare(
            input,
            other,
            operator.INTERSECT() != null,
            operator.ALL() != null,
            Tokens.position(operator));
  }
}
