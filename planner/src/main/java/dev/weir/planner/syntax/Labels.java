package dev.weir.planner.syntax;

import dev.weir.expressions.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The names that Spark gives to result columns that have no alias. */
public final class Labels {
  private static final Map<String, List<String>> DEFAULT_ARGUMENTS =
      Map.of(
          "round", List.of("", "0"),
          "substring", List.of("", "", "2147483647"),
          "substr", List.of("", "", "2147483647"),
          "lpad", List.of("", "", " "),
          "rpad", List.of("", "", " "));

  private Labels() {}

  /** Names a select item. A cast of a column keeps the column's name. */
  public static String ofItem(Term item) {
    Term inner = item;
    while (inner instanceof Term.Cast cast) {
      inner = cast.operand();
    }
    boolean named =
        inner instanceof Term.Name
            || inner instanceof Term.FrameColumn
            || inner instanceof Term.Alias;
    return of(named ? inner : item);
  }

  public static String of(Term term) {
    return switch (term) {
      case Term.Name name -> name.last();
      case Term.FrameColumn column -> column.name();
      case Term.Alias alias -> alias.name();
      case Term.Star _ -> "*";
      case Term.Ordinal ordinal -> Integer.toString(ordinal.number());
      case Term.Constant constant -> constant.literal().label();
      case Term.TypedText typed ->
          typed.type().simpleString().toUpperCase(Locale.ROOT) + " '" + typed.text() + "'";
      case Term.Cast cast -> SqlText.cast(of(cast.operand()), cast.type(), cast.lenient());
      case Term.Apply apply -> call(apply);
    };
  }

  private static String call(Term.Apply apply) {
    String function = apply.function();
    if (apply.countsRows()) {
      return "count(1)";
    }
    List<String> arguments = new ArrayList<>();
    for (Term argument : apply.operands()) {
      arguments.add((apply.distinct() && arguments.isEmpty() ? "DISTINCT " : "") + of(argument));
    }
    List<String> defaults = DEFAULT_ARGUMENTS.getOrDefault(function, List.of());
    if (arguments.size() == defaults.size() - 1) {
      arguments.add(defaults.getLast());
    }
    return function.equals("and") || function.equals("or")
        ? paired(function, arguments)
        : SqlText.call(function, arguments);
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
