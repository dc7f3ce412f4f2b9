package dev.weir.expressions;

import dev.weir.core.Inert;
import dev.weir.core.Sizes;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.vectors.NestedValue;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Values;
import dev.weir.vectors.Views;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Writes calls the way Spark does when it names a result column. */
public final class SqlText {
  private static final int LONGEST_QUOTED = 200;
  private static final int LONGEST_DECODED = 4096;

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
      case "with field", "without field" ->
          "update_fields("
              + first
              + (function.equals("with field")
                  ? ", WithField(" + arguments.get(1) + "))"
                  : ", dropfield())");
      case "regexp_replace all" -> "regexp_replace" + list(arguments);
      case "window start", "window starts" -> "window" + list(arguments);
      case "decode bytes" -> "decode" + list(arguments);
      case "array concat" -> "concat" + list(arguments);
      case "~" -> "~" + first;
      case "shift time", "shift date" -> call("+", arguments);
      case "time between" -> call("-", arguments);
      case "interval +", "interval -", "interval *", "interval /" ->
          call(function.substring(function.length() - 1), arguments);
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
    return "`" + brief(expression) + "`";
  }

  /** Returns the start of an expression's text, without writing the rest. */
  public static String brief(Expression expression) {
    return shorten(
        switch (expression) {
          case Call call when call.is(Builtin.LET) -> brief(call.arguments().getLast());
          case Call call -> {
            List<String> texts = new ArrayList<>();
            int length = 0;
            for (Expression argument : call.arguments()) {
              texts.add(length > LONGEST_QUOTED ? "" : brief(argument));
              length += texts.getLast().length();
            }
            yield call.sql(texts);
          }
          case Literal(String text, DataType type) -> new Literal(shorten(text), type).sql();
          case Literal(byte[] bytes, DataType type) ->
              new Literal(Arrays.copyOf(bytes, Math.min(bytes.length, LONGEST_QUOTED)), type).sql();
          case Literal(NestedValue nested, DataType type)
              when Values.bytes(nested).length > LONGEST_DECODED ->
              large(type, Values.bytes(nested).length);
          default -> expression.sql();
        });
  }

  /** Returns the start of a native value's text, without bringing a long one onto the heap. */
  public static String brief(DataType type, long address) {
    if (Storage.of(type) != Storage.VIEW || Views.length(address) <= LONGEST_DECODED) {
      return brief(new Literal(Values.read(type, address), type));
    }
    if (type.kind().isNested()) {
      return large(type, Views.length(address));
    }
    byte[] start = new byte[LONGEST_DECODED];
    Raw.copyToArray(Views.data(address), start, 0, start.length);
    return brief(new Literal(Values.ofBytes(type, start), type));
  }

  private static String large(DataType type, long bytes) {
    return "<" + type.kind() + " of " + Sizes.format(bytes) + ">";
  }

  public static String shorten(String text) {
    return Inert.shorten(text);
  }
}
