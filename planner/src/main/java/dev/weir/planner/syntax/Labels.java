package dev.weir.planner.syntax;

import dev.weir.expressions.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** The names that Spark gives to result columns that have no alias. */
public final class Labels {
  private static final Map<String, List<String>> DEFAULT_ARGUMENTS =
      Map.of(
          "round", List.of("", "0"),
          "substring", List.of("", "", "2147483647"),
          "substr", List.of("", "", "2147483647"),
          "lpad", List.of("", "", " "),
          "rpad", List.of("", "", " "));

  private final Function<Term.Star, String> stars;

  /** Makes labels in which a star among arguments is written as the columns that it stands for. */
  public Labels(Function<Term.Star, String> stars) {
    this.stars = stars;
  }

  /** Names a term outside any query. */
  public static String of(Term term) {
    return new Labels(_ -> "*").label(term);
  }

  /** Names a select item. A cast of a column keeps the column's name. */
  public String item(Term item) {
    Term inner = item;
    while (inner instanceof Term.Cast cast) {
      inner = cast.operand();
    }
    boolean named =
        inner instanceof Term.Name
            || inner instanceof Term.FrameColumn
            || inner instanceof Term.Alias;
    return label(named ? inner : item);
  }

  private String label(Term term) {
    return switch (term) {
      case Term.Name name -> name.last();
      case Term.FrameColumn column -> column.name();
      case Term.Alias alias -> alias.name();
      case Term.Star star -> stars.apply(star);
      case Term.Ordinal ordinal -> Integer.toString(ordinal.number());
      case Term.Constant constant -> constant.literal().label();
      case Term.TypedText typed ->
          typed.type().simpleString().toUpperCase(Locale.ROOT) + " '" + typed.text() + "'";
      case Term.Cast cast -> SqlText.cast(label(cast.operand()), cast.type(), cast.lenient());
      case Term.Apply apply -> call(apply);
    };
  }

  private String call(Term.Apply apply) {
    String function = apply.function();
    if (apply.countsRows()) {
      return "count(1)";
    }
    List<String> arguments = new ArrayList<>();
    for (Term argument : apply.operands()) {
      arguments.add((apply.distinct() && arguments.isEmpty() ? "DISTINCT " : "") + label(argument));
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
