package dev.weir.planner.sql;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.time.Zone;
import dev.weir.planner.sql.grammar.SqlParser;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.SqlFunction;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns the parse tree of a statement about functions into its syntax. */
record FunctionBuilder(QueryBuilder queries) {
  /** Returns a function's name in lower case. Every function is in the schema {@code default}. */
  static String name(
      SqlParser.@Nullable SchemaPrefixContext prefix, SqlParser.IdentifierContext name) {
    if (prefix != null
        && !String.join(".", Tokens.names(prefix.identifier()))
            .matches("(?i)(spark_catalog\\.)?default")) {
      throw Tokens.unsupported(prefix.getStart(), "Functions in schemas other than `default`");
    }
    return Tokens.lowerCaseName(name);
  }

  /** Returns the name of a call. One with a schema means no temporary function. */
  static String called(
      SqlParser.@Nullable SchemaPrefixContext prefix, SqlParser.IdentifierContext name) {
    return (prefix == null ? "" : SqlFunction.LASTING) + name(prefix, name);
  }

  private static String name(SqlParser.FunctionNameContext name) {
    return name(name.schemaPrefix(), name.identifier());
  }

  Statement statement(SqlParser.FunctionStatementContext statement) {
    Position position = Tokens.position(statement);
    return switch (statement) {
      case SqlParser.CreateFunctionContext create ->
          new Statement.CreateFunction(
              function(create),
              create.REPLACE() != null
                  ? Statement.IfTaken.REPLACE
                  : create.IF() != null ? Statement.IfTaken.SKIP : Statement.IfTaken.FAIL,
              Tokens.position(create.functionName()));
      case SqlParser.DropFunctionContext drop ->
          new Statement.DropFunction(
              name(drop.functionName()),
              drop.TEMP() != null || drop.TEMPORARY() != null,
              drop.IF() != null,
              Tokens.position(drop.functionName()));
      case SqlParser.DescribeFunctionContext describe ->
          new Statement.DescribeFunction(
              describe.symbol == null
                  ? name(describe.functionName())
                  : (describe.symbol.getType() == SqlParser.STRING
                          ? ConstantText.string(describe.symbol.getText())
                          : describe.symbol.getText())
                      .toLowerCase(Locale.ROOT),
              position);
      default -> show((SqlParser.ShowFunctionsContext) statement);
    };
  }

  private static Statement show(SqlParser.ShowFunctionsContext show) {
    String kind = show.kind == null ? "all" : Tokens.lowerCaseName(show.kind);
    if (!Set.of("all", "user", "system").contains(kind)) {
      throw Tokens.position(show.kind)
          .error(
              ErrorCode.SYNTAX_ERROR,
              "Write SHOW FUNCTIONS, SHOW USER FUNCTIONS or SHOW SYSTEM FUNCTIONS.");
    }
    String pattern =
        show.STRING() != null
            ? ConstantText.string(show.STRING().getText())
            : show.functionName() != null ? name(show.functionName()) : "*";
    return new Statement.ShowFunctions(!kind.equals("system"), !kind.equals("user"), pattern);
  }

  private SqlFunction function(SqlParser.CreateFunctionContext create) {
    List<SqlFunction.Parameter> parameters = new ArrayList<>();
    for (SqlParser.FunctionParameterContext written : create.functionParameter()) {
      String name = Tokens.name(written.identifier());
      if (parameters.stream().anyMatch(earlier -> earlier.name().equalsIgnoreCase(name))) {
        throw Tokens.position(written)
            .error(
                ErrorCode.INVALID_QUERY, "The function has two parameters named `" + name + "`.");
      }
      parameters.add(
          new SqlFunction.Parameter(
              name,
              TypeNames.type(written.dataType()),
              written.expression() == null ? null : queries.terms().term(written.expression())));
    }
    return new SqlFunction(
        name(create.functionName()),
        create.TEMP() != null || create.TEMPORARY() != null,
        parameters,
        body(create),
        create.STRING().isEmpty() ? "" : ConstantText.string(create.STRING().getLast().getText()),
        StatementBuilder.wholeText(create),
        Zone.UTC,
        null);
  }

  private SqlFunction.Body body(SqlParser.CreateFunctionContext create) {
    if (create.TABLE() == null) {
      Term value =
          create.query() == null
              ? queries.terms().term(create.expression())
              : new Term.Subquery(
                  Term.Subquery.Kind.SCALAR,
                  List.of(),
                  queries.query(create.query()),
                  StatementBuilder.wholeText(create.query()),
                  Tokens.position(create.query()));
      return new SqlFunction.Value(
          value, create.dataType() == null ? null : TypeNames.type(create.dataType()));
    }
    if (create.query() == null) {
      throw Tokens.position(create.expression())
          .error(ErrorCode.INVALID_QUERY, "A function that returns a table must RETURN a query.");
    }
    return new SqlFunction.Rows(
        queries.query(create.query()),
        create.columnDefinition().isEmpty() ? null : TypeNames.schema(create.columnDefinition()));
  }
}
