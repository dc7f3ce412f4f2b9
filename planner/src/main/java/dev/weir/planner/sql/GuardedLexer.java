package dev.weir.planner.sql;

import dev.weir.core.Planning;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.planner.sql.grammar.SqlLexer;
import dev.weir.planner.syntax.Limits;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;

/** Skips nested comments, and refuses deep brackets before the parser recurses into them. */
final class GuardedLexer extends SqlLexer {
  /** More than the heap that a token takes, with its share of the parse tree and of the plan. */
  private static final int BYTES_PER_TOKEN = 640;

  /** A statement may take a quarter of the host's heap. */
  private static final long MOST_TOKENS = Planning.MOST_BYTES / BYTES_PER_TOKEN;

  /** Tokens are counted in the heap's account in lots, so that short statements are not. */
  private static final int TOKENS_AT_ONCE = 2048;

  private final List<Integer> markers = new ArrayList<>();
  private int count;
  private int depth;
  private int openTypes;
  private int previous;

  GuardedLexer(String text) {
    super(CharStreams.fromString(checked(text)));
    removeErrorListeners();
  }

  private static String checked(String text) {
    if (text.length() > Limits.SQL_CHARACTERS) {
      throw new WeirException(ErrorCode.LIMIT_EXCEEDED, "The SQL text is longer than 16 MiB.");
    }
    // The lexer copies the text, and each long constant is copied again.
    Planning.hold(2L * text.length());
    return text;
  }

  /** Returns the index of each {@code ?} token so far. */
  List<Integer> markers() {
    return markers;
  }

  @Override
  public Token nextToken() {
    Token token = super.nextToken();
    while (token.getType() == COMMENT_START) {
      skipComment(token);
      token = super.nextToken();
    }
    if (++count > MOST_TOKENS) {
      throw Tokens.position(token)
          .error(
              ErrorCode.LIMIT_EXCEEDED,
              "The SQL has more than the %d words and symbols that this JVM's heap has room to parse. Put long lists in a table, or raise -Xmx."
                  .formatted(MOST_TOKENS));
    }
    Planning.step();
    if (count % TOKENS_AT_ONCE == 0) {
      Planning.cancellation().heap().take((long) TOKENS_AT_ONCE * BYTES_PER_TOKEN, "Parsing");
    }
    token = withinType(token);
    if (token.getType() == MARKER) {
      markers.add(count - 1);
    } else if (token.getType() == OPEN) {
      Limits.checkNesting(++depth, Tokens.position(token));
    } else if (token.getType() == CLOSE) {
      depth--;
    }
    return token;
  }

  /** Within a type, {@code >>} is two brackets. */
  private Token withinType(Token token) {
    boolean startsType = previous == ARRAY || previous == MAP || previous == STRUCT;
    previous = token.getType();
    if (startsType && token.getText().equals("<")) {
      Limits.checkNesting(++openTypes, Tokens.position(token));
    } else if (openTypes > 0 && token.getText().equals(";")) {
      openTypes = 0;
    } else if (openTypes > 0 && token.getText().matches(">+")) {
      openTypes--;
      _input.seek(token.getStartIndex() + 1);
      // The brackets that were put back may be the last of the text.
      _hitEOF = false;
      setCharPositionInLine(token.getCharPositionInLine() + 1);
      org.antlr.v4.runtime.CommonToken bracket = new org.antlr.v4.runtime.CommonToken(token);
      bracket.setType(getTokenType("'>'"));
      bracket.setText(">");
      bracket.setStopIndex(token.getStartIndex());
      return bracket;
    }
    return token;
  }

  private void skipComment(Token start) {
    for (int open = 1; open > 0; getInterpreter().consume(_input)) {
      Planning.step();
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
