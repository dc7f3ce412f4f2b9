package dev.weir.planner.sql;

import dev.weir.planner.sql.grammar.SqlParser;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Term;
import java.util.List;

/** Turns the parse trees of PIVOT and UNPIVOT into their syntax. */
record PivotBuilder(TermBuilder terms) {
  QueryTree pivot(QueryTree input, SqlParser.PivotContext pivot) {
    return new QueryTree.Pivot(
        input,
        pivot.results.stream().map(terms::item).toList(),
        columns(pivot.columnList()),
        pivot.choices.stream().map(terms::item).toList());
  }

  static QueryTree unpivot(QueryTree input, SqlParser.UnpivotContext unpivot) {
    return new QueryTree.Unpivot(
        input,
        Tokens.name(unpivot.name),
        unpivot.columnNames() == null
            ? List.of(Tokens.name(unpivot.identifier(0)))
            : Tokens.names(unpivot.columnNames().identifier()),
        unpivot.unpivoted().stream()
            .map(set ->
                new QueryTree.ColumnSet(
                    columns(set.columnList()),
                    set.identifier() == null ? null : Tokens.name(set.identifier())))
            .toList(),
        unpivot.INCLUDE() != null,
        Tokens.position(unpivot));
  }

  private static List<Term.Name> columns(SqlParser.ColumnListContext list) {
    return list.qualifiedName().stream().map(PivotBuilder::column).toList();
  }

  static Term.Name column(SqlParser.QualifiedNameContext name) {
    return new Term.Name(Tokens.names(name.identifier()), Tokens.position(name));
  }
}
