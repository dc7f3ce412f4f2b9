package dev.weir.planner.sql;

import dev.weir.errors.ErrorCode;
import dev.weir.planner.sql.grammar.SqlParser;
import dev.weir.planner.syntax.Modification;
import dev.weir.planner.syntax.Modification.Assignment;
import dev.weir.planner.syntax.Modification.Match;
import dev.weir.planner.syntax.Modification.When;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.Term;
import dev.weir.tables.RowAction;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the parse tree of UPDATE, DELETE or MERGE into its syntax. */
record ChangeBuilder(QueryBuilder queries) {
  Statement.Modify change(SqlParser.ChangeStatementContext statement, String text) {
    SqlParser.ChangeContext change = statement.change();
    SqlParser.TableNameContext table = change.getRuleContext(SqlParser.TableNameContext.class, 0);
    SqlParser.TableAliasContext alias = change.getRuleContext(SqlParser.TableAliasContext.class, 0);
    if (alias != null && alias.columnNames() != null) {
      throw Tokens.position(alias)
          .error(
              ErrorCode.SYNTAX_ERROR,
              "The columns of a table that is being changed cannot be renamed.");
    }
    String name = Tokens.names(table.identifier()).getLast();
    return new Statement.Modify(
        CatalogBuilder.name(table),
        alias == null
            ? name
            : Tokens.name(alias.identifier() != null ? alias.identifier() : alias.bareAlias()),
        queries.definitions(statement.namedQuery()),
        switch (change) {
          case SqlParser.UpdateContext update ->
              new Modification.Update(
                  assignments(update.assignment()), optional(update.expression()));
          case SqlParser.DeleteContext delete ->
              new Modification.Delete(optional(delete.expression()));
          default -> merge((SqlParser.MergeContext) change);
        },
        text);
  }

  private @Nullable Term optional(SqlParser.@Nullable ExpressionContext expression) {
    return expression == null ? null : queries.terms().term(expression);
  }

  private List<Assignment> assignments(List<SqlParser.AssignmentContext> all) {
    return all.stream().map(each -> assignment(each.qualifiedName(), each.expression())).toList();
  }

  private Assignment assignment(
      SqlParser.QualifiedNameContext target, SqlParser.ExpressionContext value) {
    return new Assignment(
        new Term.Name(Tokens.names(target.identifier()), Tokens.position(target)),
        StatementBuilder.orDefault(queries.terms().term(value)));
  }

  private Modification merge(SqlParser.MergeContext merge) {
    List<When> clauses = new ArrayList<>();
    for (SqlParser.MergeClauseContext written : merge.mergeClause()) {
      When clause = clause(written);
      if (clauses.stream()
          .anyMatch(earlier -> earlier.match() == clause.match() && earlier.condition() == null)) {
        throw clause
            .position()
            .error(
                ErrorCode.SYNTAX_ERROR,
                "This clause would never apply. Only the last of its kind may have no condition.");
      }
      clauses.add(clause);
    }
    QueryTree source = queries.source(merge.source(), new SelectHints(List.of()));
    String name =
        switch (source) {
          case QueryTree.Aliased aliased -> aliased.name();
          case QueryTree.Named named -> named.parts().getLast();
          default -> null;
        };
    return new Modification.Merge(source, name, queries.terms().term(merge.expression()), clauses);
  }

  private When clause(SqlParser.MergeClauseContext clause) {
    Position position = Tokens.position(clause);
    Match match =
        clause.NOT() == null
            ? Match.MATCHED
            : clause.SOURCE() == null ? Match.NOT_MATCHED : Match.NOT_MATCHED_BY_SOURCE;
    RowAction action =
        clause.DELETE() != null
            ? RowAction.DELETE
            : clause.UPDATE() != null ? RowAction.UPDATE : RowAction.INSERT;
    String problem = null;
    if (match == Match.MATCHED && clause.BY() != null) {
      problem = "Only NOT MATCHED takes BY SOURCE or BY TARGET.";
    } else if ((match == Match.NOT_MATCHED) != (action == RowAction.INSERT)) {
      problem =
          "A row that the target lacks takes INSERT, and one that it has takes UPDATE or DELETE.";
    } else if (match == Match.NOT_MATCHED_BY_SOURCE && clause.all != null) {
      problem = "A row that the source lacks cannot take SET *.";
    } else if (clause.given.size() != clause.qualifiedName().size()) {
      problem =
          "There are %d values for %d columns."
              .formatted(clause.given.size(), clause.qualifiedName().size());
    }
    if (problem != null) {
      throw position.error(ErrorCode.SYNTAX_ERROR, problem);
    }
    List<Assignment> assignments =
        action == RowAction.INSERT
            ? IntStream.range(0, clause.given.size())
                .mapToObj(at -> assignment(clause.qualifiedName(at), clause.given.get(at)))
                .toList()
            : assignments(clause.assignment());
    return new When(match, optional(clause.condition), action, assignments, position);
  }
}
