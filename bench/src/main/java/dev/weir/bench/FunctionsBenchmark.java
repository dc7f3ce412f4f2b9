package dev.weir.bench;

import dev.weir.bench.peers.LoadedPeers;
import dev.weir.bench.peers.Peer;
import dev.weir.bench.peers.Tables;
import dev.weir.bench.reports.Answers;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The scalar functions over a million rows in memory, beside DuckDB. Aliases are left out. */
@State(Scope.Benchmark)
public class FunctionsBenchmark {
  private static final int ROWS = 1_000_000;

  /**
   * An expression, and how DuckDB says the same if it does so in other words. Those named so run in
   * a zone whose clocks change.
   */
  public enum Job {
    ADD("n + m"),
    SUBTRACT("n - m"),
    MULTIPLY("n * m"),
    DIVIDE("n / m"),
    QUOTIENT("n div m", "n // m"),
    REMAINDER("n % m"),
    PMOD("pmod(n, m)", "(n % m + m) % m"),
    DECIMAL_PRODUCT("p * p"),
    TRY_ADD("try_add(n, m)", "try(n + m)"),
    ABS("abs(n)"),
    NEGATE("-n"),
    ROUND("round(x, 2)"),
    ROUND_DECIMAL("round(p, 1)"),
    BROUND("bround(x, 2)", "round_even(x, 2)"),
    CEIL("ceil(x)", "ceil(x)::BIGINT"),
    FLOOR_DECIMAL("floor(p)"),
    SQRT("sqrt(x)"),
    CBRT("cbrt(x)"),
    EXP("exp(u)"),
    EXPM1("expm1(u)", "exp(u) - 1"),
    LN("ln(x)"),
    LOG10("log10(x)"),
    LOG2("log2(x)"),
    LOG1P("log1p(x)", "ln(1 + x)"),
    LOG("log(3, x)"),
    POWER("power(x, u)"),
    HYPOT("hypot(x, u)", "sqrt(x * x + u * u)"),
    SIN("sin(x)"),
    COS("cos(x)"),
    TAN("tan(u)"),
    COT("cot(u + 1)"),
    ASIN("asin(u)"),
    ACOS("acos(u)"),
    ATAN("atan(x)"),
    ATAN2("atan2(x, u)"),
    SINH("sinh(u)"),
    COSH("cosh(u)"),
    TANH("tanh(u)"),
    ASINH("asinh(x)"),
    ACOSH("acosh(x + 1)"),
    ATANH("atanh(u)"),
    SEC("sec(u)", "1 / cos(u)"),
    RINT("rint(x)", "round_even(x, 0)"),
    RANDN("randn() < 99", "sqrt(-2 * ln(1 - random())) * cos(2 * pi() * random()) < 99"),
    WIDTH_BUCKET(
        "width_bucket(x, 0, 2048, 10)",
        "if(x < 0, 0, least(floor(10 * x / 2048)::BIGINT + 1, 11))"),
    BIT_GET("bit_get(m, k)", "(m >> k) & 1"),
    DECODE("decode(k, 1, n, 2, m)", "CASE k WHEN 1 THEN n WHEN 2 THEN m END"),
    UUID("length(uuid())", "length(uuid()::STRING)"),
    FIND_IN_SET("find_in_set('b', concat(t, ',b'))", "list_position(split(t || ',b', ','), 'b')"),
    FORMAT_NUMBER("format_number(x, 2)", "format('{:,.2f}', x)"),
    FORMAT_STRING("format_string('%s: %5d', t, k)", "printf('%s: %5d', t, k)"),
    CONV("conv(digits, 10, 16)", "to_base(digits::BIGINT, 16)"),
    CRC32("crc32(s) = 0.5", "hash(s) = 0.5"),
    REGEXP_INSTR("regexp_instr(s, 'o[a-z]')", "instr(s, regexp_extract(s, 'o[a-z]'))"),
    DEGREES("degrees(x)"),
    SIGN("sign(x)", "sign(x)::DOUBLE"),
    FACTORIAL("factorial(k)"),
    ISNAN("isnan(z)"),
    NANVL("nanvl(z, u)", "if(isnan(z), u, z)"),
    RAND("rand() < 2", "random() < 2"),
    BIT_AND("n & m"),
    BIT_NOT("~n"),
    SHIFT("shiftleft(m, k)", "m << k"),
    BIT_COUNT("bit_count(m)"),
    LESS("n < m"),
    STRING_EQUAL("t = 'name-77'"),
    BETWEEN("n BETWEEN 5 AND m"),
    IN("m IN (1, 5, 9, 77)"),
    GREATEST("greatest(n, m)"),
    LEAST_STRING("least(s, t)"),
    CASE("CASE WHEN k < 9 THEN n ELSE m END"),
    COALESCE("coalesce(nullif(k, 3), 0)"),
    INT_TO_STRING("CAST(n AS STRING)"),
    STRING_TO_INT("CAST(digits AS INT)"),
    DOUBLE_TO_STRING("length(CAST(x AS STRING)) > 0"),
    STRING_TO_DOUBLE("CAST(digits AS DOUBLE)"),
    DOUBLE_TO_DECIMAL("CAST(x AS DECIMAL(12, 2))"),
    DATE_TO_STRING("CAST(d AS STRING)"),
    STRING_TO_DATE("CAST(iso AS DATE)"),
    LENGTH("length(s)"),
    OCTET_LENGTH("octet_length(s)", "strlen(s)"),
    UPPER("upper(s)"),
    LOWER("lower(s)"),
    SUBSTRING("substring(s, 3, 8)"),
    LEFT("left(s, 5)"),
    RIGHT("right(s, 5)"),
    CONCAT("concat(s, t)"),
    CONCAT_WS("concat_ws('-', s, t)"),
    LPAD("lpad(t, 20, '*')"),
    REPEAT("repeat(t, 3)"),
    TRIM("trim(s)"),
    TRIM_SET("btrim(s, 'Or1')", "trim(s, 'Or1')"),
    REPLACE("replace(s, 'of', 'from')"),
    INSTR("instr(s, 'of')"),
    SPLIT_PART("split_part(s, ' ', 2)"),
    SUBSTRING_INDEX("substring_index(s, ' ', 1)", "split_part(s, ' ', 1)"),
    OVERLAY("overlay(s PLACING 'xy' FROM 3)", "left(s, 2) || 'xy' || substr(s, 5)"),
    REVERSE("reverse(s)"),
    INITCAP("initcap(t)", "upper(left(t, 1)) || lower(substr(t, 2))"),
    TRANSLATE("translate(s, 'oe1', '03')"),
    ASCII("ascii(s)"),
    CHR("chr(65 + k)"),
    LEVENSHTEIN("levenshtein(t, 'name-123')"),
    ELT("elt(k % 2 + 1, s, t)", "if(k % 2 = 0, s, t)"),
    STARTSWITH("startswith(s, 'Order 1')", "starts_with(s, 'Order 1')"),
    ENDSWITH("endswith(s, '7')", "ends_with(s, '7')"),
    CONTAINS("contains(s, '77')"),
    LIKE("s LIKE 'O%1_ of%'"),
    ILIKE("s ILIKE '%OF N%'"),
    RLIKE("s RLIKE '7[0-9]+ of'", "regexp_matches(s, '7[0-9]+ of')"),
    REGEXP_EXTRACT("regexp_extract(s, '([0-9]+) of', 1)"),
    REGEXP_REPLACE("regexp_replace(s, '[0-9]+', '#')", "regexp_replace(s, '[0-9]+', '#', 'g')"),
    REGEXP_COUNT("regexp_count(s, '[0-9]+')", "len(regexp_extract_all(s, '[0-9]+'))"),
    HEX("hex(s)"),
    UNHEX("hex(unhex(digits))"),
    BIN("bin(m)"),
    BASE64("base64(s)", "base64(encode(s))"),
    UNBASE64("string(unbase64(base64(s)))", "decode(from_base64(base64(encode(s))))"),
    MD5("md5(s)"),
    SHA1("sha1(s)"),
    SHA256("sha2(s, 256)", "sha256(s)"),
    HASH("hash(n, s) = 0.5"),
    XXHASH64("xxhash64(n, s) = 0.5", "hash(n, s) = 0.5"),
    YEAR("year(d)"),
    QUARTER("quarter(d)"),
    MONTH("month(d)"),
    DAY("day(d)"),
    DAYOFYEAR("dayofyear(d)"),
    DAYOFWEEK("dayofweek(d)", "dayofweek(d) + 1"),
    WEEKOFYEAR("weekofyear(d)"),
    HOUR("hour(ts)"),
    MINUTE("minute(ts)"),
    SECOND("second(ts)"),
    UNIX_SECONDS("unix_seconds(ts)", "epoch_ms(ts) // 1000"),
    DATE_ADD("date_add(d, k)", "d + k"),
    DATEDIFF("datediff(d, DATE '2000-01-01')", "d - DATE '2000-01-01'"),
    ADD_MONTHS("add_months(d, k)", "(d + to_months(k))::DATE"),
    PLUS_INTERVAL("ts + INTERVAL 90 MINUTES"),
    TIMESTAMPDIFF("timestampdiff(MONTH, d, ts)", "date_sub('month', d, ts)"),
    MONTHS_BETWEEN("months_between(ts, d) % 1000 > 500", "date_sub('month', d, ts) % 1000 > 500"),
    LAST_DAY("last_day(d)"),
    NEXT_DAY("next_day(d, 'Mon')", "d + (8 - isodow(d))::INT"),
    TRUNC("trunc(d, 'month')", "date_trunc('month', d)::DATE"),
    DATE_TRUNC("date_trunc('hour', ts)"),
    MAKE_DATE("make_date(2000 + k, 2, k + 1)"),
    MAKE_TIMESTAMP("make_timestamp(2000 + k, 2, 3, k, 5, 6)"),
    TO_DATE("to_date(iso, 'yyyy-MM-dd')", "strptime(iso, '%Y-%m-%d')::DATE"),
    DATE_FORMAT("date_format(ts, 'yyyy/MM/dd HH:mm')", "strftime(ts, '%Y/%m/%d %H:%M')"),
    DAYNAME("dayname(d)", "left(dayname(d), 3)"),
    TIMESTAMP_SECONDS("timestamp_seconds(m)", "make_timestamp(m * 1000000)"),
    FROM_UTC(
        "from_utc_timestamp(ts, 'Europe/Oslo')", "timezone('Europe/Oslo', timezone('UTC', ts))"),
    TO_TIMESTAMP("to_timestamp_ntz(iso, 'yyyy-MM-dd')", "strptime(iso, '%Y-%m-%d')"),
    FROM_UNIXTIME("from_unixtime(m)", "strftime(make_timestamp(m * 1000000), '%Y-%m-%d %H:%M:%S')"),
    TIMESTAMPADD("timestampadd(HOUR, k, ts)", "ts + to_hours(k)"),
    HOUR_IN_ZONE("hour(tz)"),
    DATE_IN_ZONE("CAST(tz AS DATE)"),
    YEAR_IN_ZONE("year(tz)"),
    MIDNIGHT_IN_ZONE("unix_micros(CAST(d AS TIMESTAMP))", "epoch_us(d::TIMESTAMPTZ)"),
    LOCAL_IN_ZONE("CAST(tz AS TIMESTAMP_NTZ)", "tz::TIMESTAMP"),
    TRUNC_DAY_IN_ZONE("unix_micros(date_trunc('day', tz))", "epoch_us(date_trunc('day', tz))"),
    TRUNC_MONTH_IN_ZONE(
        "unix_micros(date_trunc('month', tz))", "epoch_us(date_trunc('month', tz))"),
    PLUS_DAYS_IN_ZONE("unix_micros(tz + INTERVAL 3 DAYS)", "epoch_us(tz + INTERVAL 3 DAYS)"),
    PLUS_MONTHS_IN_ZONE("unix_micros(tz + make_ym_interval(0, k))", "epoch_us(tz + to_months(k))"),
    FORMAT_IN_ZONE("date_format(tz, 'yyyy-MM-dd HH:mm')", "strftime(tz, '%Y-%m-%d %H:%M')"),
    PARSE_IN_ZONE("unix_micros(CAST(iso AS TIMESTAMP))", "epoch_us(iso::TIMESTAMPTZ)"),
    TIME_DIFFERENCE(
        "extract(DAY FROM ts - TIMESTAMP_NTZ '1960-01-01 00:00:00')",
        "extract(DAY FROM ts - TIMESTAMP '1960-01-01 00:00:00')"),
    INTERVAL_PRODUCT("ts + k * INTERVAL 90 SECONDS"),
    INTERVAL_QUOTIENT("ts + make_dt_interval(0, k) / 4", "ts + to_hours(k) / 4"),
    INTERVAL_SUM(
        "make_dt_interval(k) + make_dt_interval(0, k) > INTERVAL 9 DAYS",
        "to_days(k) + to_hours(k) > INTERVAL 9 DAYS"),
    MAKE_INTERVAL("ts + make_interval(0, k, 0, k)", "ts + (to_months(k) + to_days(k))"),
    TRY_MAKE_TIMESTAMP(
        "try_make_timestamp_ntz(2000, 2, 3, k, 5, 6)", "try(make_timestamp(2000, 2, 3, k, 5, 6))"),
    TIME_BUCKET("time_bucket(INTERVAL 15 MINUTES, ts)"),
    WINDOW("window(ts, '15 minutes').start", "time_bucket(INTERVAL 15 MINUTES, ts)"),
    TIME_SEQUENCE(
        "size(sequence(ts, ts + make_dt_interval(k), INTERVAL 2 DAYS))",
        "len(generate_series(ts, ts + to_days(k), INTERVAL 2 DAYS))"),
    URL_ENCODE("length(url_encode(url))"),
    URL_DECODE("url_decode(url)"),
    PARSE_URL("parse_url(url, 'HOST')", "regexp_extract(url, '^[a-z]+://([^/:?#]+)', 1)"),
    ENCODE("length(encode(s, 'utf-8'))", "octet_length(encode(s))"),
    DECODE_BYTES("decode(b, 'utf-8')", "decode(b)"),
    IS_VALID_UTF8("is_valid_utf8(b)", "try(decode(b)) IS NOT NULL"),
    TO_BINARY("length(to_binary(digits, 'hex'))", "octet_length(unhex(digits))"),
    TO_NUMBER("to_number(digits, '9999999.99')", "digits::DECIMAL(9, 2)"),
    TO_CHAR("to_char(p, '00000.00')", "lpad(p::STRING, 8, '0')"),
    MASK(
        "mask(s)",
        "regexp_replace(regexp_replace(regexp_replace(s, '[a-z]', 'x', 'g'), '[A-Z]', 'X', 'g'), '[0-9]', 'n', 'g')"),
    QUOTE("quote(s)", "'''' || replace(s, '''', '\\''') || ''''"),
    JARO_WINKLER("jaro_winkler_similarity(t, 'name-123') > 0.99"),
    ASSERT_TRUE("assert_true(m > 0) IS NULL", "if(m > 0, NULL, error('no')) IS NULL"),
    TRY_CAST("try_cast(t AS INT)"),
    LOCATE("locate('of', s)", "instr(s, 'of')"),
    REGEXP_SUBSTR("regexp_substr(s, '[0-9]+')", "regexp_extract(s, '[0-9]+')"),
    REGEXP_EXTRACT_ALL(
        "size(regexp_extract_all(s, '([0-9]+)'))", "len(regexp_extract_all(s, '([0-9]+)', 1))"),
    SPLIT("size(split(s, ' '))", "len(string_split(s, ' '))"),
    ARRAY("array(n, m)[1]", "list_value(n, m)[2]"),
    SIZE("size(a)", "len(a)"),
    ELEMENT_AT("element_at(a, 3)", "a[3]"),
    ARRAY_CONTAINS("array_contains(a, 7)"),
    ARRAY_POSITION("nullif(array_position(a, 7), 0)", "array_position(a, 7)"),
    ARRAY_MAX("array_max(a)", "list_max(a)"),
    ARRAY_JOIN("array_join(a, '-')", "array_to_string(a, '-')"),
    ARRAY_DISTINCT("size(array_distinct(a))", "len(array_distinct(a))"),
    SORT_ARRAY("sort_array(a)[1]", "list_sort(a)[2]"),
    SLICE("slice(a, 2, 2)[1]", "a[2:3][2]"),
    ARRAY_APPEND("size(array_append(a, k))", "len(array_append(a, k))"),
    ARRAY_REMOVE("size(array_remove(a, 7))", "len(list_filter(a, lambda e: e <> 7))"),
    ARRAY_INTERSECT("size(array_intersect(a, array(k, 7)))", "len(array_intersect(a, [k, 7]))"),
    ARRAY_UNION("size(array_union(a, array(k, 7)))", "len(array_distinct(a || [k, 7]))"),
    FLATTEN("size(flatten(array(a, a)))", "len(flatten([a, a]))"),
    SEQUENCE("size(sequence(0, k))", "len(generate_series(0, k))"),
    MAP("map(1, n, 2, m)[k % 2 + 1]", "map([1, 2], [n, m])[k % 2 + 1]");

    private final String weir;
    private final String duck;

    Job(String both) {
      this(both, both);
    }

    Job(String weir, String duck) {
      this.weir = weir;
      this.duck = duck;
    }
  }

  @Param public Job job;

  @Param({"weir", "duckdb"})
  public String subject;

  private Peer peer;

  @Setup
  public void load() {
    // The strings are too many for either engine to work on a dictionary of them.
    String columns =
        """
        (hash(i, 'n') % 2000000)::BIGINT - 1000000 AS n, (hash(i, 'm') % 1000000)::BIGINT + 1 AS m,
        (hash(i, 'k') % 20)::INT AS k, hash(i, 'u') / 2 ** 64 AS u, hash(i, 'x') / 2 ** 54 AS x,
        if(k = 0, 'NaN'::DOUBLE, x) AS z, (m * 0.01)::DECIMAL(9, 2) AS p, 'name-' || m AS t, 'Order ' || abs(n) || ' of ' || t AS s,
        m::STRING AS digits, DATE '1900-01-01' + (m % 70000)::INT AS d, d::STRING AS iso,
        make_timestamp((hash(i, 'ts') % 2000000000000000)::BIGINT) AS ts,
        timezone('UTC', ts) AS tz, encode(s) AS b,
        'https://shop' || k || '.example.com/orders/' || m || '?from=a%2Fb&page=' || k AS url,
        [k, (m % 10)::INT, (n % 7)::INT, (m % 50)::INT, 3] AS a
        """;
    Path file =
        Tables.written(
            "function-cells", "SELECT " + columns + " FROM range(" + ROWS + ") numbers(i)");
    peer = LoadedPeers.get(subject, 0, "functions", opened -> prepare(opened, file));
    peer.answer(
        "SET TIME ZONE '"
            + (job.name().endsWith("_IN_ZONE") ? "America/Los_Angeles" : "UTC")
            + "'");
  }

  /** The first case would otherwise be timed while the JIT compiles the engine's planner. */
  private static void prepare(Peer opened, Path file) {
    opened.table("cells", file, true);
    for (int run = 0; run < 3000; run++) {
      opened.answer(
          "SELECT count(r), CAST(max(r) AS STRING) FROM (SELECT id + 1 AS r FROM range(9) t(id)) q");
    }
  }

  @Benchmark
  public String query() {
    String expression = subject.equals("weir") ? job.weir : job.duck;
    return Answers.check(
        job.name(),
        peer.answer(
            "SELECT count(r), CAST(max(r) AS STRING) FROM (SELECT "
                + expression
                + " AS r FROM cells) q"));
  }
}
