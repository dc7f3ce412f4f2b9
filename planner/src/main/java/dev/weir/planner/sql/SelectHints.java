package dev.weir.planner.sql;

import dev.weir.core.NearMatch;
import dev.weir.expressions.relation.JoinHint;
import dev.weir.planner.sql.grammar.SqlParser;
import dev.weir.planner.syntax.QueryTree;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The hints of one SELECT. */
final class SelectHints {
  /** The names of the join hints that are still to be given, by the table that they are for. */
  private final Map<String, List<String>> forTables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private final Set<String> tables = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final List<SqlParser.HintContext> forResult = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  SelectHints(List<SqlParser.HintContext> hints) {
    for (SqlParser.HintContext hint : hints) {
      String name = Tokens.name(hint.identifier()).toUpperCase(Locale.ROOT);
      if (JoinHint.named(name).isEmpty()) {
        forResult.addFirst(hint);
      } else if (hint.value().isEmpty()) {
        notes.add("Hint " + name + " was not followed: it names no table.");
      } else {
        hint.value()
            .forEach(table ->
                forTables.computeIfAbsent(Tokens.name(table), _ -> new ArrayList<>()).add(name));
      }
    }
  }

  /** Returns whether a hint puts the result's rows in other partitions. */
  boolean movesRows() {
    return forResult.stream()
        .map(hint -> Tokens.lowerCaseName(hint.identifier()))
        .anyMatch(name -> name.matches("repartition(_by_range)?|rebalance|coalesce"));
  }

  /** Gives a table the hints for any of its names. */
  QueryTree onTable(QueryTree table, List<String> names) {
    tables.addAll(names);
    List<String> hints =
        names.stream()
            .flatMap(name -> forTables.getOrDefault(name, List.of()).stream())
            .distinct()
            .toList();
    QueryTree hinted = table;
    for (String hint : hints) {
      hinted = new QueryTree.Hint(hinted, hint, List.of());
    }
    return hinted;
  }

  /** Gives the SELECT's result its own hints, and a note for each table that was not found. */
  QueryTree onResult(QueryTree select, TermBuilder terms) {
    QueryTree result = select;
    for (SqlParser.HintContext hint : forResult) {
      result =
          new QueryTree.Hint(result, Tokens.name(hint.identifier()), terms.terms(hint.value()));
    }
    forTables.forEach((table, hints) -> {
      if (!tables.contains(table)) {
        notes.add(
            "Hint %s was not followed: its SELECT has no table `%s`.%s"
                .formatted(hints.getFirst(), table, NearMatch.suggest(table, tables)));
      }
    });
    for (String note : notes) {
      result = new QueryTree.Note(result, note);
    }
    return result;
  }
}
