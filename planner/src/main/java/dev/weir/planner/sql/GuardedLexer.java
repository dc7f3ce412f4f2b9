package dev.weir.planner.sql;

import dev.weir.errors.ErrorCode;
import dev.weir.planner.sql.grammar.SqlLexer;
import dev.weir.planner.syntax.Limits;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;

/** Skips nested comments, and refuses deep brackets before the parser recurses into them. */
final class GuardedLexer extends SqlLexer {
  private int depth;

  GuardedLexer(String text) {
    super(CharStreams.fromString(text));
    removeErrorListeners();
  }

  @Override
  public Token nextToken() {
    Token token = super.nextToken();
    while (token.getType() == COMMENT_START) {
      skipComment(token);
      token = super.nextToken();
    }
    if (token.getType() == OPEN) {
      Limits.checkNesting(++depth, Tokens.position(token));
    } else if (token.getType() == CLOSE) {
      depth--;
    }
    return token;
  }

  private void skipComment(Token start) {
    for (int open = 1; open > 0; getInterpreter().consume(_input)) {
      int next = _input.LA(1);
      if (next == EOF) {
        throw Tokens.position(start).error(ErrorCode.SYNTAX_ERROR, "This comment is never closed.");
      }
      if ((next == '/' && _input.LA(2) == '*') || (next == '*' && _input.LA(2) == '/')) {
        open += next == '/' ? 1 : -1;
        getInterpreter().consume(_input);
      }
    }
  }
}
