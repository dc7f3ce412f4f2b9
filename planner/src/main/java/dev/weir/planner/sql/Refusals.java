package dev.weir.planner.sql;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.SqlText;
import dev.weir.planner.sql.grammar.SqlLexer;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;
import org.jspecify.annotations.Nullable;

/** Says why text did not parse: it is Spark's SQL that Weir lacks, or it is not SQL. */
final class Refusals {
  private static final int LOOKED_BACK = 3;

  private static final Set<String> STATEMENTS =
      words(
          "ADD ALTER ANALYZE BEGIN CALL CLEAR COMMENT COMMIT CONVERT DECLARE EXECUTE EXPORT GRANT IMPORT LIST LOAD LOCK MSCK REFRESH REPAIR REPLACE RESTORE REVOKE ROLLBACK SHOW START USE");

  /** What can follow CREATE, DROP or DESCRIBE. */
  private static final Set<String> OBJECTS =
      words(
          "CATALOG CLUSTER DATABASE EXTERNAL GLOBAL LIKE MATERIALIZED NAMESPACE PROCEDURE ROLE SCHEMA STREAMING USING VARIABLE");

  private static final Set<String> CLAUSES =
      words(
          "BUCKET CLUSTERED COLLATE COMMENT DEFAULT DIRECTORY GENERATED IDENTIFIER INTERVAL LOCATION OPTIONS OVERLAY PARTITIONED STORED TBLPROPERTIES TRANSFORM VERSION");

  private static final Map<String, String> PAIRS =
      Map.of(
          "MERGE WITH",
          "MERGE statements WITH SCHEMA EVOLUTION",
          "FROM FROM",
          "Aliases named FROM with no AS",
          "ROW FORMAT",
          "Hive's row formats",
          "SHALLOW CLONE",
          "Clones",
          "DEEP CLONE",
          "Clones",
          "TEMPORARY TABLE",
          "Temporary tables");

  private Refusals() {}

  private static Set<String> words(String text) {
    return Set.of(text.split(" ", -1));
  }

  private static String word(TokenStream tokens, int index) {
    return index < 0 ? ";" : tokens.get(index).getText().toUpperCase(Locale.ROOT);
  }

  static WeirException of(TokenStream tokens, Token found) {
    String feature = missingFeature(tokens, found.getTokenIndex());
    if (feature != null) {
      return Tokens.unsupported(found, feature);
    }
    int index = found.getTokenIndex();
    String after =
        index == 0 ? "" : " after `" + SqlText.shorten(tokens.get(index - 1).getText()) + "`";
    String problem =
        switch (found.getText()) {
          case "<EOF>" -> "The text ends too soon.";
          case "'", "\"", "`" -> "This quote is never closed.";
          default -> "Did not expect `" + SqlText.shorten(found.getText()) + "`" + after + ".";
        };
    return Tokens.position(found).error(ErrorCode.SYNTAX_ERROR, problem);
  }

  /** Few of these words are reserved, so the parser may have taken one for a name and gone on. */
  private static @Nullable String missingFeature(TokenStream tokens, int found) {
    int start = found;
    while (!word(tokens, start - 1).equals(";")) {
      start--;
    }
    String first = word(tokens, start);
    if (STATEMENTS.contains(first)) {
      return "Such " + first + " statements";
    }

    if (first.equals("CREATE")
        && word(tokens, found).equals("AS")
        && IntStream.range(start, found).anyMatch(at -> word(tokens, at).equals("FUNCTION"))) {
      return "Functions that name a Java class (register one with weir.udf() instead)";
    }
    boolean definition = first.equals("CREATE") || first.equals("DROP") || first.startsWith("DESC");
    int last =
        tokens.get(found).getType() == SqlLexer.EOF
            ? found
            : Math.min(found + 1, tokens.size() - 1);

    for (int at = found; at >= Math.max(start, found - LOOKED_BACK); at--) {
      String word = word(tokens, at);
      if (CLAUSES.contains(word) || (definition && OBJECTS.contains(word))) {
        return "Statements with " + word + " in this place";
      }
      String pair = at < last ? PAIRS.get(word + " " + word(tokens, at + 1)) : null;
      if (pair != null) {
        return pair;
      }
    }
    return null;
  }
}
