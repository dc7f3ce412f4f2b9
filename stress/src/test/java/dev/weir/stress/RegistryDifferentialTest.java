package dev.weir.stress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.DataFrame;
import dev.weir.Row;
import dev.weir.RowFactory;
import dev.weir.Weir;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Puts random calls of every scalar function in filters, above outer joins and in join keys, where
 * the planner acts on what the function says of itself. The oracle is a plain Java model, which
 * filters and joins the values that a select list gives. {@code -Dweir.seeds=N} runs more.
 */
@Tag("sweep")
class RegistryDifferentialTest {
  private static final int ROWS = 40;
  private static final int ATTEMPTS = 2000;
  private static final Pattern COLUMN = Pattern.compile("@(\\w+)");

  /** Columns, marked by {@code @}, and the constants that some functions need. */
  private static final List<String> ARGUMENTS =
      Stream.concat(
              RandomTable.columns(false).stream().map(name -> "@" + name),
              Stream.of(
                  "@s",
                  "@s",
                  "@ti",
                  "(@id % 3 + 1)",
                  "(@sm % 3)",
                  "array(@s, NULL)",
                  "array(@ar)",
                  "1",
                  "2",
                  "'day'",
                  "'a'",
                  "'yyyy'",
                  "'UTC'",
                  "'mon'",
                  "'2024'"))
          .toList();

  /** Arguments that often go together. */
  private static final List<List<String>> KINDS =
      List.of(
          List.of("@bo", "(@i > 0)"),
          List.of("@ar", "array(@f)", "@d"),
          List.of("@ar", "(@id % 2 + 1)"),
          List.of("array(@ar)", "@ma", "@s"),
          List.of("@s", "(@id % 3 + 1)"),
          List.of("(@sm % 3)", "(@id % 3 + 1)"),
          List.of("@da", "@ts", "@ti"),
          List.of("@ts", "'day'", "'yyyy'"),
          List.of("@s", "'a'"));

  /** Calls that chance would seldom find, for their own syntax or the constants that they need. */
  private static final Map<String, String> WRITTEN =
      Map.ofEntries(
          Map.entry("element_at", "element_at(@ma, @s)"),
          Map.entry("flatten", "flatten(array(@ar, array(@f)))"),
          Map.entry("transform", "transform(@ar, (e, n) -> e + n + @ti)"),
          Map.entry("filter", "filter(@ar, e -> e > @ti)"),
          Map.entry("exists", "exists(@ar, e -> e > @ti)"),
          Map.entry("forall", "forall(@ar, e -> e > @ti)"),
          Map.entry("aggregate", "aggregate(@ar, @d, (t, e) -> greatest(t, e, @f))"),
          Map.entry("reduce", "reduce(@ar, 0, (t, e) -> t + 1, t -> coalesce(@ti, t))"),
          Map.entry("zip_with", "zip_with(@ar, @nu, (l, r) -> coalesce(l, r.a[0], @ti))"),
          Map.entry("map_filter", "map_filter(@ma, (k, v) -> k = 'k' OR @bo)"),
          Map.entry(
              "map_zip_with", "map_zip_with(@ma, map('k', @i), (k, l, r) -> coalesce(r, size(l)))"),
          Map.entry("transform_keys", "transform_keys(@ma, (k, v) -> concat_ws('-', k, @s))"),
          Map.entry("transform_values", "transform_values(@ma, (k, v) -> array_append(v, @s))"),
          Map.entry("from_json", "from_json(to_json(@st), 't STRING, l ARRAY<INT>')"),
          Map.entry("from_csv", "from_csv(concat(@i, ',', @s), 'n INT, t STRING')"),
          Map.entry("to_csv", "to_csv(@st)"),
          Map.entry("schema_of_json", "schema_of_json(to_json(@st))"),
          Map.entry("get_json_object", "get_json_object(to_json(@st), '$.l[0]')"),
          Map.entry("json_array_length", "json_array_length(to_json(@ar))"),
          Map.entry("json_object_keys", "json_object_keys(to_json(@ma))"),
          Map.entry("cast", "CAST(@i AS STRING)"),
          Map.entry("try_cast", "TRY_CAST(@l AS INT)"),
          Map.entry("between", "(@i BETWEEN @ti AND @l)"),
          Map.entry("time_bucket", "time_bucket(INTERVAL 5 HOURS, @ts + @ti * INTERVAL 1 HOUR)"),
          Map.entry("timediff", "timediff(hour, @tn, @ts)"),
          Map.entry("window_time", "window_time(named_struct('start', @ts, 'end', @ts))"),
          Map.entry("try_make_timestamp_ntz", "try_make_timestamp_ntz(@sm, 1, @ti, 2, 3, 4)"),
          Map.entry("raise_error", "if(@id < 0, raise_error(@s), @i)"),
          Map.entry("assert_true", "coalesce(assert_true(@id IS NULL OR @id >= 0), @i)"),
          Map.entry("encode", "encode(@s, 'utf-16')"),
          Map.entry("to_binary", "to_binary(@s, 'utf-8')"),
          Map.entry("to_number", "to_number(@ti, 'S999')"),
          Map.entry("try_to_number", "try_to_number(@sm, '999')"),
          Map.entry("to_char", "to_char(@sm, 'S999')"),
          Map.entry("to_varchar", "to_varchar(@da, 'yyyy')"),
          Map.entry("hmac", "hmac('key', @s)"),
          Map.entry("aes_encrypt", "aes_encrypt(@s, '1234567890abcdef', 'ECB')"),
          Map.entry(
              "aes_decrypt",
              "aes_decrypt(aes_encrypt(@s, '1234567890abcdef', 'ECB'), '1234567890abcdef', 'ECB')"),
          Map.entry("parse_url", "parse_url(concat('http://h/?k=', @ti), 'QUERY', 'k')"),
          Map.entry("url_decode", "url_decode(url_encode(@s))"),
          Map.entry("make_ym_interval", "(@da + make_ym_interval(@ti, @sm))"),
          Map.entry("make_dt_interval", "(@ts + make_dt_interval(@ti, @sm))"),
          Map.entry("make_timestamp", "make_timestamp(@sm, 1, 1, 2, 3, @ti % 3 + 3)"),
          Map.entry("make_timestamp_ltz", "make_timestamp_ltz(@sm, 1, 1, 2, 3, @ti % 3 + 3)"),
          Map.entry("make_timestamp_ntz", "make_timestamp_ntz(@sm, 1, 1, 2, 3, @ti % 3 + 3)"),
          Map.entry("timestampadd", "timestampadd(hour, @ti, @ts)"),
          Map.entry("timestampdiff", "timestampdiff(hour, @tn, @ts)"),
          Map.entry("convert_timezone", "convert_timezone('Europe/Oslo', @tn)"),
          Map.entry("next_day", "next_day(@da, 'mon')"),
          Map.entry("from_utc_timestamp", "from_utc_timestamp(@ts, 'Asia/Tokyo')"),
          Map.entry("to_utc_timestamp", "to_utc_timestamp(@ts, 'Asia/Tokyo')"),
          Map.entry("extract", "extract(day FROM @da)"),
          Map.entry("date_part", "date_part('day', @da)"),
          Map.entry("datepart", "datepart('hour', @ts)"),
          Map.entry("regexp_extract_all", "regexp_extract_all(@s, '(a)')"),
          Map.entry("regexp_extract", "regexp_extract(@s, '(a)')"),
          Map.entry("slice", "slice(@ar, 1, abs(@sm % 3))"),
          Map.entry("map_contains_key", "map_contains_key(@ma, @s)"));

  /** These give another value each time, so no model can follow them. */
  private static final Set<String> CHANGING =
      Set.of(
          "rand",
          "randn",
          "randstr",
          "uniform",
          "random",
          "uuid",
          "shuffle",
          "monotonically_increasing_id",
          "spark_partition_id",
          "now",
          "current_timestamp",
          "localtimestamp",
          "current_date",
          "curdate");

  private Weir weir;
  private Random random;

  static IntStream seeds() {
    return IntStream.range(0, Math.ceilDiv(Integer.getInteger("weir.seeds", 4), 16));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyFunctionInEveryPlace(int seed) {
    random = new Random(seed * 7919L);
    try (Weir engine = Weir.builder().memory("64m").threads(2).open()) {
      weir = engine;
      for (String name : List.of("a", "b")) {
        List<Row> rows = RandomTable.rows(ROWS, random);
        for (int column = 1; column <= RandomTable.FIELDS.size(); column++) {
          // Every column has a null, beside values of the others.
          Row row = rows.get(column);
          Object[] values = IntStream.range(0, row.size()).mapToObj(row::get).toArray();
          values[column] = null;
          rows.set(column, RowFactory.create(values));
        }
        RandomTable.load(name, rows, weir);
        weir.sql("CACHE TABLE " + name);
      }

      for (String function :
          Functions.families().values().stream().flatMap(List::stream).toList()) {
        // Windows add rows, and so are no calls by the time that a query is planned.
        if (!CHANGING.contains(function) && !function.matches("(session_)?window")) {
          weir.conf().set("time.zone", any(List.of("UTC", "America/Sao_Paulo")));
          weir.conf().set("broadcast.threshold", any(List.of("-1", "10m")));
          String call = draw(function);
          filter(call, "a x", "x");
          filter(
              call,
              "a x " + any(List.of("LEFT", "RIGHT", "FULL")) + " JOIN b y ON x.id = y.id + 10",
              "x",
              "y");
          join(call);
        }
      }
    }
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /**
   * Returns a call that no row makes fail: of a few such, the one with the most columns as
   * arguments.
   */
  private String draw(String function) {
    if (WRITTEN.containsKey(function)) {
      return WRITTEN.get(function);
    }
    TreeMap<Long, String> byColumns = new TreeMap<>();
    for (int attempt = 0, found = 0;
        found < 4 && attempt < (found == 0 ? ATTEMPTS : 60);
        attempt++) {
      List<String> choices = attempt % 2 == 0 ? ARGUMENTS : any(KINDS);
      List<String> arguments =
          Stream.generate(() -> any(choices))
              .limit(attempt == 50 ? 0 : any(List.of(1, 2, 2, 3, 3, 4)))
              .toList();
      String call = text(function, arguments);
      if (works(call)) {
        byColumns.put(
            arguments.stream().filter(argument -> argument.startsWith("@")).distinct().count(),
            call);
        found++;
      }
    }
    assertThat(byColumns).as("calls of " + function).isNotEmpty();
    return byColumns.lastEntry().getValue();
  }

  private static String text(String function, List<String> arguments) {
    boolean infix = function.matches("\\W+|div|like|in|and|or|case") && !function.equals("~");
    return arguments.isEmpty() || (infix && arguments.size() < 2)
        ? function + "()"
        : "(" + SqlText.call(function, arguments) + ")";
  }

  private boolean works(String call) {
    try {

      weir.sql(
              "SELECT count(%s) FROM (SELECT * FROM a UNION ALL SELECT * FROM b) x"
                  .formatted("string(" + on(call, "x") + ")"))
          .first();
      return true;
    } catch (WeirException e) {
      assertThat(e.code()).as(call).isNotEqualTo(ErrorCode.INTERNAL);
      return false;
    }
  }

  /** Takes each column from any of some tables. */
  private String on(String call, String... tables) {
    return COLUMN.matcher(call).replaceAll(column -> any(List.of(tables)) + "." + column.group(1));
  }

  /**
   * A condition, its negation and its null case each keep just their own rows, and together keep
   * all.
   */
  private void filter(String call, String from, String... tables) {
    String value = on(call, tables);
    String test =
        any(List.of("string(%s) <> '?'", "string(%s) < '5'", "%s IS NOT NULL")).formatted(value);
    if (weir.sql("SELECT " + value + " FROM " + from)
        .schema()
        .field(0)
        .dataType()
        .equals(DataTypes.BooleanType)) {
      test = value;
    }
    String columns =
        Stream.of(tables)
            .flatMap(table ->
                Stream.concat(
                        Stream.of("id"),
                        COLUMN.matcher(call).results().map(column -> column.group(1)))
                    .map(column -> table + "." + column))
            .collect(Collectors.joining(", "));
    List<Row> all;
    try {
      all =
          weir.sql("SELECT struct(%s), %s FROM %s".formatted(columns, test, from)).collectAsList();
    } catch (WeirException e) {
      // A join makes pairs and nulls that no one row has.
      assertThat(tables).as(e.getMessage()).hasSize(2);
      assertThat(e.code()).isNotEqualTo(ErrorCode.INTERNAL);
      return;
    }
    List<String> conditions = List.of(test, "NOT (" + test + ")", "(" + test + ") IS NULL");
    List<Boolean> outcomes = Arrays.asList(true, false, null);
    for (int at = 0; at < conditions.size(); at++) {
      Boolean outcome = outcomes.get(at);
      // The sort holds the rows, in a layout that has no room for a null that was ruled out.
      String query =
          "SELECT %s FROM %s WHERE %s ORDER BY 1".formatted(columns, from, conditions.get(at));
      assertThat(rows(query))
          .as(query)
          .containsExactlyInAnyOrderElementsOf(
              all.stream()
                  .filter(row -> Objects.equals(row.get(1), outcome))
                  .map(row -> DifferentialTest.text(row.get(0)))
                  .toList());
    }
  }

  private void join(String call) {
    DataFrame keys = weir.sql("SELECT id, " + on(call, "x") + " FROM a x");
    if (keys.schema().holds(DataType.Kind.MAP)) {
      return;
    }
    boolean outer = random.nextBoolean();
    List<String> carried = COLUMN.matcher(call).results().map(column -> column.group(1)).toList();
    List<Row> right = weir.sql("SELECT id, " + on(call, "y") + " FROM b y").collectAsList();
    String columns =
        Stream.concat(Stream.of("id"), carried.stream())
            .map(name -> "x." + name)
            .collect(Collectors.joining(", "));
    List<String> expected = new ArrayList<>();
    for (Row left :
        weir.sql("SELECT struct(%s), %s FROM a x".formatted(columns, on(call, "x")))
            .collectAsList()) {
      String key = DifferentialTest.text(left.get(1));
      List<Object> partners =
          right.stream()
              .filter(row ->
                  !left.isNullAt(1)
                      && !row.isNullAt(1)
                      && DifferentialTest.text(row.get(1)).equals(key))
              .map(row -> row.get(0))
              .toList();
      (outer && partners.isEmpty() ? Collections.singletonList(null) : partners)
          .forEach(id -> expected.add(DifferentialTest.text(Arrays.asList(left.get(0), id))));
    }
    String query =
        "SELECT struct(%s), y.id FROM a x %s JOIN b y ON %s = %s"
            .formatted(columns, outer ? "LEFT" : "INNER", on(call, "x"), on(call, "y"));
    assertThat(rows(query).stream().sorted().toList())
        .as(query)
        .isEqualTo(expected.stream().sorted().toList());
  }

  private List<String> rows(String query) {
    return weir.sql(query).collectAsList().stream().map(DifferentialTest::text).toList();
  }
}
