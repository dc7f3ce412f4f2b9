package dev.weir;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A file of statements and their answers, in the format of Spark's own SQL tests. */
final class ResultFile {
  private static final Pattern BLOCK =
      Pattern.compile(
          "-- !query\n(.*?)\n-- !query schema\n(.*?)\n-- !query output\n(.*?)(?=\n-- !query\n|\\z)",
          Pattern.DOTALL);
  private static final Pattern SKIPPED =
      Pattern.compile(
          "(?is)\\W*(set(?!\\s+time\\s+zone\\b)|reset|explain|desc|describe|show)\\b.*");
  private static final Pattern TYPE =
      Pattern.compile(
          ":((?:(?:array|map)<(?:\\w+,)?)*[a-z][a-z_ ]*(?:\\(\\d+(?:,\\d+)?\\))?)(?=[,<>])");
  private static final Pattern BAD_DATA = Pattern.compile("\"sqlState\" : \"2[12]");

  /** Each names a statement by its file and its number from 1. */
  final List<String> right = new ArrayList<>();

  final List<String> refused = new ArrayList<>();

  /** Those that fail, as they do in Spark. */
  final List<String> failed = new ArrayList<>();

  /** Those that Spark fails for another reason than bad data, and that Weir can plan. */
  final List<String> accepted = new ArrayList<>();

  /**
   * Those whose rows are right, but not in the order that the file has, though they have an ORDER
   * BY.
   */
  final List<String> reordered = new ArrayList<>();

  /** Those whose values and types are right, but that call a column otherwise. These say how. */
  final List<String> relabelled = new ArrayList<>();

  /**
   * Those whose doubles differ from the fifteenth digit on, as Spark's own do with the number of
   * its partitions.
   */
  final List<String> rounded = new ArrayList<>();

  /** Why each of {@link #refused} was. */
  final List<String> reasons = new ArrayList<>();

  /** These also say what was wrong. */
  final List<String> wrong = new ArrayList<>();

  /** Runs a file's statements in order, and scores those whose numbers pass a test. */
  void replay(Weir weir, String name, String text, IntPredicate scored) {
    Matcher block = BLOCK.matcher(text);
    for (int number = 1; block.find(); number++) {
      if (!SKIPPED.matcher(block.group(1)).matches()) {
        replay(
            weir,
            name + " " + number,
            block.group(1),
            block.group(2),
            block.group(3),
            scored.test(number));
      }
    }
  }

  private void replay(
      Weir weir, String name, String sql, String schema, String output, boolean scored) {
    boolean fails = schema.equals("struct<>") && !output.isBlank();
    boolean badData = fails && BAD_DATA.matcher(output).find();
    String shown = name + ": " + sql.replaceAll("\\s+", " ") + "\n  ";
    List<String> rows;
    DataFrame frame;
    try {
      frame = weir.sql(sql);
      if (!scored || (schema.equals("struct<>") && !badData)) {
        // Weir may answer what Spark merely cannot plan.
        if (scored && fails) {
          accepted.add(shown + output.strip().replaceAll("\\s+", " "));
        }
        return;
      }
      // A value may hold line breaks, which the file does not tell from those between rows.
      rows =
          frame.collectAsList().stream()
              .flatMap(row -> Stream.of(line(row).split("\n", -1)))
              .map(String::strip)
              .toList();
    } catch (WeirException e) {
      if (scored
          && !fails
          && (e.code() == ErrorCode.UNSUPPORTED || e.code() == ErrorCode.UNKNOWN_TABLE)) {
        refused.add(name);
        reasons.add(shown + e.getMessage());
      } else if (e.code() == ErrorCode.INTERNAL || (scored && !fails)) {
        wrong.add(shown + e.getMessage());
      } else if (scored) {
        failed.add(name);
      }
      return;
    }
    List<String> expected = filled(output.lines().map(String::strip).toList());
    rows = filled(rows);
    String given = frame.schema().simpleString();
    boolean same = rows.stream().sorted().toList().equals(expected.stream().sorted().toList());
    if (!same
        && given.equals(schema)
        && schema.contains(":double")
        && shortened(rows).equals(shortened(expected))) {
      rounded.add(shown + rows + "\n  " + expected);
    } else if (!types(given).equals(types(schema)) || !same) {
      wrong.add(shown + given + rows + "\n  " + schema + expected);
    } else if (!given.equals(schema)) {
      relabelled.add(shown + given + "\n  " + schema);
    } else if (isOrdered(sql) && !rows.equals(expected)) {
      reordered.add(name);
    } else {
      right.add(name);
    }
  }

  /** Returns whether a query has an ORDER BY outside all brackets. */
  private static boolean isOrdered(String sql) {
    String outer = sql.replaceAll("--.*|'[^']*'", "");
    for (String before = ""; !outer.equals(before); ) {
      before = outer;
      outer = outer.replaceAll("\\([^()]*\\)", " ");
    }
    return outer.matches("(?is).*\\border\\s+by\\b.*");
  }

  private static String line(Row row) {
    return IntStream.range(0, row.size())
        .mapToObj(column -> Objects.requireNonNullElse(row.getText(column), "NULL"))
        .collect(Collectors.joining("\t"))
        .strip();
  }

  /** The file cannot show how many empty rows end an answer. */
  private static List<String> filled(List<String> lines) {
    return lines.stream().filter(line -> !line.isEmpty()).toList();
  }

  /** Returns the types of a schema's columns and fields, without their names. */
  private static List<String> types(String schema) {
    return TYPE.matcher(schema).results().map(type -> type.group(1)).toList();
  }

  private static List<String> shortened(List<String> lines) {
    return lines.stream()
        .map(line ->
            Pattern.compile("\\d+\\.\\d+")
                .matcher(line)
                .replaceAll(number ->
                    new BigDecimal(number.group())
                        .round(new MathContext(14))
                        .stripTrailingZeros()
                        .toString()))
        .sorted()
        .toList();
  }

  /** Returns how many statements had each outcome. */
  String counts() {
    return "right %d, failed as they should %d, in another order %d, under another label %d, rounded otherwise %d, accepted where Spark fails %d, refused %d, wrong %d"
        .formatted(
            right.size(),
            failed.size(),
            reordered.size(),
            relabelled.size(),
            rounded.size(),
            accepted.size(),
            refused.size(),
            wrong.size());
  }
}
