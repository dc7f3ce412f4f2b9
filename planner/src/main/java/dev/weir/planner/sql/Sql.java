package dev.weir.planner.sql;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.SqlText;
import dev.weir.planner.sql.grammar.SqlParser;
import dev.weir.planner.syntax.Limits;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.Term;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** The parser's entry points. Text that does not parse is an error with its line and column. */
public final class Sql {
  private static final Map<String, String> NOT_YET =
      Map.of(
          "OVER",
          "Window functions",
          "WINDOW",
          "Window functions",
          "FILTER",
          "FILTER clauses",
          "LATERAL",
          "LATERAL subqueries",
          "GROUPING",
          "Grouping sets",
          "INTERVAL",
          "Intervals",
          "INSERT",
          "INSERT statements",
          "DESCRIBE",
          "DESCRIBE statements",
          "SHOW",
          "SHOW statements");

  private Sql() {}

  /** Parses statements separated by semicolons. */
  public static List<Statement> script(String text) {
    return parse(
        text,
        SqlParser::script,
        script -> script.statement().stream().map(StatementBuilder::statement).toList());
  }

  /** Parses an expression, which may have an alias. */
  public static Term expression(String text) {
    return parse(
        text, SqlParser::singleExpression, single -> new TermBuilder().item(single.selectItem()));
  }

  public static DataType type(String text) {
    return parse(text, SqlParser::singleType, single -> TypeNames.type(single.dataType()));
  }

  /** Parses columns such as {@code id INT NOT NULL, name STRING}. */
  public static StructType schema(String text) {
    return parse(text, SqlParser::tableSchema, TypeNames::schema);
  }

  private static <C extends ParserRuleContext, T> T parse(
      String text, Function<SqlParser, C> rule, Function<C, T> builder) {
    if (text.length() > Limits.SQL_CHARACTERS) {
      throw new WeirException(ErrorCode.LIMIT_EXCEEDED, "The SQL text is longer than 16 MiB.");
    }
    CommonTokenStream tokens = new CommonTokenStream(new GuardedLexer(text));
    return Limits.withinStack(() -> builder.apply(parse(tokens, rule)));
  }

  private static <C> C parse(CommonTokenStream tokens, Function<SqlParser, C> rule) {
    SqlParser parser = new SqlParser(tokens);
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
      throw refusal(
          tokens,
          e.getCause() instanceof RecognitionException cause
              ? cause.getOffendingToken()
              : parser.getCurrentToken());
    }
  }

  private static WeirException refusal(CommonTokenStream tokens, Token found) {
    // These words are not reserved, so the parser may have taken one for a name and gone on.
    for (int back = 0; back <= Math.min(1, found.getTokenIndex()); back++) {
      Token word = tokens.get(found.getTokenIndex() - back);
      String feature = NOT_YET.get(word.getText().toUpperCase(Locale.ROOT));
      if (feature != null) {
        return Tokens.unsupported(word, feature);
      }
    }
    String problem =
        switch (found.getText()) {
          case "<EOF>" -> "The text ends too soon.";
          case "'", "\"", "`" -> "This quote is never closed.";
          default ->
              "Did not expect `"
                  + SqlText.shorten(found.getText())
                  + "`"
                  + after(tokens, found)
                  + ".";
        };
    return Tokens.position(found).error(ErrorCode.SYNTAX_ERROR, problem);
  }

  private static String after(CommonTokenStream tokens, Token found) {
    int index = found.getTokenIndex();
    return index == 0 ? "" : " after `" + SqlText.shorten(tokens.get(index - 1).getText()) + "`";
  }
}
