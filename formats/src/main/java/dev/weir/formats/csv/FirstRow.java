package dev.weir.formats.csv;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Checks the row that is about to be taken as a header. Taking data for one would lose a row, and
 * passing over its names would swap columns, both unseen.
 *
 * @param names the row's fields, stripped
 * @param below the first rows under it
 */
record FirstRow(Path path, List<String> names, List<List<String>> below) {
  private static final Pattern NUMBER = Pattern.compile("[-+]?\\d[\\d.,]*([eE][-+]?\\d+)?");
  private static final Pattern TIME = Pattern.compile("\\d+[-/:]\\d[\\d.:/ TZ+-]*");
  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

  private enum Shape {
    EMPTY,
    NUMBER,
    TIME,
    TEXT
  }

  private static Shape shape(String field) {
    String text = field.strip();
    if (text.isEmpty() || text.equals("\\N")) {
      return Shape.EMPTY;
    }
    if (NUMBER.matcher(text).matches()) {
      return Shape.NUMBER;
    }
    return TIME.matcher(text).matches() ? Shape.TIME : Shape.TEXT;
  }

  /** Fails unless the row is a header that agrees with a schema's names, if there are any. */
  void check(CsvOptions options, List<String> schema) {
    Set<String> expected = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    expected.addAll(schema);
    if (!options.headerIsStated
        && names.stream().noneMatch(expected::contains)
        && IntStream.range(0, names.size()).noneMatch(this::standsOut)
        && (!schema.isEmpty() || hasValues())) {
      throw new WeirException(
          ErrorCode.MALFORMED_FILE,
          "%s may have no header, since its first row %s. Set the option `header` to 'false' to read it as data, or 'true' to take it as names."
              .formatted(
                  path,
                  schema.isEmpty() ? "is like those below it" : "has none of the schema's names"));
    }
    // A header with too few fields has an error of its own.
    for (int at = 0; at < schema.size() && schema.size() <= names.size(); at++) {
      String name = names.get(at);
      if (!name.equalsIgnoreCase(schema.get(at))
          && !options.enforceSchema.orElse(!expected.contains(name))) {
        throw new WeirException(
            ErrorCode.MALFORMED_FILE,
            "%s has `%s` as column %d, where the schema has `%s`. Put the schema in the file's order, or set the option `enforceSchema` to 'true' to take the fields by position."
                .formatted(path, name, at + 1, schema.get(at)));
      }
    }
  }

  /** Returns whether a name is above only numbers or only times, and is not one itself. */
  private boolean standsOut(int column) {
    Shape own = shape(names.get(column));
    List<Shape> others =
        below.stream()
            .filter(row -> column < row.size())
            .map(row -> shape(row.get(column)))
            .filter(shape -> shape != Shape.EMPTY)
            .distinct()
            .toList();
    return own != Shape.EMPTY
        && others.size() == 1
        && others.getFirst() != Shape.TEXT
        && others.getFirst() != own;
  }

  /** Returns whether it has numbers or times, other than the years that head a pivot table. */
  private boolean hasValues() {
    List<String> values =
        names.stream()
            .filter(name -> shape(name) == Shape.NUMBER || shape(name) == Shape.TIME)
            .toList();
    boolean years =
        values.size() > 1
            && values.stream().allMatch(YEAR.asMatchPredicate())
            && below.stream()
                .anyMatch(
                    row -> row.stream().noneMatch(field -> YEAR.matcher(field.strip()).matches()));
    return !values.isEmpty() && !years;
  }
}
