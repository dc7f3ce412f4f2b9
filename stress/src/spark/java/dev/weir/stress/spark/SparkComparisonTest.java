package dev.weir.stress.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.DataFrame;
import dev.weir.Row;
import dev.weir.RowFactory;
import dev.weir.Weir;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.function.registry.Functions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds every function, operator and cast to real Spark. {@code -Dweir.only=REGEX} picks some. */
class SparkComparisonTest {
  private static final List<String> ALL = List.copyOf(EdgeValues.BY_TYPE.keySet());
  private static final List<String> PAIRED =
      List.of("int", "bigint", "double", "decimal(10,2)", "string", "date", "timestamp");
  private static final List<String> TRIPLED = List.of("int", "string");
  private static final Set<String> INFIX = Set.of("and", "or", "div");

  /** These differ from call to call, or have a form of their own among the written ones. */
  private static final Pattern APART =
      Pattern.compile(
          "rand.*|uuid|now|cur.*|localtimestamp|spark_partition_id|monoton.*|(try_)?cast|case|in|between|sequence|(session_)?window.*|raise_error|aes_encrypt|uniform|version|.*user");

  /** The second argument of these is a size, so the largest int is not among its values. */
  private static final Set<String> SIZED =
      Set.of("lpad", "rpad", "repeat", "space", "format_number");

  private static final String ZONE = "spark.sql.session.timeZone";

  private static Pattern known;
  private static RealSpark spark;
  private Weir weir;
  private final List<String> differences = new ArrayList<>();

  @BeforeAll
  static void startSpark() throws IOException {
    known = Pattern.compile(lines("known.txt").collect(Collectors.joining("|")));
    spark = new RealSpark();
  }

  @AfterAll
  static void stopSpark() {
    spark.close();
  }

  @BeforeEach
  void open() {
    weir = Weir.builder().memory("256m").threads(1).open();
  }

  @AfterEach
  void close() {
    spark.session.conf().set(ZONE, "UTC");
    weir.close();

    assertThat(differences.isEmpty()).as(String.join("\n", differences)).isTrue();
  }

  private static boolean isPicked(String name) {
    return name.matches(System.getProperty("weir.only", ".*"));
  }

  static Stream<String> functions() {
    return Functions.families().values().stream()
        .flatMap(List::stream)
        .filter(name -> !APART.matcher(name).matches());
  }

  @ParameterizedTest
  @MethodSource("functions")
  void everyFunctionOnEveryTypeThatItTakes(String name) {
    if (isPicked(name)) {
      compareCalls(name);
    }
  }

  private void compareCalls(String name) {
    boolean operator = !name.matches("\\w+|~") || INFIX.contains(name);
    for (int count = 0; count <= 3; count++) {
      String call =
          operator
              ? "(? " + name + " ?)"
              : name + "(" + String.join(", ", Collections.nCopies(count, "?")) + ")";
      List<String> types = count == 3 ? TRIPLED : count == 1 || operator ? ALL : PAIRED;
      if (!operator || count == 2) {
        EdgeValues.product(Collections.nCopies(count, types))
            .forEach(chosen -> compare(call, chosen, SIZED.contains(name)));
      }
    }
  }

  /**
   * Clocks change at night in the first zone, at midnight in the second, and by half an hour in the
   * third.
   */
  @ParameterizedTest
  @ValueSource(strings = {"Europe/Oslo", "America/Sao_Paulo", "Australia/Lord_Howe"})
  void timesInAZone(String zone) throws IOException {
    if (!isPicked(zone)) {
      return;
    }
    weir.conf().set(ZONE, zone);
    spark.session.conf().set(ZONE, zone);
    Functions.families().entrySet().stream()
        .filter(family -> family.getKey().contains("date"))
        .flatMap(family -> family.getValue().stream())
        .filter(name -> !APART.matcher(name).matches())
        .forEach(this::compareCalls);
    List<String> times = List.of("date", "timestamp", "timestamp_ntz", "string");
    for (List<String> pair : EdgeValues.product(List.of(times, times))) {
      Stream.of("? - ?", "? < ?", "coalesce(?, ?)").forEach(form -> compare(form, pair, false));
      Stream.of("CAST(? AS %s)", "TRY_CAST(? AS %s)", "CAST(array(?) AS array<%s>)")
          .forEach(form -> compare(form.formatted(pair.getLast()), pair.subList(0, 1), false));
    }
    forms().filter(line -> line.matches(".*(date|time).*")).forEach(this::compareForm);
  }

  @Test
  void everyCast() {
    for (List<String> pair : EdgeValues.product(List.of(ALL, ALL, List.of("CAST", "TRY_CAST")))) {
      if (isPicked("cast")) {
        compare(pair.get(2) + "(? AS " + pair.get(1) + ")", pair.subList(0, 1), false);
      }
    }
  }

  static Stream<String> forms() throws IOException {
    return lines("forms.txt");
  }

  static Stream<String> lines(String file) throws IOException {
    return Files.readAllLines(Path.of("src/spark", file)).stream()
        .filter(line -> !line.isBlank() && !line.startsWith("#"));
  }

  @ParameterizedTest
  @MethodSource("forms")
  void formsWithConstantsAndWords(String line) {
    if (isPicked("forms") || isPicked(line)) {
      compareForm(line);
    }
  }

  private void compareForm(String line) {
    String[] parts = line.split(" :: ", -1);
    List<List<String>> types =
        Stream.of(parts)
            .skip(1)
            .map(choices ->
                choices.equals("*")
                    ? ALL
                    : Stream.of(choices.split(" ", -1))
                        .map(type -> type.replace('-', ' '))
                        .toList())
            .toList();
    EdgeValues.product(types).forEach(chosen -> compare(parts[0], chosen, false));
  }

  @Test
  void seededRandomNumbersAndPartitions() {
    String random = "SELECT rand(0), rand(-7), randn(42) FROM range(0, 5, 1, 1)";
    assertThat(weir.sql(random).collectAsList())
        .hasToString(spark.session.sql(random).collectAsList().toString());
    EdgeValues.BY_TYPE.forEach((type, values) -> {
      String rows =
          values.stream()
              .map(value -> value == null ? "(NULL)" : "('" + value.replace("\\", "\\\\") + "')")
              .collect(Collectors.joining(", "));
      String query =
          "SELECT col1, spark_partition_id() FROM (SELECT /*+ REPARTITION(7, k) */ col1, CAST(col1 AS "
              + type
              + ") k FROM VALUES "
              + rows
              + ")";
      assertThat(weir.sql(query).collectAsList().stream().map(Row::toString))
          .as(type)
          .containsExactlyInAnyOrderElementsOf(
              spark.session.sql(query).collectAsList().stream().map(Object::toString).toList());
    });
  }

  /** Weir may take types that Spark refuses, and refuse as unsupported, but never differ. */
  private void compare(String form, List<String> types, boolean small) {
    String expression = form;
    for (int at = 0; at < types.size(); at++) {
      expression = expression.replaceFirst("\\?", "CAST(s" + at + " AS " + types.get(at) + ")");
    }
    String label = form + " " + types;
    String type;
    try {
      type = table(List.of()).selectExpr(expression).schema().field(0).dataType().simpleString();
    } catch (WeirException e) {
      String sparks =
          e.code() == ErrorCode.UNSUPPORTED || e.detail().matches(".*` takes \\d.*")
              ? null
              : spark.type(expression);
      if (sparks != null && !e.detail().contains(" constant")) {
        differences.add(label + " is refused: " + e.getMessage());
      }
      return;
    }
    String sparks = spark.type(expression);
    if (sparks == null) {
      return;
    } else if (!sparks.equals(type)) {
      differences.add(label + " is " + type + ", not " + sparks);
      return;
    }
    List<List<String>> rows =
        EdgeValues.rows(types, 700).stream()
            .filter(row ->
                !small
                    || row.stream()
                        .noneMatch(value ->
                            value != null && value.matches("-?[\\d.]{7,}.*|.*(e19|E38|Infinity)")))
            .toList();
    String shown =
        type.equals("binary") || type.equals("string")
            ? "hex(" + expression + ")"
            : "CAST(" + expression + " AS STRING)";
    compareRows(label, shown, rows, spark.evaluate(shown, rows));
  }

  private void compareRows(
      String label, String expression, List<List<String>> rows, List<String> expected) {
    // Rows with answers run as one batch. Of those that fail, some run one by one.
    Map<Boolean, List<Integer>> fails =
        IntStream.range(0, rows.size())
            .boxed()
            .collect(Collectors.partitioningBy(row -> RealSpark.FAILS.equals(expected.get(row))));
    List<Integer> doubtful = new ArrayList<>(fails.get(true).stream().limit(25).toList());
    List<String> batch = evaluate(expression, fails.get(false).stream().map(rows::get).toList());
    for (int at = 0; at < batch.size(); at++) {
      if (!Objects.equals(batch.get(at), expected.get(fails.get(false).get(at)))) {
        doubtful.add(fails.get(false).get(at));
      }
    }
    boolean explained = false;
    for (int row : doubtful) {
      String actual = evaluate(expression, List.of(rows.get(row))).getFirst();
      // Which operand is computed first, the null or the one that fails, is not defined.
      boolean either =
          rows.get(row).stream().anyMatch(Objects::isNull)
              && (actual == null
                  ? RealSpark.FAILS.equals(expected.get(row))
                  : actual.equals(RealSpark.FAILS) && expected.get(row) == null);
      String difference =
          label + " " + rows.get(row) + " gives " + actual + ", not " + expected.get(row);
      boolean allowed = either || known.matcher(difference).find();
      explained |= allowed;
      if (!Objects.equals(actual, expected.get(row)) && !allowed) {
        differences.add(difference);
        return;
      }
    }
    if (!explained && doubtful.stream().anyMatch(fails.get(false)::contains)) {
      differences.add(label + " differs in a batch, but not row by row");
    }
  }

  private List<String> evaluate(String expression, List<List<String>> rows) {
    try {
      return table(rows).selectExpr(expression).collectAsList().stream()
          .map(row -> row.getString(0))
          .toList();
    } catch (WeirException e) {
      assertThat(e.code()).as(expression + rows + e).isNotEqualTo(ErrorCode.INTERNAL);
      return Collections.nCopies(rows.size(), RealSpark.FAILS);
    }
  }

  private DataFrame table(List<List<String>> rows) {
    return weir.createDataFrame(
        rows.stream().map(row -> RowFactory.create(Arrays.copyOf(row.toArray(), 3))).toList(),
        "s0 STRING, s1 STRING, s2 STRING");
  }
}
