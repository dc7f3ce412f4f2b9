package dev.weir.cli;

import static java.util.Objects.requireNonNull;

import dev.weir.DataFrame;
import dev.weir.Display;
import dev.weir.Row;
import dev.weir.RowIterator;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.types.StructType;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How a result is printed. */
enum Format {
  TABLE,
  CSV,
  JSON;

  /** A table's widths depend on all of its rows, so a long result is printed as several. */
  private static final int PAGE_ROWS = 1000;

  private static final int PAGE_CHARACTERS = 1 << 20;

  /** What some reader would misread bare: any usual separator, spaces to trim, or a comment. */
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",;|\t\r\n]|^[ #]| $|^$");

  private static final Pattern NEEDS_ESCAPE = Pattern.compile("[\"\\\\\\x00-\\x1F]");

  /** Runs the query, and prints its rows a page at a time. */
  void print(DataFrame result, OutputStream out) {
    String[] names = result.columns();
    try (RowIterator rows = result.toLocalIterator()) {
      if (this == CSV) {
        Streams.print(out, csv(Stream.of(names).map(Format::csv)));
      }
      do {
        List<Row> page = nextPage(rows);
        Streams.print(
            out,
            this == TABLE
                ? table(result.schema(), page)
                : page.stream()
                    .map(row -> this == CSV ? csv(row) : json(names, row))
                    .collect(Collectors.joining()));
        if (Thread.currentThread().isInterrupted()) {
          throw new WeirException(ErrorCode.CANCELLED, "The rest of the rows were not printed.");
        }
      } while (rows.hasNext());
    }
  }

  private static List<Row> nextPage(RowIterator rows) {
    List<Row> page = new ArrayList<>();
    long longest = 0;
    // In a table every line is padded to the longest.
    while (page.size() < PAGE_ROWS && longest * page.size() < PAGE_CHARACTERS && rows.hasNext()) {
      Row row = rows.next();
      page.add(row);
      long length = 0;
      for (int column = 0; column < row.size(); column++) {
        length +=
            switch (row.get(column)) {
              case String text -> text.length();
              case byte[] bytes -> bytes.length;
              case null, default -> Long.BYTES;
            };
      }
      longest = Math.max(longest, length);
    }
    return page;
  }

  private static String table(StructType schema, List<Row> page) {
    boolean explained = List.of(schema.fieldNames()).equals(List.of("plan")) && page.size() == 1;
    return explained && page.getFirst().get(0) instanceof String plan && plan.contains("\n")
        ? Display.inertLines(plan.stripTrailing()) + "\n"
        : Display.table(schema, page, 0);
  }

  private static String text(Row row, int column) {
    return row.get(column) instanceof byte[] bytes
        ? Base64.getEncoder().encodeToString(bytes)
        : requireNonNull(row.getText(column));
  }

  private static String csv(Row row) {
    return csv(
        IntStream.range(0, row.size())
            .mapToObj(column -> row.isNullAt(column) ? "" : csv(text(row, column))));
  }

  private static String csv(Stream<String> fields) {
    return fields.collect(Collectors.joining(",", "", "\n"));
  }

  private static String csv(String text) {
    return NEEDS_QUOTES.matcher(text).find() ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }

  private static String json(String[] names, Row row) {
    StringJoiner object = new StringJoiner(",", "{", "}\n");
    for (int column = 0; column < names.length; column++) {
      String value =
          switch (row.get(column)) {
            case null -> "null";
            case Boolean flag -> flag.toString();
            case Number number when Double.isFinite(number.doubleValue()) -> text(row, column);
            default -> json(text(row, column));
          };
      object.add(json(names[column]) + ":" + value);
    }
    return object.toString();
  }

  private static String json(String text) {
    return '"'
        + NEEDS_ESCAPE
            .matcher(text)
            .replaceAll(found -> Matcher.quoteReplacement(escape(found.group())))
        + '"';
  }

  private static String escape(String character) {
    return character.charAt(0) < ' ' ? Display.inert(character) : "\\" + character;
  }
}
