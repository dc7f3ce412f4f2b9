package dev.weir.planner.syntax;

import static java.util.Map.entry;

import dev.weir.expressions.Expression;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.function.Coercion;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.IntervalType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The names that Spark gives to calls, with its own spellings and the arguments that it adds. */
public final class CallLabels {
  /** The note on a sum or difference of a date and a number. */
  private static final String DAYS = "days";

  /** The note on a sum or difference of a time and an interval. */
  private static final String SHIFT = "shift";

  /** The note on a sum or difference of a date and an interval of days. */
  private static final String WHOLE_DAYS = "whole days";

  /** Starts the note on an operator whose time, or else whose interval, Spark puts first. */
  private static final String SWAPPED = "swapped ";

  /** The note on the padding of bytes. */
  private static final String BYTES = "bytes";

  /** The functions that are casts, and that leave no trace in a label. */
  private static final Set<String> CASTS =
      words(
          "boolean tinyint smallint int bigint float double decimal date timestamp binary string");

  private static final Set<String> CAPITALS =
      words(
          "acos acosh asin asinh atan atan2 atanh cbrt cos cosh cot csc degrees e exp expm1 hypot log10 log1p log2 pi power"
              + " radians regexp regexp_like rlike sec signum sin sinh spark_partition_id sqrt tan tanh");

  /** Those whose second argument is not shown. */
  private static final Set<String> SHORTENED =
      words("first first_value last last_value any_value approx_count_distinct");

  private static final Map<String, String> SIDES =
      Map.of("trim", "BOTH", "ltrim", "LEADING", "rtrim", "TRAILING");

  private static final String SAME_STATE =
      "lambdafunction(namedlambdavariable(), namedlambdavariable())";
  private static final String USUAL_PATTERN = "yyyy-MM-dd HH:mm:ss";

  /** By a function and the number of arguments given, the one that is added. */
  private static final Map<String, String> ADDED =
      Map.ofEntries(
          entry("round/1", "0"),
          entry("bround/1", "0"),
          entry("percentile/2", "1"),
          entry("listagg/1", "NULL"),
          entry("string_agg/1", "NULL"),
          entry("percentile_approx/2", "10000"),
          entry("approx_percentile/2", "10000"),
          entry("substring/2", "2147483647"),
          entry("substr/2", "2147483647"),
          entry("lpad/2", " "),
          entry("rpad/2", " "),
          entry("locate/2", "1"),
          entry("position/2", "1"),
          entry("overlay/3", "-1"),
          entry("months_between/2", "true"),
          entry("regexp_instr/2", "0"),
          entry("instr/3", "1"),
          entry("regexp_extract/2", "1"),
          entry("regexp_extract_all/2", "1"),
          entry("split/2", "-1"),
          entry("sort_array/1", "true"),
          entry("str_to_map/1", ",, :"),
          entry("str_to_map/2", ":"),
          entry("aggregate/3", SAME_STATE),
          entry("reduce/3", SAME_STATE),
          entry("regexp_replace/3", "1"),
          entry("replace/2", ""),
          entry("from_unixtime/1", USUAL_PATTERN),
          entry("unix_timestamp/1", USUAL_PATTERN),
          entry("to_unix_timestamp/1", USUAL_PATTERN));

  /** What follows the arguments that were given, to make up the number that Spark shows. */
  private static final Map<String, List<String>> FILLED =
      Map.of(
          "mask", List.of("", "X", "x", "n", "NULL"),
          "make_ym_interval", List.of("0", "0"),
          "make_dt_interval", List.of("0", "0", "0", "0.000000"),
          "make_interval", List.of("0", "0", "0", "0", "0", "0", "0.000000"),
          "aes_encrypt", List.of("", "", "GCM", "DEFAULT", "", ""),
          "aes_decrypt", List.of("", "", "GCM", "DEFAULT", ""),
          "hmac", List.of("", "", "SHA-256"),
          "sentences", List.of("", "", ""));

  private CallLabels() {}

  private static Set<String> words(String text) {
    return Set.of(text.split(" ", -1));
  }

  /** Returns what a call's label must know of its arguments' types. */
  public static Optional<String> note(Term.Apply call, List<Expression> arguments) {
    String function = call.function();
    if (function.endsWith("pad")
        && !arguments.isEmpty()
        && arguments.getFirst().type().equals(DataTypes.BinaryType)) {
      return Optional.of(BYTES);
    }
    if (!Set.of("+", "-", "*").contains(function) || arguments.size() != 2) {
      return Optional.empty();
    }
    DataType left = arguments.getFirst().type();
    DataType right = arguments.getLast().type();
    if (function.equals("*")) {
      return right.kind().isInterval() ? Optional.of(SWAPPED) : Optional.empty();
    }
    boolean swapped =
        function.equals("+")
            && !Coercion.isTime(left)
            && (Coercion.isTime(right)
                || (left.kind().isInterval() && right.equals(DataTypes.StringType)));
    DataType time = swapped ? right : left;
    DataType step = swapped ? left : right;
    boolean shifts =
        step.kind().isInterval()
            ? Coercion.isTime(time) || time.equals(DataTypes.StringType)
            : Coercion.isTime(time) && function.equals("+") && step.equals(DataTypes.NullType);
    String note =
        time.equals(DataTypes.DateType)
                && step instanceof IntervalType fields
                && fields.end() == IntervalType.Field.DAY
            ? WHOLE_DAYS
            : shifts
                ? SHIFT
                : time.equals(DataTypes.DateType) && step.kind().isIntegral() ? DAYS : null;
    return Optional.ofNullable(note).map(found -> swapped ? SWAPPED + found : found);
  }

  static String of(String function, List<String> given, String note) {
    if (note.startsWith(SWAPPED)) {
      return of(function, given.reversed(), note.substring(SWAPPED.length()));
    }
    if (note.equals(WHOLE_DAYS)) {
      String days = "extractansiintervaldays(" + given.getLast() + ")";
      return SqlText.call(
          "date_add",
          List.of(
              given.getFirst(),
              function.equals("-") ? SqlText.call("negative", List.of(days)) : days));
    }
    List<String> arguments = new ArrayList<>(given);
    int count = arguments.size();
    if (CASTS.contains(function) && count == 1) {
      return arguments.getFirst();
    }
    if (SIDES.containsKey(function) && count == 2) {
      return "TRIM(" + SIDES.get(function) + " " + String.join(" FROM ", arguments) + ")";
    }
    if (note.equals(SHIFT)) {
      return String.join(" " + function + " ", arguments);
    }
    FILLED.getOrDefault(function.replaceFirst("^try_", ""), List.of()).stream()
        .skip(count)
        .forEach(arguments::add);
    String added = ADDED.get(function + "/" + count);
    if (added != null) {
      arguments.add(note.equals(BYTES) ? "X'00'" : added);
    } else if ((SHORTENED.contains(function) && count == 2)
        || (function.equals("ilike") && count == 3)) {
      arguments.removeLast();
    }
    return switch (function) {
      case "and", "or" -> paired(function, arguments);
      case "from_json",
          "from_csv",
          "to_json",
          "to_csv",
          "schema_of_json",
          "schema_of_csv",
          "shuffle" ->
          SqlText.call(function, arguments.subList(0, Math.min(1, count)));

      case "mode" ->
          count == 2 && arguments.getLast().equals("true")
              ? "mode() WITHIN GROUP (ORDER BY " + arguments.getFirst() + " DESC)"
              : SqlText.call(function, arguments.subList(0, Math.min(1, count)));
      case "assert_true" ->
          SqlText.call(
              function,
              count == 1
                  ? List.of(arguments.getFirst(), "'" + arguments.getFirst() + "' is not true!")
                  : arguments);
      case "datepart" -> "datepart(" + String.join(" FROM ", arguments) + ")";
      case "like" ->
          SqlText.call(function, arguments)
              + (count == 3 && !arguments.getLast().equals("\\")
                  ? " ESCAPE '" + arguments.getLast() + "'"
                  : "");
      default -> SqlText.call(spelling(function, count, note), arguments);
    };
  }

  private static String spelling(String function, int arguments, String note) {
    boolean capitals =
        switch (function) {
          case "ceil", "floor" -> arguments == 1;
          case "log" -> arguments == 2;
          default -> CAPITALS.contains(function);
        };
    return switch (function) {
      case "+" -> note.equals(DAYS) ? "date_add" : function;
      case "-" -> note.equals(DAYS) ? "date_sub" : function;
      case "dateadd", "date_add" -> arguments == 3 ? "timestampadd" : "date_add";
      case "datediff", "date_diff", "timediff" -> arguments == 3 ? "timestampdiff" : function;
      case "to_varchar" -> "to_char";
      case "current_database" -> "current_schema";
      case "array_agg" -> "collect_list";

      default -> capitals ? function.toUpperCase(Locale.ROOT) : function;
    };
  }

  /** Spark holds a list of conditions as a balanced tree of pairs. */
  private static String paired(String connective, List<String> operands) {
    int middle = (operands.size() + 1) / 2;
    return operands.size() == 1
        ? operands.getFirst()
        : SqlText.call(
            connective,
            List.of(
                paired(connective, operands.subList(0, middle)),
                paired(connective, operands.subList(middle, operands.size()))));
  }
}
