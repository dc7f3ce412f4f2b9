package dev.weir.planner.sql;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.planner.sql.grammar.SqlLexer;
import dev.weir.planner.sql.grammar.SqlParser;
import dev.weir.planner.syntax.Limits;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.TableName;
import dev.weir.planner.syntax.Term;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.Interval;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** The parser's entry points. Text that does not parse is an error with its line and column. */
public final class Sql {

  private Sql() {}

  /** Parses statements separated by semicolons. */
  public static List<Statement> script(String text) {
    return script(text, Parameters.NONE);
  }

  /** Parses statements whose parameters have values. */
  public static List<Statement> script(String text, Parameters parameters) {
    return parse(
        text,
        parameters,
        SqlParser::script,
        (script, queries) ->
            script.statement().stream()
                .flatMap(statement -> StatementBuilder.statements(statement, queries))
                .toList());
  }

  /** Refuses text that does not parse, whatever its parameters are to be. */
  public static void check(String text) {
    var _ = parse(text, Parameters.NONE, SqlParser::script, (script, _) -> script);
  }

  /** Returns the number of {@code ?} parameters in some text. */
  public static int parameterCount(String text) {
    GuardedLexer lexer = new GuardedLexer(text);
    new CommonTokenStream(lexer).fill();
    return lexer.markers().size();
  }

  /**
   * Returns a query with {@code ?} for each constant, and without its comments. It may have been
   * cut short, and then ends where a quote or a comment is left open.
   */
  public static String withoutValues(String text) {
    StringBuilder bare = new StringBuilder();
    GuardedLexer lexer = new GuardedLexer(text);
    int end = -1;
    try {
      for (Token token = lexer.nextToken();
          token.getType() != Token.EOF && token.getType() != SqlLexer.OTHER;
          token = lexer.nextToken()) {
        String gap =
            token.getStartIndex() > end + 1
                ? lexer.getInputStream().getText(Interval.of(end + 1, token.getStartIndex() - 1))
                : "";
        boolean constant =
            token.getType() == SqlLexer.NUMBER
                || token.getType() == SqlLexer.STRING
                || token.getType() == SqlLexer.BINARY_STRING;
        bare.append(gap.isEmpty() || gap.isBlank() ? gap : gap.contains("\n") ? "\n" : " ")
            .append(constant ? "?" : token.getText());
        end = token.getStopIndex();
      }
    } catch (WeirException _) {
      // What came before the open comment is all that can be shown.
    }
    return bare.toString();
  }

  /** Parses an expression, which may have an alias. */
  public static Term expression(String text) {
    return parse(
        text,
        Parameters.NONE,
        SqlParser::singleExpression,
        (single, queries) -> queries.terms().item(single.selectItem()));
  }

  /** Parses a name such as {@code sales.orders}. */
  public static TableName tableName(String text) {
    return new TableName(
        parse(
            text,
            Parameters.NONE,
            SqlParser::singleTableName,
            (single, _) -> CatalogBuilder.name(single.tableName()).parts()),
        Position.NONE);
  }

  /** Returns whether a name needs no backticks. */
  public static boolean isPlainName(String name) {
    try {
      return name.matches("[a-zA-Z_]\\w*") && tableName(name).last().equals(name);
    } catch (WeirException _) {
      return false;
    }
  }

  /**
   * Parses a type, with the length of a CHAR or VARCHAR, as that of a column with no name of its
   * own.
   */
  public static Statement.Column column(String type) {
    return parse(
        "c " + type,
        Parameters.NONE,
        SqlParser::tableSchema,
        (schema, _) -> TypeNames.column(schema.columnDefinition(0)));
  }

  public static DataType type(String text) {
    return parse(
        text,
        Parameters.NONE,
        SqlParser::singleType,
        (single, _) -> TypeNames.type(single.dataType()));
  }

  /** Parses columns such as {@code id INT NOT NULL, name STRING}. */
  public static StructType schema(String text) {
    return parse(
        text,
        Parameters.NONE,
        SqlParser::tableSchema,
        (schema, _) -> TypeNames.schema(schema.columnDefinition()));
  }

  private static <C extends ParserRuleContext, T> T parse(
      String text,
      Parameters parameters,
      Function<SqlParser, C> rule,
      BiFunction<C, QueryBuilder, T> builder) {
    GuardedLexer lexer = new GuardedLexer(text);
    CommonTokenStream tokens = new CommonTokenStream(lexer);
    tokens.fill();
    if (parameters.positionalCount() > lexer.markers().size()) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "There are %d values for %d parameters."
              .formatted(parameters.positionalCount(), lexer.markers().size()));
    }
    return Limits.withinStack(
        () -> builder.apply(parse(tokens, rule), new QueryBuilder(parameters, lexer.markers())));
  }

  private static <C> C parse(CommonTokenStream tokens, Function<SqlParser, C> rule) {
    SqlParser parser = new SqlParser(tokens);
    parser.setInterpreter(new BoundedPredictor(parser));
    parser.removeErrorListeners();
    parser.setErrorHandler(new BailErrorStrategy());
    try {
      // The quick mode accepts nearly all valid text; only the full one may call text wrong.
      parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
      return rule.apply(parser);
    } catch (ParseCancellationException _) {
      parser.reset();
      parser.getInterpreter().setPredictionMode(PredictionMode.LL);
    }
    try {
      return rule.apply(parser);
    } catch (ParseCancellationException e) {
      throw Refusals.of(
          tokens,
          e.getCause() instanceof RecognitionException cause
              ? cause.getOffendingToken()
              : parser.getCurrentToken());
    }
  }
}
