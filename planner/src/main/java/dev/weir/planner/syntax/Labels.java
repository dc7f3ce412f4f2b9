package dev.weir.planner.syntax;

import dev.weir.core.Planning;
import dev.weir.expressions.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The names that Spark gives to result columns that have no alias. */
public final class Labels {
  /** The note on a frame's offset that has another type than the order's key. */
  public static final String CONVERTED = "converted";

  /** What every parameter of a lambda is called. */
  public static final String LAMBDA_VARIABLE = "namedlambdavariable()";

  /** Starts the note on a call that is shown by another name, which follows. */
  public static final String NAMED = "named ";

  private static final Set<String> RANKS = Set.of("rank", "dense_rank", "percent_rank");
  private static final Set<String> BY_ROWS =
      Set.of("row_number", "rank", "dense_rank", "percent_rank", "ntile");

  /** Allows for the copies that are made as a label is put together. */
  private static final long BYTES_PER_CHARACTER = 4;

  private final Function<Term, @Nullable String> notes;

  /**
   * Makes labels with what analysis found: the columns that a star stands for or that a subquery
   * reads from outside, and the label of a name that is a call.
   */
  public Labels(Function<Term, @Nullable String> notes) {
    this.notes = notes;
  }

  /** Names a term outside any query. */
  public static String of(Term term) {
    return new Labels(_ -> null).label(term);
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
    return inner instanceof Term.Name name && !note(name, "").endsWith("()")
        ? name.last()
        : label(named ? inner : item);
  }

  /** A label repeats what a star or a rewrite repeats, so it can be far longer than its term. */
  private String label(Term term) {
    Planning.step();
    String label = spell(term);
    Planning.requireRoom(BYTES_PER_CHARACTER * label.length());
    return label;
  }

  private String spell(Term term) {
    return switch (term) {
      case Term.Name name -> note(name, name.last());
      case Term.FrameColumn column -> column.name();
      case Term.Alias alias -> alias.name();
      case Term.Star star -> note(star, "*");
      case Term.Subquery subquery -> subquery(subquery);
      case Term.Summary summary -> summary(summary);
      case Term.Slot slot -> slot.parameter().sql();
      case Term.Ordinal ordinal -> Integer.toString(ordinal.number());
      case Term.Constant constant -> constant.literal().label();
      case Term.TypedText typed ->
          note(
              typed,
              typed.type().simpleString().toUpperCase(Locale.ROOT) + " '" + typed.text() + "'");
      case Term.Cast cast -> SqlText.cast(label(cast.operand()), cast.type(), cast.lenient());
      case Term.Lambda lambda ->
          "lambdafunction("
              + label(lambda.body())
              + (", " + LAMBDA_VARIABLE).repeat(lambda.parameters().size())
              + ")";
      case Term.Apply apply -> call(apply);
      case Term.JavaCall call -> call.function().name() + "(" + list(call.arguments()) + ")";
    };
  }

  private String note(Term term, String otherwise) {
    return Objects.requireNonNullElse(notes.apply(term), otherwise);
  }

  private String list(List<Term> terms) {
    return String.join(", ", terms.stream().map(this::label).toList());
  }

  private String subquery(Term.Subquery subquery) {
    String outer = "(" + note(subquery, "") + ")";
    List<Term> operands = subquery.operands();
    return switch (subquery.kind()) {
      case SCALAR -> "scalarsubquery" + outer;
      case EXISTS -> "exists" + outer;
      case IN ->
          "("
              + (operands.size() == 1 ? list(operands) : row(operands, "'"))
              + " IN (listquery"
              + outer
              + "))";
    };
  }

  private String row(List<Term> values, String quote) {
    StringJoiner text = new StringJoiner(", ", "named_struct(", ")");
    for (int at = 0; at < values.size(); at++) {
      Term value = values.get(at);
      String label = label(value);
      String field = "col" + (at + 1);
      if (value instanceof Term.Name name) {
        field = label.startsWith(LAMBDA_VARIABLE) ? name.last() : label;
      }
      text.add(quote + field + quote).add(label);
    }
    return text.toString();
  }

  private String summary(Term.Summary summary) {
    Term.Apply call = summary.call();
    String name = call.function();

    Term filter = summary.filter();
    Over window = summary.window();
    boolean shifts = name.equals("lag") || name.equals("lead");
    List<String> arguments =
        new ArrayList<>(shifts ? call.arguments().stream().map(this::label).toList() : List.of());
    if (arguments.size() < 3) {
      arguments.addAll(List.of("", "1", "NULL").subList(arguments.size(), 3));
    }
    String text =
        shifts
            ? SqlText.call(name, arguments)
            : RANKS.contains(name) ? name.toUpperCase(Locale.ROOT) + "()" : call(call);
    text += summary.ignoreNulls() && name.equals("nth_value") ? " ignore nulls" : "";
    if (name.equals("string_agg") && !summary.within().isEmpty()) {
      // Spark forgets the alias when it adds the order.
      text = "listagg" + text.substring(name.length());
    }
    text += within(name, summary.within());
    text += filter == null ? "" : " FILTER (WHERE " + label(filter) + ")";
    if (window == null) {
      return text;
    }
    String frame = frame(window.frameOrDefault());
    if (shifts) {
      String offset = arguments.get(1);
      String moved =
          name.equals("lead") || offset.equals("0")
              ? offset
              : offset.startsWith("-") ? offset.substring(1) : "-" + offset;
      frame = "ROWS BETWEEN " + moved + " FOLLOWING AND " + moved + " FOLLOWING";
    } else if (BY_ROWS.contains(name)) {
      frame = frame(new Over.Extent(true, Over.Edge.FIRST, Over.Edge.CURRENT));
    }
    List<String> order = window.order().stream().map(this::key).toList();
    return text
        + " OVER ("
        + (window.partition().isEmpty() ? "" : "PARTITION BY " + list(window.partition()) + " ")
        + (order.isEmpty() ? "" : "ORDER BY " + String.join(", ", order) + " ")
        + frame
        + ")";
  }

  private String key(Ordering key) {
    return label(key.term())
        + (key.ascending() ? " ASC" : " DESC")
        + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST");
  }

  /** Spark shows the order of a mode the other way round. */
  private String within(String function, List<Ordering> order) {
    return order.isEmpty()
        ? ""
        : order.stream()
            .map(key ->
                function.endsWith("agg")
                    ? key(key)
                    : label(key.term())
                        + (key.ascending() == function.equals("mode") ? " DESC" : ""))
            .collect(Collectors.joining(", ", " WITHIN GROUP (ORDER BY ", ")"));
  }

  private String frame(Over.Extent frame) {
    return (frame.rows() ? "ROWS" : "RANGE")
        + " BETWEEN "
        + edge(frame.start())
        + " AND "
        + edge(frame.end());
  }

  private String edge(Over.Edge edge) {
    Term offset = edge.offset();
    if (offset == null) {
      return edge.side() == Over.Side.CURRENT ? "CURRENT ROW" : "UNBOUNDED " + edge.side();
    }
    boolean negated = edge.side() == Over.Side.PRECEDING && CONVERTED.equals(notes.apply(offset));
    return negated ? "(- " + label(offset) + ") FOLLOWING" : label(offset) + " " + edge.side();
  }

  private String call(Term.Apply apply) {
    if (apply.isRow()) {
      return row(apply.arguments(), "");
    }
    if (apply.function().equals(Term.Apply.ONCE)) {
      return label(apply.arguments().getLast());
    }
    if (apply.countsRows()) {
      return "count(1)";
    }
    if (apply.function().equals(NamedArguments.CALL)) {
      return label(apply.arguments().getFirst()) + " => " + label(apply.arguments().getLast());
    }
    List<String> arguments = new ArrayList<>();
    for (Term argument : apply.operands()) {
      arguments.add((apply.distinct() && arguments.isEmpty() ? "DISTINCT " : "") + label(argument));
    }
    String note = note(apply, "");
    return note.startsWith(NAMED)
        ? note.substring(NAMED.length()) + "(" + String.join(", ", arguments) + ")"
        : CallLabels.of(apply.function(), arguments, note);
  }
}
