package dev.weir.planner.syntax;

import dev.weir.core.Planning;
import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.time.TimeBuckets;
import dev.weir.planner.syntax.Term.Apply;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a query that calls {@code window} or {@code session_window}. Its input gets a row for
 * each window that a time is in, with the window's bounds in hidden columns. The call, and the name
 * that it gives its result, then stand for a struct of those.
 */
public final class TimeWindows {
  private static final String FIXED = "window";
  private static final String SESSION = "session_window";

  private final Apply call;
  private final Position position;
  private final List<Term> hidden = new ArrayList<>();

  /** The hidden columns that tell one window from another. */
  private final List<Term> bounds = new ArrayList<>();

  private QueryTree input;
  private final Term window;

  private TimeWindows(Apply call, QueryTree input, List<Term> keys) {
    this.call = call;
    this.input = input;
    position = call.position();
    window = call.function().equals(FIXED) ? fixed() : session(keys);
  }

  /** Returns the query itself if its own terms have no such call. */
  public static QueryTree expand(QueryTree query) {
    return switch (query) {
      case QueryTree.Select select -> expand(select);
      case QueryTree.Summarize(QueryTree input, List<Term> keys, List<Term> results)
          when find(keys) != null ->
          expand(
              new QueryTree.Select(
                  input,
                  Stream.concat(keys.stream(), results.stream()).toList(),
                  GroupBy.of(keys)));
      case QueryTree.WithColumn(QueryTree input, String name, Term value) -> {
        Apply call = find(List.of(value));
        TimeWindows windows = call == null ? null : new TimeWindows(call, input, List.of());
        yield windows == null
            ? query
            : new QueryTree.Drop(
                new QueryTree.WithColumn(windows.input, name, windows.apply(value)),
                windows.hidden);
      }
      default -> query;
    };
  }

  private static QueryTree expand(QueryTree.Select select) {
    GroupBy groups = select.groups();
    Apply call =
        find(
            groups == null
                ? select.items()
                : Stream.concat(groups.keys().stream(), select.items().stream()).toList());
    if (call == null) {
      return select;
    }
    TimeWindows windows =
        new TimeWindows(
            call,
            select.input(),
            groups == null
                ? List.of()
                : groups.keys().stream().map(key -> written(key, select.items())).toList());
    return new QueryTree.Select(
        windows.input,
        select.items().stream().map(windows::item).toList(),
        groups == null
            ? null
            : new GroupBy(
                groups.keys().stream()
                    .flatMap(key ->
                        groups.sets() == null && windows.isWindow(key)
                            ? windows.bounds.stream()
                            : Stream.of(windows.apply(key)))
                    .toList(),
                groups.sets()),
        select.having() == null ? null : windows.apply(select.having()),
        select.qualify() == null ? null : windows.apply(select.qualify()),
        select.distinct(),
        select.order().stream()
            .map(key -> new Ordering(windows.apply(key.term()), key.ascending(), key.nullsFirst()))
            .toList());
  }

  /** Returns the select item that a key names by its number or its alias, or else the key. */
  private static Term written(Term key, List<Term> items) {
    if (key instanceof Term.Ordinal(int number, Position _)
        && number >= 1
        && number <= items.size()) {
      return items.get(number - 1);
    }
    return items.stream()
        .filter(item ->
            item instanceof Term.Alias alias
                && key instanceof Term.Name name
                && name.parts().size() == 1
                && alias.name().equalsIgnoreCase(name.last()))
        .findFirst()
        .orElse(key);
  }

  private static boolean isCall(Term term) {
    return term instanceof Apply apply
        && (apply.function().equals(FIXED) || apply.function().equals(SESSION))
        && apply.arguments().size() >= 2;
  }

  private static @Nullable Apply find(List<Term> terms) {
    List<Apply> found = new ArrayList<>(0);
    terms.forEach(term -> collect(term, found));
    if (found.stream().map(Labels::of).distinct().count() > 1) {
      throw found
          .getLast()
          .position()
          .error(ErrorCode.INVALID_QUERY, "One SELECT can have only one window of time.");
    }
    return found.isEmpty() ? null : found.getFirst();
  }

  private static void collect(Term term, List<Apply> found) {
    Planning.step();
    switch (term) {
      case Apply apply when isCall(apply) -> found.add(apply);
      case Apply apply -> {
        for (Term operand : apply.operands()) {
          collect(operand, found);
        }
      }
      case Term.Alias alias -> collect(alias.operand(), found);
      case Term.Cast cast -> collect(cast.operand(), found);
      case Term.Summary summary -> collect(summary.call(), found);
      default -> {}
    }
  }

  private boolean isWindow(Term term) {
    return term instanceof Term.Alias alias ? isWindow(alias.operand()) : isCall(term);
  }

  /** Keeps the name that an item would have had, and the hidden columns out of a star. */
  private Term item(Term item) {
    if (item instanceof Term.Star star) {
      return star.qualifier().isEmpty() && star.pinned() == null
          ? new Term.Star(
              star.qualifier(),
              null,
              Stream.concat(star.except().stream(), hidden.stream()).toList(),
              star.position())
          : item;
    }
    Term applied = apply(item);
    Term named =
        replace(
            item,
            term -> isCall(term) ? new Term.Name(List.of(call.function()), position) : term,
            new IdentityHashMap<>());
    return applied.equals(item) || item instanceof Term.Alias
        ? applied
        : new Term.Alias(
            applied,
            named instanceof Term.Name name ? name.last() : Labels.of(named),
            item.position());
  }

  private Term apply(Term term) {
    return replace(term, this::meaning, new IdentityHashMap<>());
  }

  private Term meaning(Term term) {
    if (!(term instanceof Term.Name name
        && name.parts().getFirst().equalsIgnoreCase(call.function()))) {
      return isCall(term) ? window : term;
    }
    Term value = window;
    for (String field : name.parts().subList(1, name.parts().size())) {
      value = Apply.field(value, field, name.position());
    }
    return value;
  }

  /** A term that stands in several places stays one object, as {@link Apply#ONCE} needs. */
  private static Term replace(
      Term term, UnaryOperator<Term> change, IdentityHashMap<Term, Term> done) {
    Planning.step();
    Term known = done.get(term);
    if (known != null) {
      return known;
    }
    UnaryOperator<Term> within = part -> replace(part, change, done);
    Term changed =
        switch (term) {
          case Apply apply when !isCall(apply) ->
              new Apply(
                  apply.function(),
                  apply.arguments().stream().map(within).toList(),
                  apply.distinct(),
                  apply.position());
          case Term.Alias alias ->
              new Term.Alias(within.apply(alias.operand()), alias.name(), alias.position());
          case Term.Cast cast ->
              new Term.Cast(
                  within.apply(cast.operand()), cast.type(), cast.lenient(), cast.position());
          case Term.Summary(Apply summary, var order, var filter, boolean ignoreNulls, var over) ->
              new Term.Summary(
                  (Apply) within.apply(summary),
                  order,
                  filter == null ? null : within.apply(filter),
                  ignoreNulls,
                  over == null
                      ? null
                      : new Over(
                          over.partition().stream().map(within).toList(),
                          over.order().stream()
                              .map(key ->
                                  new Ordering(
                                      within.apply(key.term()), key.ascending(), key.nullsFirst()))
                              .toList(),
                          over.frame()));
          default -> change.apply(term);
        };
    done.put(term, changed);
    return changed;
  }

  private Apply call(String function, Term... arguments) {
    return new Apply(function, List.of(arguments), position);
  }

  private Term.Name hide(String role) {
    Term.Name name = new Term.Name(List.of(role + " of " + call.function() + "()"), position);
    hidden.add(name);
    return name;
  }

  private Term column(String role, Term value) {
    Term.Name name = hide(role);
    input = new QueryTree.Extend(input, List.of(new Term.Alias(value, name.last(), position)));
    return name;
  }

  private Term fixed() {
    List<Term> arguments = call.arguments();
    if (arguments.size() == 2 || Labels.of(arguments.get(1)).equals(Labels.of(arguments.get(2)))) {
      input = new QueryTree.Where(input, call("isnotnull", arguments.getFirst()));
      bounds.add(column("start", new Apply(TimeBuckets.START, arguments, position)));
    } else {
      Term.Name start = hide("start");
      input =
          new QueryTree.LateralView(
              input,
              call("explode", new Apply(TimeBuckets.STARTS, arguments, position)),
              false,
              null,
              start.parts());
      bounds.add(start);
    }
    return call(TimeBuckets.WINDOW, bounds.getFirst(), arguments.get(1));
  }

  /**
   * Within the other keys of a grouping, a row joins the session before it unless all of that has
   * ended. With no grouping each row is a session.
   */
  private Term session(List<Term> keys) {
    position.locate(() -> {
      Arguments.checkCount(SESSION, call.arguments().size(), 2, 2);
      return call;
    });
    Term start = column("time", call(TimeBuckets.TIME, call.arguments().getFirst()));
    Term end = column("expiry", call(TimeBuckets.SESSION_END, start, call.arguments().getLast()));
    input = new QueryTree.Where(input, call(">", end, start));
    List<Term> others = keys.stream().filter(key -> find(List.of(key)) == null).toList();
    if (others.size() < keys.size()) {
      List<Ordering> byTime = List.of(new Ordering(start, true, true));
      Over.Extent earlier =
          new Over.Extent(
              true,
              Over.Edge.FIRST,
              new Over.Edge(Over.Side.PRECEDING, new Term.Constant(Literal.of(1), position)));
      Term lastEnd = column("last expiry", greatest(end, new Over(others, byTime, earlier)));
      start =
          column(
              "start",
              greatest(
                  call(
                      "if",
                      call("<=", start, lastEnd),
                      new Term.Constant(Literal.NULL, position),
                      start),
                  new Over(others, byTime, null)));
      end =
          column(
              "end",
              greatest(
                  end,
                  new Over(
                      Stream.concat(others.stream(), Stream.of(start)).toList(), List.of(), null)));
    }
    bounds.addAll(List.of(start, end));
    return call(
        "named_struct",
        new Term.Constant(Literal.of("start"), position),
        start,
        new Term.Constant(Literal.of("end"), position),
        end);
  }

  private Term greatest(Term value, Over rows) {
    return new Term.Summary(call("max", value), List.of(), null, false, rows);
  }
}
