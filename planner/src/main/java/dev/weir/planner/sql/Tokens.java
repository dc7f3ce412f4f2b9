package dev.weir.planner.sql;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.planner.sql.grammar.SqlParser.ColumnNamesContext;
import dev.weir.planner.sql.grammar.SqlParser.IdentifierContext;
import dev.weir.planner.syntax.Position;
import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** The places and names that tokens stand for. */
final class Tokens {
  private Tokens() {}

  static Position position(Token token) {
    return new Position(token.getLine(), token.getCharPositionInLine() + 1);
  }

  static Position position(ParserRuleContext context) {
    return position(context.getStart());
  }

  /** Returns an identifier without its backticks. */
  static String name(ParserRuleContext identifier) {
    String text = identifier.getStart().getText();
    return text.startsWith("`") ? text.substring(1, text.length() - 1).replace("``", "`") : text;
  }

  static String lowerCaseName(ParserRuleContext identifier) {
    return name(identifier).toLowerCase(Locale.ROOT);
  }

  static List<String> names(List<IdentifierContext> identifiers) {
    return identifiers.stream().map(Tokens::name).toList();
  }

  static @Nullable List<String> names(@Nullable ColumnNamesContext list) {
    return list == null ? null : names(list.identifier());
  }

  static WeirException unsupported(Token token, String features) {
    return position(token).error(ErrorCode.UNSUPPORTED, features + " are not supported.");
  }
}
