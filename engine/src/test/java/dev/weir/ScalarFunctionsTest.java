package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.expressions.function.registry.Functions;
import java.lang.reflect.Method;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The full comparison with Spark is in the stress module. These are quick, and need no Spark. */
class ScalarFunctionsTest extends EngineFixture {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          trim(LEADING 'é0' FROM '0é01 0'), btrim('xax', 'x'), rtrim(' a  ') => [1 0,a, a]
          locate('b', 'ébéb', 3), instr('abc', 'z'), position('' IN 'a') => [4,0,1]
          replace('a.b.c', '.', '::'), split_part('a,b,c', ',', -1), substring_index('a.b.c', '.', -2) => [a::b::c,c,b.c]
          left('😀ab', 2), right('ab😀', 2), reverse('abcdefghi😀'), initcap('éa bC') => [😀a,b😀,😀ihgfedcba,Éa Bc]
          translate('abcé', 'éab', '12'), levenshtein('kitten', 'sitting'), ascii('é'), chr(233) => [2c1,3,233,é]
          concat_ws('-', NULL, 1, NULL, 'b'), overlay('Spark' PLACING '_' FROM 2 FOR 3), elt(2, 'a', 'b') => [1-b,S_k,b]
          hex(-1), hex('é'), string(unhex('F41')) = chr(15) || 'A', base64('ab'), string(unbase64('YWI=')) => [FFFFFFFFFFFFFFFF,C3A9,true,YWI=,ab]
          md5('abc'), crc32('abc'), left(sha2('abc', 256), 8) => [900150983cd24fb0d6963f7d28e17f72,891568578,ba7816bf]
          regexp_extract('é12-34', '([0-9]+)-(.)', 2), regexp_replace('aéa', '(a)', '<$1>'), 'ab' RLIKE '^b', 'É' ILIKE 'é' => [3,<a>é<a>,false,true]
          ceil(-1.5), floor(-0.01, 1), bround(2.5), bround(0.35D, 1), ceil(1.1D), ln(0), log(2, 8) => [-1,-0.1,2,0.4,2,null,3.0]
          greatest(1, NULL, 2.5), least('b', 'a', NULL), nanvl(double('NaN'), 1), try_add(2147483647, 1), try_divide(1, 'x') => [2.5,a,1.0,null,null]
          5 & 3, 5 | 2, ~5, shiftleft(1, 33), shiftrightunsigned(-1L, 60), typeof(1Y ^ 1S) => [1,7,-6,2,15,smallint]
          rand(0) => [0.7604953758285915]
          format_number(1234567.125, 2), format_number(-0.5D, 0), format_string('%s-%03d', NULL, 7), conv('-ff', 16, -10) => [1,234,567.12,-0,null-007,-255]
          width_bucket(3, 10, 0, 5), find_in_set('b', 'ab,,b'), bit_get(5, 2), decode(NULL, 1, 'a', NULL, 'b'), uuid() = uuid(), levenshtein('ab', 'cde', 2) => [4,3,1,b,false,-1]
          DATE '2024-01-31' + INTERVAL '1' MONTH, DATE '2024-01-31' - INTERVAL 36 HOURS, DATE '2024-01-31' + 2 * INTERVAL '1-1' YEAR TO MONTH => [2024-02-29,2024-01-29 12:00:00,2026-03-31]
          months_between('1997-02-28 10:30:00', '1996-10-30'), timestampdiff(MONTH, DATE '2024-01-31', DATE '2024-02-29'), next_day('2024-02-29', 'th') => [3.94959677,0,2024-03-07]
          to_timestamp('5 feb 24 1:02 PM', 'd MMM yy h:mm a'), to_date('20240229', 'yyyyMMdd'), try_to_timestamp('2023-02-29', 'y-M-d') => [2024-02-05 13:02:00,2024-02-29,null]
          from_utc_timestamp('2024-03-31 01:00:00', 'Europe/Oslo'), unix_timestamp('1970-01-02 00:00:00'), extract(SECOND FROM timestamp_millis(1500)) => [2024-03-31 03:00:00,86400,1.500000]
          """)
  void answersAreSparks(String items, String expected) {
    assertThat(rows("SELECT " + items)).containsExactly(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          INTERVAL 1 DAY < INTERVAL 1 YEAR => TYPE_MISMATCH
          coalesce(INTERVAL 1 DAY, 1) => TYPE_MISMATCH
          current_date + current_date => TYPE_MISMATCH
          now() + INTERVAL '1-13' YEAR TO MONTH => SYNTAX_ERROR
          now() + INTERVAL 2000000 YEARS => ARITHMETIC_OVERFLOW
          make_date(2023, 2, 29) => INVALID_ARGUMENT
          to_date('x', 'yyyy') => INVALID_CAST
          date_format(now(), 'YYYY') => INVALID_ARGUMENT
          'a' RLIKE '(' => INVALID_ARGUMENT
          repeat('ab', 100000) RLIKE '^(a|b)*c' => LIMIT_EXCEEDED
          replace(repeat('a', 99999), 'a', repeat('b', 99999)) => LIMIT_EXCEEDED
          """)
  void mistakesAreCoded(String item, String code) {
    assertThatThrownBy(() -> rows("SELECT " + item)).hasMessageStartingWith("[" + code + "]");
  }

  @Test
  void theCalendarIsJavas() {
    String fields =
        "year(d), month(d), day(d), dayofyear(d), weekday(d) + 1, weekofyear(d), last_day(d), add_months(d, 13), trunc(d, 'quarter'), make_date(year(d), month(d), day(d))";
    String days =
        "SELECT date_from_unix_date(IF(id < 3000, id - 1500, pmod(xxhash64(id), 4000000000) - 2000000000)) d FROM range(6000)";
    for (Row row : weir.sql("SELECT d, " + fields + " FROM (" + days + ")").collectAsList()) {
      LocalDate date = row.getLocalDate(0);
      assertThat(row)
          .isEqualTo(
              RowFactory.create(
                  date,
                  date.getYear(),
                  date.getMonthValue(),
                  date.getDayOfMonth(),
                  date.getDayOfYear(),
                  date.getDayOfWeek().getValue(),
                  date.get(java.time.temporal.IsoFields.WEEK_OF_WEEK_BASED_YEAR),
                  date.withDayOfMonth(date.lengthOfMonth()),
                  date.plusMonths(13),
                  date.with(java.time.temporal.IsoFields.DAY_OF_QUARTER, 1),
                  date));
    }
  }

  @Test
  void theClockStandsStillInAQueryButNotInAView() {
    weir.sql("CREATE TEMP VIEW clock AS SELECT now() t, current_timestamp u FROM range(100000)");
    Instant before = Instant.now().minusNanos(1000);
    Row row = weir.sql("SELECT min(t), max(u) FROM clock").first();
    assertThat(row.getInstant(0)).isEqualTo(row.getInstant(1)).isAfter(before);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "repeat('a', 200) RLIKE r'(.*a){40}b\\1'",
        "levenshtein(repeat('a', 2000000), repeat('b', 2000000))"
      })
  void endlessWorkOnOneValueStopsAtTheTimeout(String item) {
    weir.conf().set("query.timeout", "200ms");
    // Once as a constant, which the planner would compute.
    for (String query :
        List.of(
            "SELECT " + item,
            "SELECT " + item.replaceFirst("'a'", "chr(97 + id)") + " FROM range(1)")) {
      assertThatThrownBy(() -> rows(query)).hasMessageStartingWith("[TIMEOUT]");
    }
  }

  @Test
  void everyMethodNamesAFunctionAndGivesItTheRightNumberOfArguments()
      throws ReflectiveOperationException {
    Set<String> scalars =
        Functions.families().values().stream().flatMap(List::stream).collect(Collectors.toSet());
    Map<Class<?>, Object> samples =
        Map.of(
            Column.class,
            functions.lit(null),
            Column[].class,
            new Column[] {functions.lit(1), functions.lit(2)},
            String.class,
            "x",
            String[].class,
            new String[0],
            int.class,
            1,
            boolean.class,
            true,
            long.class,
            1L,
            double.class,
            1.0,
            Object.class,
            1);
    for (Method method : functions.class.getMethods()) {
      // These take only arguments of their own kinds.
      if (scalars.contains(method.getName())
          && !method
              .getName()
              .matches(
                  "i?like|(session_)?window\\w*|time_bucket|(try_)?make_timestamp\\w*|(try_)?to_number|named_struct|arrays_zip|map_\\w+|(from|to)_(json|csv)|schema_of_\\w+")
          && samples.keySet().containsAll(List.of(method.getParameterTypes()))) {
        method.setAccessible(true);
        Column column =
            (Column)
                method.invoke(
                    null, Stream.of(method.getParameterTypes()).map(samples::get).toArray());
        assertThat(weir.range(1).toDF("x").select(column).columns())
            .as(method.toString())
            .hasSize(1);
      }
    }
    assertThat(
            rows(
                weir.range(1)
                    .select(
                        functions.ltrim(functions.lit("xax"), "x"),
                        functions.concat_ws("-", functions.lit(1), functions.lit(2)))))
        .containsExactly("[ax,1-2]");
    Column text = functions.lit("a%");
    Column pattern = functions.lit("A!%");
    Column escape = functions.lit("!");
    assertThat(
            rows(
                weir.range(1)
                    .select(
                        functions.like(text, pattern, escape),
                        functions.ilike(text, pattern, escape),
                        functions.like(text, text),
                        functions.ilike(text, pattern))))
        .containsExactly("[false,true,true,false]");
  }
}
