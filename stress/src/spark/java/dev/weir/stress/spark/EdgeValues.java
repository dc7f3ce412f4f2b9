package dev.weir.stress.spark;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** For each type, the text of values at which functions tend to go wrong. */
final class EdgeValues {
  static final Map<String, List<String>> BY_TYPE = new LinkedHashMap<>();

  static {
    define("boolean", "true|false");
    define("tinyint", "0|1|-1|2|127|-128|15|-25");
    define("smallint", "0|-1|3|32767|-32768");
    define("int", "0|1|-1|2|3|-2|5|12|20|31|65|200|256|2024|-2500|2147483647|-2147483648");
    define(
        "bigint", "0|1|-1|7|1700000000|-86401|4294967296|9223372036854775807|-9223372036854775808");
    define("float", "0|-0.0|1.5|-2.5|0.1|3.4028235E38|NaN|Infinity");
    define(
        "double",
        "0|-0.0|1|-1|0.5|2.5|-3.5|0.285|123456.789|1e-7|1e19|1.7976931348623157E308|NaN|Infinity|-Infinity");
    define("decimal(10,2)", "0|0.05|-0.50|1.25|2.50|-3.55|59.99|99999999.99|-99999999.99");
    define(
        "decimal(38,18)",
        "0|1.5|-2.5|0.000000000000000001|12345.678901234567890123|-99999999999999999999.999999999999999999");
    define(
        "string",
        "| |a|aa|A b|  padded  |a,b,,c|,|abcabcabcabcabc aaa|héllo wörld ß|😀x😀|é|12|-1.5| 7 |1e3|NaN|true|fF0|YWJj|YQ==|%|a_%|\\|(a)(b)?|[a-c]+|^.|(|$1"
            + "|2024-02-29|2023-02-29|2024-1-5 3:04:05.678|1969-12-31 23:59:59|2024-01-31T10:00:00+02:00|yyyy-MM-dd|year|MM|week|QUARTER|hour|tue|Europe/Oslo|-03:30");
    define("binary", "|a|abcabcabcabcabc|é|" + "long".repeat(30));
    define(
        "date",
        "1970-01-01|1969-12-31|2024-02-29|2023-01-31|2021-01-03|2024-12-30|2018-11-04|2024-03-31|1582-10-10|0001-01-01|9999-12-31");
    String times =
        "1970-01-01|1969-12-31 23:59:59.999999|2024-02-29 12:30:45.123456|2024-03-31 02:30:00|2023-10-29 02:30:00|2023-01-31 00:00:01|2023-10-29 01:30:00Z|2024-03-30 02:30:00|2018-11-04 12:00:00|2150-07-01 12:00:00|0001-01-01|9999-12-31 23:59:59";
    define("timestamp", times);
    define("timestamp_ntz", times);
    define(
        "interval day to second",
        "0 0:0:0|1 0:0:0|-1 2:3:4.000005|0 0:0:0.5|0 1:30:0|182 0:0:0|106751991 04:00:54.775807|-106751991 04:00:54.775808");
    define("interval year to month", "0-0|0-1|-0-5|1-0|2-7|178956970-7|-178956970-8");
  }

  private EdgeValues() {}

  private static void define(String type, String values) {
    List<String> all = new ArrayList<>(List.of(values.split("\\|", -1)));
    all.add(null);
    BY_TYPE.put(type, all);
  }

  /** Returns every combination of values of some types, or a seeded sample if they are many. */
  static List<List<String>> rows(List<String> types, int most) {
    List<List<String>> rows = product(types.stream().map(BY_TYPE::get).toList());
    Collections.shuffle(rows, new Random(1));
    return rows.subList(0, Math.min(most, rows.size()));
  }

  static List<List<String>> product(List<List<String>> choices) {
    List<List<String>> rows = new ArrayList<>(List.of(List.of()));
    for (List<String> column : choices) {
      rows =
          rows.stream()
              .flatMap(row ->
                  column.stream()
                      .map(value -> Stream.concat(row.stream(), Stream.of(value)).toList()))
              .collect(Collectors.toCollection(ArrayList::new));
    }
    return rows;
  }
}
