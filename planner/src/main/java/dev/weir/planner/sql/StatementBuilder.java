package dev.weir.planner.sql;

import dev.weir.planner.sql.grammar.SqlParser;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import org.antlr.v4.runtime.misc.Interval;

/** Turns the parse tree of a statement into its syntax. */
final class StatementBuilder {
  private StatementBuilder() {}

  static Statement statement(SqlParser.StatementContext statement) {
    QueryBuilder queries = new QueryBuilder();
    Position position = Tokens.position(statement);
    return switch (statement) {
      case SqlParser.QueryStatementContext rows -> new Statement.Rows(queries.query(rows.query()));
      case SqlParser.ExplainContext explain ->
          new Statement.Explain(queries.query(explain.query()), explain.ANALYZE() != null);
      case SqlParser.CacheTableContext cache ->
          new Statement.CacheTable(
              Tokens.name(cache.identifier()),
              cache.query() == null ? null : queries.query(cache.query()),
              Tokens.position(cache.identifier()));
      case SqlParser.UncacheTableContext uncache ->
          new Statement.UncacheTable(
              Tokens.name(uncache.identifier()),
              uncache.IF() != null,
              Tokens.position(uncache.identifier()));
      case SqlParser.CreateViewContext view ->
          new Statement.CreateView(
              Tokens.name(view.identifier()),
              new QueryTree.Aliased(
                  queries.query(view.query()), null, Tokens.names(view.columnNames()), position),
              view.REPLACE() != null,
              Tokens.position(view.identifier()));
      case SqlParser.DropViewContext drop ->
          new Statement.DropView(
              Tokens.name(drop.identifier()),
              drop.IF() != null,
              Tokens.position(drop.identifier()));
      default -> setting(statement, position);
    };
  }

  /** Keys and values are not made of SQL's words, so they are taken from the text as written. */
  private static Statement setting(SqlParser.StatementContext set, Position position) {
    Interval rest = Interval.of(set.getStart().getStopIndex() + 1, set.getStop().getStopIndex());
    String text = set.getChildCount() == 1 ? "" : set.getStart().getInputStream().getText(rest);
    int equals = text.indexOf('=');
    if (equals < 0) {
      return new Statement.Setting(text.isBlank() ? null : unquote(text), null, position);
    }
    return new Statement.Setting(
        unquote(text.substring(0, equals)), unquote(text.substring(equals + 1)), position);
  }

  private static String unquote(String written) {
    String text = written.strip();
    int last = text.length() - 1;
    boolean quoted =
        last > 0 && "'\"`".indexOf(text.charAt(0)) >= 0 && text.charAt(last) == text.charAt(0);
    return quoted ? text.substring(1, last) : text;
  }
}
