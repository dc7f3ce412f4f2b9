package dev.weir.testing;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Queries that take seconds or for ever, each in a loop of its own, by their names. */
public final class LongQueries {
  private static final String ROWS = "(SELECT xxhash64(id) AS k, id AS v FROM range(%d))";

  private LongQueries() {}

  /** Returns some pieces of text, numbered from 1, with a separator between them. */
  public static String join(int count, String separator, IntFunction<String> piece) {
    return IntStream.rangeClosed(1, count).mapToObj(piece).collect(Collectors.joining(separator));
  }

  /**
   * Returns a chain of WITH queries, each of which reads the last twice, as {@code @} in a step.
   */
  public static String doubling(int levels, String first, String step) {
    return "WITH t0 AS (%s), %s SELECT count(*) FROM t%d"
        .formatted(
            first,
            join(levels, ", ", at -> "t" + at + " AS (" + step.replace("@", "t" + (at - 1)) + ")"),
            levels);
  }

  /** Returns queries whose time goes into parsing, analysis or optimisation. */
  public static Map<String, String> planning() {
    Map<String, String> all = new LinkedHashMap<>();
    String ten = "SELECT id FROM range(10)";
    all.put(
        "WITH queries that join the last to itself",
        doubling(14, ten, "SELECT a.id FROM @ a JOIN @ b ON a.id = b.id"));
    all.put(
        "WITH queries that unite the last with itself",
        doubling(15, ten, "SELECT id FROM @ UNION ALL SELECT id + 1 FROM @"));

    all.put(
        "WITH queries with subqueries of the last",
        doubling(13, ten, "SELECT id FROM @ a WHERE EXISTS (SELECT 1 FROM @ b WHERE a.id = b.id)"));
    all.put(
        "a long IN list",
        "SELECT count(*) FROM range(1e12) WHERE id IN ("
            + join(100_000, ", ", at -> at + "")
            + ")");
    all.put(
        "a long OR",
        "SELECT count(*) FROM range(1e12) WHERE " + join(30_000, " OR ", at -> "id = -" + at));
    all.put(
        "a long CASE",
        "SELECT max(CASE "
            + join(20_000, " ", at -> "WHEN id = -" + at + " THEN 1")
            + " END) FROM range(1e12)");
    all.put(
        "a long VALUES",
        "SELECT count(*) FROM range(1e12), VALUES "
            + join(30_000, ", ", at -> "(" + at + " + 1)")
            + " WHERE id % 7 > col1");
    all.put(
        "a long UNION",
        join(10_000, " UNION ALL ", at -> "SELECT max(id + " + at + ") FROM range(1e9)"));
    all.put(
        "many joins",
        "SELECT count(*) FROM range(1e12) t0 "
            + join(
                900,
                " ",
                at -> "JOIN range(9) t%d ON t%<d.id = t%d.id %% 9".formatted(at, at - 1)));
    all.put(
        "many columns",
        "SELECT " + join(9000, ", ", at -> "sum(id % " + at + ")") + " FROM range(1e12)");
    all.put(
        "many grouping sets",
        "SELECT count(*) FROM range(1e12) GROUP BY CUBE ("
            + join(12, ", ", at -> "id % " + (at + 1))
            + ")");
    all.put(
        "many subqueries",
        "SELECT "
            + join(
                400,
                ", ",
                at -> "(SELECT max(id) FROM range(1e9) b WHERE b.id = a.id + " + at + ")")
            + " FROM range(9) a");
    all.put(
        "many slow constants",
        "SELECT "
            + join(
                200,
                ", ",
                at -> "levenshtein(repeat('a', 30000), repeat('b', 30000 + " + at + "))"));
    return all;
  }

  /** Returns queries whose time goes into one function, on one row or within one batch. */
  public static Map<String, String> functions() {
    Map<String, String> all = new LinkedHashMap<>();
    String text = "concat(repeat('a', 300000), id)";
    String longer = "concat(repeat('a', 4000000), id)";
    String part = "concat(repeat('a', 1000000), 'b', repeat('a', 1000000))";
    all.put(
        "LIKE with many wildcards", oneRow(text + " LIKE concat('%', repeat('a_', 20000), 'b%')"));
    all.put("contains with near matches", oneRow("contains(" + longer + ", " + part + ")"));
    all.put("replace with near matches", oneRow("replace(" + longer + ", " + part + ", '')"));
    all.put(
        "substring_index from the end",
        oneRow("substring_index(" + longer + ", " + part + ", -1)"));
    all.put(
        "trim with a long set", oneRow("btrim(" + longer + ", concat(repeat('b', 1000000), 'a'))"));
    all.put(
        "translate with a long list",
        oneRow("translate(" + longer + ", concat(repeat('é', 500000), 'a'), 'x')"));
    all.put(
        "jaro_winkler_similarity",
        oneRow("jaro_winkler_similarity(" + text + ", repeat('b', 300000))"));
    all.put(
        "instr of a later occurrence",
        oneRow("instr(" + longer + ", concat(" + text + ", 'b'), -1, 2)"));
    all.put("levenshtein", oneRow("levenshtein(" + text + ", repeat('b', 300000))"));
    all.put(
        "upper of letters that grow",
        eachRow("length(upper(substring(@, id % 2 + 1)))", "repeat('ß', 100000)"));
    all.put("lower of sigmas", oneRow("lower(concat(repeat('Σ', 2000000), id))"));
    all.put(
        "a regular expression that backtracks",
        oneRow("concat(repeat('a', 60), id) RLIKE '(.*a){20}b'"));
    all.put(
        "a regular expression that reads nothing",
        oneRow("string(id) RLIKE concat(repeat('(|)', 60), '(?!)')"));
    all.put(
        "a long regular expression for each row",
        eachRow("'b' RLIKE concat(@, id, '.')", "repeat('a', 100000)"));
    all.put(
        "a long time pattern for each row",
        eachRow("try_to_timestamp('1', concat(@, id)) IS NULL", "repeat('-', 100000)"));
    String shared = "repeat('ab', 2000000)";
    for (String call :
        new String[] {
          "md5(%s)",
          "hash(%s)",
          "xxhash64(%s)",
          "length(%s)",
          "regexp_count(%s, 'a.')",
          "try_cast(string(%s) AS DOUBLE)",
          "find_in_set('a', %s)"
        }) {
      all.put(
          call.formatted("s") + " of a long value in every row",
          eachRow(call.formatted("substring(binary(@), id % 2 + 1)"), shared));
    }
    all.put(
        "comparisons of a long value in every row",
        eachRow("substring(binary(@), id % 2 * 2 + 1) < binary(@)", shared));
    all.put(
        "greatest of a long value in every row",
        eachRow("length(greatest(substring(binary(@), id % 2 * 2 + 1), binary(@)))", shared));
    all.put(
        "array_contains of a long array",
        eachRow("array_contains(@, -id)", "sequence(1, 1000000)"));
    all.put(
        "an element of a long array",
        eachRow("element_at(@, int(500000 + id % 9))", "split(repeat('a,', 1000000), ',')"));
    all.put(
        "sort_array of structs with floats",
        eachRow(
            "size(sort_array(array_append(@, struct(double(id))))) ",
            "array(" + join(2000, ", ", at -> "struct(double(" + -at + "))") + ")"));
    all.put(
        "a long sequence, sorted",
        "SELECT max(size(sort_array(sequence(id + 5000000, id, -1)))) FROM range(8)");
    all.put(
        "a long array as text",
        "SELECT max(length(string(sequence(id, id + 20000)))) FROM range(1e12)");
    all.put(
        "wide decimals",
        "SELECT max(CAST(id AS DECIMAL(38, 10)) / 3.0000000000000000000000000000001 % 7.1) FROM range(1e12)");
    return all;
  }

  private static String oneRow(String value) {
    return "SELECT " + value + " FROM range(1)";
  }

  /** Computes a value for endless rows, with a constant in place of each {@code @}. */
  private static String eachRow(String value, String constant) {
    return "SELECT max(" + value.replace("@", constant) + ") FROM range(1e12)";
  }

  /** Returns queries whose time goes into one operator. */
  public static Map<String, String> operators() {
    Map<String, String> all = new LinkedHashMap<>();
    String rows = ROWS.formatted(40_000_000);
    String few = ROWS.formatted(3_000_000);
    all.put("a group-by", "SELECT max(s) FROM (SELECT sum(v) AS s FROM " + rows + " GROUP BY k)");
    all.put("distinct counts", "SELECT count(DISTINCT k), count(DISTINCT v) FROM " + rows);
    all.put("a percentile", "SELECT median(k) FROM " + rows);
    all.put(
        "collect_set",
        "SELECT max(size(s)) FROM (SELECT collect_set(k) AS s FROM " + rows + " GROUP BY v % 100)");
    all.put("a hash join", "SELECT sum(a.v + b.v) FROM %s a JOIN %<s b USING (k)".formatted(rows));
    all.put(
        "a broadcast join",
        "SELECT /*+ BROADCAST(b) */ max(b.v) FROM %s a JOIN %s b USING (k)"
            .formatted(ROWS.formatted(1L << 40), ROWS.formatted(8_000_000)));
    all.put(
        "a join on one key",
        "SELECT count(*) FROM %s a JOIN %<s b ON a.v DIV 1e9BD = b.v DIV 1e9BD AND a.v + b.v < 0"
            .formatted(few));
    all.put(
        "a nested loop", "SELECT count(*) FROM %s a JOIN %<s b ON a.v + b.v < 0".formatted(few));
    all.put(
        "a nested loop for NOT EXISTS",
        "SELECT count(*) FROM %s a WHERE NOT EXISTS (SELECT 1 FROM %<s b WHERE a.v + b.v < 0)"
            .formatted(few));
    all.put(
        "a range join",
        "SELECT count(*) FROM %s a JOIN %<s b ON a.k < b.k AND a.v + b.v < 0".formatted(few));
    all.put("a sort", "SELECT * FROM " + rows + " ORDER BY k OFFSET 1000000000");
    all.put(
        "a sort of strings with one prefix",
        "SELECT concat(repeat('a', 100), k) AS s FROM "
            + ROWS.formatted(6_000_000)
            + " ORDER BY s OFFSET 1000000000");
    all.put(
        "a ranking window",
        "SELECT max(r) FROM (SELECT rank() OVER (ORDER BY k) AS r FROM " + rows + ")");
    all.put(
        "a wide sliding window",
        "SELECT max(r) FROM (SELECT max(k) OVER (ORDER BY v ROWS BETWEEN 1000000 PRECEDING AND 1000000 FOLLOWING) AS r FROM "
            + ROWS.formatted(10_000_000)
            + ")");

    all.put(
        "explode",
        "SELECT max(e) FROM (SELECT explode(sequence(id, id + 5000)) AS e FROM range(1e12))");
    all.put(
        "max of a long value in every row",
        eachRow("substring(binary(@), id % 2 * 2 + 1)", "repeat('ab', 2000000)"));
    all.put(
        "a group-by of a long value in every row",
        "SELECT count(*) FROM range(1e12) GROUP BY substring(binary(repeat('ab', 2000000)), id % 2 + 1)");
    return all;
  }
}
