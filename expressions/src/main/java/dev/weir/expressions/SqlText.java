package dev.weir.expressions;

import dev.weir.types.DataType;
import java.util.List;
import java.util.Locale;

/** Writes calls the way Spark does when it names a result column. */
public final class SqlText {
  private static final int LONGEST_QUOTED = 200;

  private SqlText() {}

  public static String call(String function, List<String> arguments) {
    String first = arguments.isEmpty() ? "" : arguments.getFirst();
    return switch (function) {
      case "+",
          "-",
          "*",
          "/",
          "%",
          "div",
          "&",
          "|",
          "^",
          "<<",
          ">>",
          ">>>",
          "=",
          "<=>",
          "<",
          "<=",
          ">",
          ">=" ->
          "(" + String.join(" " + function + " ", arguments) + ")";
      case "!=" -> "(NOT " + call("=", arguments) + ")";
      case "and" -> "(" + String.join(" AND ", arguments) + ")";
      case "or" -> "(" + String.join(" OR ", arguments) + ")";
      case "not" -> "(NOT " + first + ")";
      case "negative" -> "(- " + first + ")";
      case "positive" -> "(+ " + first + ")";
      case "field of" -> first + "." + arguments.get(1).replaceFirst("(?s)^'(.*)'$", "$1");
      case "item of" -> first + "[" + arguments.get(1) + "]";
      case "struct of" -> "struct" + list(arguments);
      case "array concat" -> "concat" + list(arguments);
      case "~" -> "~" + first;
      case "interval" -> "INTERVAL " + String.join(" ", arguments);
      case "extract" -> "extract(" + String.join(" FROM ", arguments) + ")";
      case "isnull" -> "(" + first + " IS NULL)";
      case "isnotnull" -> "(" + first + " IS NOT NULL)";
      case "in" -> "(" + first + " IN " + list(arguments.subList(1, arguments.size())) + ")";
      case "like" -> first + " LIKE " + arguments.get(1);
      case "if" -> "(IF" + list(arguments) + ")";
      case "case" -> branches("", arguments);
      case "case of" -> branches(first, arguments.subList(1, arguments.size()));
      default -> function + list(arguments);
    };
  }

  private static String list(List<String> items) {
    return "(" + String.join(", ", items) + ")";
  }

  private static String branches(String operand, List<String> parts) {
    StringBuilder text = new StringBuilder("CASE");
    for (int at = 0; at + 1 < parts.size(); at += 2) {
      String test = operand.isEmpty() ? parts.get(at) : call("=", List.of(operand, parts.get(at)));
      text.append(" WHEN ").append(test).append(" THEN ").append(parts.get(at + 1));
    }
    return text + (parts.size() % 2 == 1 ? " ELSE " + parts.getLast() : "") + " END";
  }

  public static String cast(String operand, DataType type, boolean lenient) {
    return (lenient ? "TRY_CAST(" : "CAST(") + operand + " AS " + type(type) + ")";
  }

  static String type(DataType type) {
    return type.simpleString().toUpperCase(Locale.ROOT);
  }

  /** Returns an expression between backticks, cut to a length that suits an error message. */
  public static String quote(Expression expression) {
    return "`" + shorten(expression.sql()) + "`";
  }

  public static String shorten(String text) {
    return text.length() <= LONGEST_QUOTED ? text : text.substring(0, LONGEST_QUOTED) + "...";
  }
}
