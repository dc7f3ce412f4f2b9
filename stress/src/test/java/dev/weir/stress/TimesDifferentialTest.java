package dev.weir.stress;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds zones, intervals and the functions of URLs to DuckDB, where the two mean the same. */
class TimesDifferentialTest {
  /** Weir's expression, and then DuckDB's if that is another. */
  private static final List<String> EXPRESSIONS =
      List.of(
          "hour(t) * 60 + minute(t)",
          "CAST(t AS DATE)",
          "weekofyear(t)",
          "date_format(t, 'yyyy-MM-dd HH:mm:ss') => strftime(t, '%Y-%m-%d %H:%M:%S')",
          "unix_micros(date_trunc('month', t)) => epoch_us(date_trunc('month', t))",
          "date_format(t + make_ym_interval(0, k), 'yyyy-MM-dd HH:mm') => strftime(t + to_months(k), '%Y-%m-%d %H:%M')",
          "date_format(t - make_dt_interval(k), 'yyyy-MM-dd HH:mm') => strftime(t - to_days(k), '%Y-%m-%d %H:%M')",
          "unix_micros(timestampadd(HOUR, k, t)) => epoch_us(t + to_hours(k))",
          "extract(DAY FROM t - TIMESTAMP '1980-01-01 00:00:00') => extract(DAY FROM t::TIMESTAMP - TIMESTAMP '1980-01-01 00:00:00')",
          "CAST(make_dt_interval(k, 5) * 3 / 4 AS BIGINT) => epoch((to_hours(24 * k + 5) * 3) / 4)::BIGINT",
          "make_dt_interval(k) < INTERVAL 200 HOURS => to_days(k) < INTERVAL 200 HOURS",
          "time_bucket(INTERVAL 15 MINUTES, CAST(t AS TIMESTAMP_NTZ)) => time_bucket(INTERVAL 15 MINUTES, t::TIMESTAMP)",
          "url_encode(concat('é/', k, '&=?'))",
          "url_decode(concat('%C3%A9', k, '%2f'))",
          "decode(encode(concat('日', k), 'utf-8'), 'utf-8') => decode(encode(concat('日', k)))");

  /** Some 57 years in steps of about five days. */
  private static final String SECONDS = "400000000 + id * 449993";

  @ParameterizedTest
  @ValueSource(strings = {"UTC", "America/Los_Angeles", "Australia/Lord_Howe"})
  void bothGiveTheSameText(String zone) throws SQLException {
    List<List<String>> weir =
        answers("jdbc:weir:?memory=64m&threads=1", zone, "timestamp_seconds", List::getFirst);
    List<List<String>> duck = answers("jdbc:duckdb:", zone, "to_timestamp", List::getLast);
    for (int at = 0; at < EXPRESSIONS.size(); at++) {
      assertThat(weir.get(at)).as(EXPRESSIONS.get(at)).hasSize(4000).isEqualTo(duck.get(at));
    }
  }

  private static List<List<String>> answers(
      String url, String zone, String fromSeconds, Function<List<String>, String> spelling)
      throws SQLException {
    List<List<String>> answers = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute("SET TIME ZONE '" + zone + "'");
      for (String expression : EXPRESSIONS) {
        List<String> values = new ArrayList<>();
        try (ResultSet rows =
            statement.executeQuery(
                "SELECT CAST(%s AS STRING) FROM (SELECT id, %s(%s) AS t, CAST(id %% 41 - 20 AS INT) AS k FROM range(4000) r(id)) q ORDER BY id"
                    .formatted(
                        spelling.apply(List.of(expression.split(" => ", -1))),
                        fromSeconds,
                        SECONDS))) {
          while (rows.next()) {
            values.add(rows.getString(1));
          }
        }
        answers.add(values);
      }
    }
    return answers;
  }
}
