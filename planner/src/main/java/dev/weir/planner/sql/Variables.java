package dev.weir.planner.sql;

import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.planner.sql.grammar.SqlLexer;
import dev.weir.planner.syntax.Limits;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;

/**
 * Puts the values of variables in place of {@code ${name}} in a script, before it is parsed. Within
 * quotes a value is escaped, so that it stays text, and a name that has no value is left as it is.
 */
public final class Variables {
  private static final Pattern REFERENCE =
      Pattern.compile("\\$\\{(?:(?:hivevar|hiveconf|spark|sparkconf):)?([\\w.:-]{1,200})}");

  private final String text;
  private final Function<String, Optional<String>> session;

  /** What the script's own SET statements have given so far, as none has run yet. */
  private final Map<String, String> defined = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** The names to which its other statements give a value that is not known until they run. */
  private final List<Predicate<String>> changed = new ArrayList<>();

  private final StringBuilder result = new StringBuilder();

  /**
   * The index in the text up to which it has been copied, and the same in code points, as tokens
   * count.
   */
  private int copied;

  private int copiedPoints;

  /** How many characters the variables have given. */
  private long added;

  private Variables(String text, Function<String, Optional<String>> session) {
    this.text = text;
    this.session = session;
  }

  public static String substitute(String text, Function<String, Optional<String>> values) {
    return text.contains("${") ? new Variables(text, values).substitute() : text;
  }

  private String substitute() {
    GuardedLexer lexer = new GuardedLexer(text);
    // Where in the result the present statement's SET ends, if it starts with one.
    int setting = -1;
    boolean first = true;
    int reset = -1;
    for (Token token = lexer.nextToken(); ; token = lexer.nextToken()) {
      boolean last = token.getType() == Token.EOF;
      if (!last && token.getStartIndex() < copiedPoints) {
        continue;
      }
      result.append(last ? text.substring(copied) : take(token.getStartIndex()));
      if (last) {
        return result.toString();
      }
      boolean ends = token.getText().equals(";");
      if (ends && setting >= 0) {
        define(result.substring(setting));
      }
      if (ends && reset >= 0) {
        String key = plain(result.substring(reset).strip());
        forget(name -> key.isEmpty() || name.equalsIgnoreCase(key));
      }
      copy(token);
      reset = first && token.getType() == SqlLexer.RESET ? result.length() : ends ? -1 : reset;
      setting = first && token.getType() == SqlLexer.SET ? result.length() : ends ? -1 : setting;
      first = ends;
    }
  }

  /** Returns the text up to a code point. */
  private String take(int point) {
    int start = copied;
    copied = text.offsetByCodePoints(copied, point - copiedPoints);
    copiedPoints = point;
    return text.substring(start, copied);
  }

  private void copy(Token token) {
    Matcher reference = REFERENCE.matcher(text).region(copied, text.length());
    if (token.getText().equals("$") && reference.lookingAt()) {
      String name = reference.group(1);
      result.append(
          value(name)
              .orElseThrow(() ->
                  Tokens.position(token)
                      .error(
                          ErrorCode.INVALID_QUERY,
                          "The variable `%s` has no value. Give it one with SET %s%s = ..., or with --define on the command line."
                              .formatted(name, Settings.VARIABLE, name))));
      var _ = take(copiedPoints + reference.group().length());
    } else if (token.getType() == SqlLexer.STRING
        || token.getType() == SqlLexer.QUOTED_IDENTIFIER) {
      result.append(
          REFERENCE
              .matcher(take(token.getStopIndex() + 1))
              .replaceAll(found ->
                  Matcher.quoteReplacement(
                      value(found.group(1))
                          .map(value -> quoted(value, token))
                          .orElse(found.group()))));
    } else {
      result.append(take(token.getStopIndex() + 1));
    }
  }

  private Optional<String> value(String name) {
    if (!defined.containsKey(name) && changed.stream().anyMatch(test -> test.test(name))) {
      throw new WeirException(
          ErrorCode.INVALID_QUERY,
          "`${"
              + name
              + "}` follows a RESET or SET TIME ZONE that changes it, and variables are replaced before a script runs. Use SET key = value, or two scripts.");
    }
    Optional<String> value = Optional.ofNullable(defined.get(name)).or(() -> session.apply(name));
    // Each variable may hold the one before twice.
    added += value.map(String::length).orElse(0);
    if (added > Limits.SQL_CHARACTERS) {
      throw new WeirException(
          ErrorCode.LIMIT_EXCEEDED, "With its variables, the SQL text is longer than 16 MiB.");
    }
    return value;
  }

  private static String quoted(String value, Token token) {
    String quote = token.getText().substring(0, 1);
    if (quote.equalsIgnoreCase("r") && value.contains("'")) {
      throw Tokens.position(token)
          .error(
              ErrorCode.INVALID_QUERY,
              "A raw string cannot hold a variable whose value has a quote.");
    }
    return switch (quote) {
      case "`" -> value.replace("`", "``");
      case "'", "\"" -> value.replace("\\", "\\\\").replace(quote, "\\" + quote);
      default -> value;
    };
  }

  private void define(String assignment) {
    if (assignment.matches("(?is)\\s*TIME\\s+ZONE\\b.*")) {
      forget(name -> name.matches("(?i)time\\.zone|spark\\.sql\\.session\\.timeZone"));
      return;
    }
    Statement.Setting setting = StatementBuilder.setting(assignment, Position.NONE);
    if (setting.key() != null && setting.value() != null) {
      defined.put(plain(setting.key()), setting.value());
    }
  }

  private static String plain(String key) {
    return key.replaceFirst("(?i)^hive(var|conf):", "");
  }

  private void forget(Predicate<String> names) {
    defined.keySet().removeIf(names);
    changed.add(names);
  }
}
