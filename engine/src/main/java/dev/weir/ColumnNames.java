package dev.weir;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Reads the names by which DataFrame calls refer to columns. They are never parsed as SQL. */
final class ColumnNames {
  private ColumnNames() {}

  /** Returns a reference to the column of just this name, whatever characters it holds. */
  static Term.Name exact(String name) {
    return new Term.Name(List.of(name), Position.NONE);
  }

  /**
   * Reads {@code name}, {@code table.name}, {@code *} or {@code table.*}; backticks quote a part.
   */
  static Term parse(String text) {
    List<String> parts = new ArrayList<>();
    StringBuilder part = new StringBuilder();
    boolean quoted = false;
    for (int at = 0; at < text.length(); ) {
      char next = text.charAt(at++);
      if (next == '`' && quoted && text.startsWith("`", at)) {
        part.append(text.charAt(at++));
      } else if (next == '`') {
        quoted = !quoted;
      } else if (next == '.' && !quoted) {
        parts.add(part.toString());
        part.setLength(0);
      } else {
        part.append(next);
      }
    }
    if (quoted) {
      throw new WeirException(
          ErrorCode.SYNTAX_ERROR,
          "The column name " + text + " has a backtick that is never closed.");
    }
    if (text.equals("*") || text.endsWith(".*")) {
      return new Term.Star(parts, Position.NONE);
    }
    parts.add(part.toString());
    return new Term.Name(parts, Position.NONE);
  }

  /** Returns a set that matches names in any case. */
  static Set<String> set(List<String> names) {
    Set<String> set = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    set.addAll(names);
    return set;
  }

  /** Returns the columns of just these names. */
  static Column[] exactly(String... names) {
    return Stream.of(names).map(name -> new Column(exact(name))).toArray(Column[]::new);
  }

  static Column[] columns(String first, String... more) {
    return Stream.concat(Stream.of(first), Stream.of(more))
        .map(functions::col)
        .toArray(Column[]::new);
  }
}
