package dev.weir;

import static dev.weir.functions.col;
import static dev.weir.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.types.CalendarInterval;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Zones and intervals where they meet sessions, files and Java. The comparison with Spark has the
 * functions.
 */
class TimeZonesTest extends EngineFixture {
  /** Oslo's clocks showed 02:30 at the first two. */
  private static final List<Instant> TIMES =
      Stream.of("2023-10-29T00:30:00Z", "2023-10-29T01:30:00Z", "2024-01-01T23:00:00.000001Z")
          .map(Instant::parse)
          .toList();

  @TempDir Path files;

  private DataFrame times() {
    return weir.createDataFrame(
        TIMES.stream().map(time -> RowFactory.create(1, time)).toList(), "n INT, t TIMESTAMP");
  }

  private static List<Instant> instants(DataFrame frame) {
    return frame.select("t").orderBy("t").collectAsList().stream()
        .map(row -> row.getInstant(0))
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "'Asia/Kolkata'|05:30",
        "'GMT+1'|01:00",
        "'+2:00'|02:00",
        "INTERVAL 10 HOURS|10:00",
        "INTERVAL '-08:30' HOUR TO MINUTE|15:30"
      })
  void everyFormSetsTheZoneOfOneSession(String zone, String clock) {
    String query = "SELECT date_format(timestamp_seconds(0), 'HH:mm')";
    weir.sql("SET TIME ZONE " + zone);
    assertThat(weir.sql(query).first().getString(0)).isEqualTo(clock);
    try (Weir other = weir.newSession()) {
      assertThat(other.sql(query).first().getString(0)).isEqualTo("00:00");
    }
    weir.sql("SET TIME ZONE LOCAL");
    assertThat(weir.conf().get("spark.sql.session.timeZone"))
        .isEqualTo(ZoneId.systemDefault().getId());
  }

  @Test
  void aWrongZoneIsRefusedAndChangesNothing() {
    for (String zone : List.of("'Mars/Olympus'", "INTERVAL 19 HOURS", "INTERVAL 1 MONTH", "5")) {
      assertThatThrownBy(() -> weir.sql("SET TIME ZONE " + zone))
          .hasMessageStartingWith("[INVALID_SETTING]");
    }
    assertThat(rows(weir.sql("SELECT current_timezone()"))).containsExactly("[UTC]");
  }

  @Test
  void aFrameKeepsItsZoneAndAPreparedQueryFollowsTheSession() {
    times().createOrReplaceTempView("times");
    try (PreparedQuery prepared = weir.prepare("SELECT max(hour(t)) FROM times WHERE t < ?")) {
      DataFrame inUtc = times().selectExpr("t", "hour(t) AS h");
      assertThat(prepared.run("2023-10-29 01:00").getInt(0, 0)).isEqualTo(0);
      weir.conf().set("spark.sql.session.timeZone", "Asia/Tokyo");
      assertThat(prepared.run("2023-10-29 11:00").getInt(0, 0)).isEqualTo(10);
      assertThat(weir.prepare("SELECT min(t) FROM times").run().getRow(0))
          .hasToString("[2023-10-29 09:30:00]");
      assertThat(rows(inUtc.selectExpr("h", "hour(t)", "struct(t)").limit(1)))
          .containsExactly("[0,9,{2023-10-29 09:30:00}]");
      assertThat(Display.table(inUtc.schema(), inUtc.takeAsList(1), 0))
          .contains("2023-10-29 09:30:00");
    }
  }

  @Test
  void aViewKeepsItsZoneWhenWhatItReadsIsReplaced() {
    weir.sql(
        "SET TIME ZONE 'Asia/Tokyo'; CREATE TEMP VIEW one AS SELECT timestamp_seconds(0) AS t; CREATE TEMP VIEW hours AS SELECT hour(t) FROM one");
    weir.sql(
        "SET TIME ZONE 'UTC'; CREATE OR REPLACE TEMP VIEW one AS SELECT timestamp_seconds(3600) AS t");
    assertThat(rows("SELECT * FROM hours")).containsExactly("[10]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "json", "parquet"})
  void filesAndFoldersKeepEveryInstant(String format) throws IOException {
    weir.sql("SET TIME ZONE 'Europe/Oslo'");
    String plain = files.resolve("plain").toString();
    String parted = files.resolve("parted").toString();
    times().write().format(format).save(plain);
    times().write().format(format).partitionBy("t").save(parted);
    times().write().format(format).partitionBy("t").mode("overwrite").save(parted);
    assertThat(files.resolve("parted/t=2023-10-29 02%3A30%3A00")).isDirectory();
    assertThat(instants(weir.read().format(format).load(parted))).isEqualTo(TIMES);
    weir.sql("SET TIME ZONE 'Asia/Tokyo'");
    assertThat(instants(weir.read().format(format).schema("n INT, t TIMESTAMP").load(plain)))
        .isEqualTo(TIMES);
  }

  @Test
  void textWithNoZoneIsInTheSessionsUnlessAnOptionSaysOtherwise() throws IOException {
    String csv =
        Files.writeString(files.resolve("a.csv"), "t\n2024-07-01 12:00:00\n2024-07-01T12:00:00Z\n")
            .toString();
    String json =
        Files.writeString(files.resolve("a.json"), "{\"t\":\"1.7.2024 12\"}\n").toString();
    Instant noon = Instant.parse("2024-07-01T12:00:00Z");
    weir.sql("SET TIME ZONE 'Europe/Oslo'");
    assertThat(instants(weir.read().csv(csv))).containsExactly(noon.minusSeconds(7200), noon);
    assertThat(instants(weir.read().option("timeZone", "-01:00").csv(csv)))
        .containsExactly(noon, noon.plusSeconds(3600));
    assertThat(
            instants(
                weir.read()
                    .schema("t TIMESTAMP")
                    .option("timestampFormat", "d.M.y H[:m]")
                    .json(json)))
        .containsExactly(noon.minusSeconds(7200));
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "json", "parquet"})
  void intervalsComeBackFromFilesAndFolders(String format) {
    DataFrame given =
        weir.sql(
            "SELECT INTERVAL '-1 02:03:04.5' DAY TO SECOND AS d, array(INTERVAL 14 MONTHS) AS `a\"`, INTERVAL 30 HOURS AS h");
    DataFrame written = format.equals("csv") ? given.drop("a\"") : given;
    String path = files.resolve("out").toString();
    written.write().format(format).partitionBy("h").save(path);
    DataFrame read =
        format.equals("parquet")
            ? weir.read().parquet(path)
            : weir.read().format(format).schema(written.schema()).load(path);
    assertThat(read.schema().simpleString()).isEqualTo(written.schema().simpleString());
    assertThat(read.collectAsList()).isEqualTo(written.collectAsList());
    assertThat(read.where("d < INTERVAL -1 DAY AND h = INTERVAL 1800 MINUTES").count())
        .isEqualTo(1);
  }

  @Test
  void durationsAndPeriodsAreIntervals() {
    Row row = RowFactory.create(Duration.ofHours(-25), Period.of(1, 2, 0));
    DataFrame frame =
        weir.createDataFrame(List.of(row), "d INTERVAL HOUR, p INTERVAL YEAR TO MONTH");
    assertThat(frame.first())
        .isEqualTo(row)
        .hasToString("[INTERVAL '-25' HOUR,INTERVAL '1-2' YEAR TO MONTH]");
    assertThat(
            frame
                .select(
                    col("d").plus(Duration.ofMillis(1)), lit(Period.ofMonths(14)).equalTo(col("p")))
                .first())
        .isEqualTo(RowFactory.create(Duration.ofHours(-25).plusMillis(1), true));
    assertThatThrownBy(() -> lit(Period.ofDays(3))).hasMessageContaining("P3D does not fit");
    assertThatThrownBy(() -> weir.createDataFrame(List.of(row), "d INTERVAL DAY, p INTERVAL MONTH"))
        .hasMessageContaining("does not fit");
    weir.sql("CREATE TABLE spans (d INTERVAL DAY TO SECOND PRIMARY KEY, c INTERVAL)");
    weir.sql(
        "INSERT INTO spans VALUES (INTERVAL 1 DAY, make_interval(1, 0, 0, -2)), (INTERVAL 2 HOURS, NULL)");
    assertThat(weir.sql("SELECT c FROM spans WHERE d = INTERVAL 24 HOURS").first().get(0))
        .isEqualTo(new CalendarInterval(12, -2, 0));
    assertThat(rows(weir.sql("SELECT sum(d), count(DISTINCT c), first(c, true) FROM spans")))
        .containsExactly("[INTERVAL '1 02:00:00' DAY TO SECOND,1,1 years -2 days]");
  }

  @Test
  void intervalsPassThroughFunctionsAndSnapshots() {
    weir.udf().register("twice", Doubler.class, span -> span.multipliedBy(2));
    weir.sql(
        "CREATE TABLE kept AS SELECT twice(INTERVAL 1 HOUR * id) AS d, INTERVAL 2 YEARS AS y FROM range(3)");
    weir.memoryTable("kept").snapshot(files.resolve("kept"));
    assertThat(
            rows(
                weir.restoreTable("back", files.resolve("kept"))
                    .toDF()
                    .where("d IN (INTERVAL 4 HOURS, INTERVAL 1 DAY)")))
        .containsExactly("[INTERVAL '0 04:00:00' DAY TO SECOND,INTERVAL '2' YEAR]");
    assertThatThrownBy(() ->
            weir.sql("SELECT make_interval(1) AS c")
                .write()
                .parquet(files.resolve("out").toString()))
        .hasMessageStartingWith("[UNSUPPORTED]");
  }

  public interface Doubler {
    Duration apply(Duration span);
  }

  @Test
  void monthsAndDaysStillAddUpAndMoveADate() {
    assertThat(
            rows(
                "SELECT DATE '2024-01-31' + (INTERVAL 1 MONTH + INTERVAL 1 DAY), DATE '2024-01-31' - (INTERVAL '1 quarter' + INTERVAL 1 HOUR)"))
        .containsExactly("[2024-03-01,2023-10-30 23:00:00]");
  }

  @Test
  void jdbcShowsAndTakesTimesInTheSessionsZone() throws SQLException {
    try (Connection connection =
            DriverManager.getConnection("jdbc:weir:?memory=32m&threads=1&time.zone=Asia/Tokyo");
        PreparedStatement statement =
            connection.prepareStatement(
                "SELECT CAST(? AS TIMESTAMP) + ?, ? = timestamp_seconds(0), INTERVAL 3 DAYS")) {
      statement.setObject(1, LocalDateTime.of(1970, 1, 1, 9, 0));
      statement.setObject(2, Duration.ofHours(15));
      statement.setTimestamp(3, new Timestamp(0));
      ResultSet result = statement.executeQuery();
      assertThat(result.next()).isTrue();
      assertThat(result.getString(1)).isEqualTo("1970-01-02 00:00:00");
      assertThat(result.getObject(1, LocalDate.class)).isEqualTo(LocalDate.of(1970, 1, 2));
      assertThat(result.getTimestamp(1).toInstant())
          .isEqualTo(Instant.parse("1970-01-01T15:00:00Z"));
      assertThat(result.getBoolean(2)).isTrue();
      assertThat(
              List.of(
                  result.getObject(3),
                  result.getString(3),
                  result.getMetaData().getColumnTypeName(3)))
          .containsExactly(Duration.ofDays(3), "INTERVAL '3' DAY", "INTERVAL DAY");
    }
  }

  @Test
  void windowsAndSessionsAreThoseOfAPlainModel() {
    Random random = new Random(23);
    List<Row> clicks =
        Stream.generate(() ->
                RowFactory.create(
                    random.nextInt(3), Instant.ofEpochSecond(60L * random.nextInt(-900, 900))))
            .limit(400)
            .toList();
    DataFrame frame = weir.createDataFrame(clicks, "k INT, t TIMESTAMP");
    Map<List<Long>, Long> windows = new HashMap<>();
    Map<List<Long>, Long> sessions = new HashMap<>();
    for (long key = 0; key < 3; key++) {
      long own = key;
      long[] times =
          clicks.stream()
              .filter(row -> row.getInt(0) == own)
              .mapToLong(row -> row.getInstant(1).getEpochSecond())
              .sorted()
              .toArray();
      for (int at = 0, first = 0; at < times.length; at++) {
        for (long start = Math.floorDiv(times[at] - 60, 420) * 420 + 60;
            start + 1200 > times[at];
            start -= 420) {
          windows.merge(List.of(key, start, start + 1200), 1L, Long::sum);
        }
        if (at + 1 == times.length || times[at + 1] > times[at] + 600) {
          sessions.put(List.of(key, times[first], times[at] + 600), at + 1L - first);
          first = at + 1;
        }
      }
    }
    assertThat(
            counts(
                frame, functions.window(col("t"), "20 minutes", "7 minutes", "1 minute"), "window"))
        .isEqualTo(windows);
    assertThat(counts(frame, functions.session_window(col("t"), "10 minutes"), "session_window"))
        .isEqualTo(sessions);
    assertThat(frame.withColumn("w", functions.window(col("t"), "1 hour")).columns())
        .containsExactly("k", "t", "w");
  }

  private static Map<List<Long>, Long> counts(DataFrame frame, Column window, String name) {
    return frame
        .groupBy(col("k"), window)
        .count()
        .selectExpr("bigint(k)", "bigint(" + name + ".start)", "bigint(" + name + ".end)", "count")
        .collectAsList()
        .stream()
        .collect(
            Collectors.toMap(
                row -> List.of(row.getLong(0), row.getLong(1), row.getLong(2)),
                row -> row.getLong(3)));
  }

  @Test
  void noErrorOfACipherShowsItsKeyAndEachRowHasItsOwnVector() {
    assertThatThrownBy(
            () -> weir.sql("SELECT aes_decrypt(repeat('x', 40), 'secret-secret-16')").first())
        .hasMessageStartingWith("[INVALID_CAST]")
        .hasMessageNotContaining("secret");
    assertThat(
            weir.sql("SELECT DISTINCT aes_encrypt('a', 'secret-secret-16') FROM range(50)").count())
        .isEqualTo(50);
    assertThatThrownBy(() ->
            weir.sql("SELECT assert_true(id < 2, concat('bad ', id)) FROM range(3)")
                .collectAsList())
        .hasMessage("[RAISED_ERROR] bad 2");
  }
}
