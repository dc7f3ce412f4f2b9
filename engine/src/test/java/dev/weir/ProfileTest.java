package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.profile.MemorySample;
import dev.weir.profile.Operator;
import dev.weir.profile.Partitions;
import dev.weir.profile.Profile;
import dev.weir.profile.Spread;
import dev.weir.profile.Stage;
import dev.weir.profile.Task;
import dev.weir.profile.Traffic;
import dev.weir.profile.json.EventLog;
import dev.weir.profile.json.ProfileJson;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProfileTest extends EngineFixture {
  private static final String JOIN =
      "select k, max(k + r.id) from (select id % 100 k from range(200000) where id % 2 = 0) l join range(50) r on k = r.id group by k";

  private Profile profile(String sql) {
    try (RowIterator rows = weir.sql(sql).toLocalIterator()) {
      return rows.report().profile();
    }
  }

  private static Operator named(Profile profile, String name) {
    return profile.operators().stream()
        .filter(operator -> operator.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void countsAreThoseOfTheData(boolean throughFiles) {
    weir.conf().set("adaptive", false);
    if (throughFiles) {
      shuffleThroughFiles();
    }
    Profile profile = profile(JOIN);
    Operator join = named(profile, throughFiles ? "ShuffledHashJoin" : "BroadcastHashJoin");
    assertThat(profile.plan().inputs(join))
        .extracting(input -> input.measured().rows())
        .containsExactlyInAnyOrder(100_000L, 50L);
    assertThat(join.measured().rows()).isEqualTo(50_000);
    assertThat(profile.rows()).isEqualTo(25);
    assertThat(profile.stages()).extracting(Stage::rowsIn).contains(200_000L, 50L, 25L);
    assertThat(join.measured().broadcastBytes() > 0 && join.measured().broadcastNanos() > 0)
        .isNotEqualTo(throughFiles);
    assertThat(join.measured().traffic().shuffled()).isEqualTo(throughFiles ? 8 * 100_050 : 0);
    assertThat(join.measured().peakBytes()).isBetween(1L, profile.peakBytes());
    assertThat(profile.traffic().written() > 0).isEqualTo(throughFiles);
    assertThat(profile.stages().stream().map(Stage::traffic).reduce(Traffic.NONE, Traffic::plus))
        .isEqualTo(profile.traffic());
    assertThat(
            profile.operators().stream().mapToLong(operator -> operator.measured().nanos()).sum())
        .isBetween(1L, profile.taskNanos());
    assertThat(profile.memory().stream().mapToLong(MemorySample::bytes).max())
        .hasValue(profile.peakBytes());
    assertThat(profile.stages())
        .allSatisfy(stage ->
            assertThat(stage.tasks())
                .allSatisfy(task -> {
                  assertThat(
                          List.of(
                              0L,
                              stage.startNanos(),
                              task.startNanos(),
                              task.endNanos(),
                              stage.endNanos(),
                              profile.elapsedNanos()))
                      .isSorted();
                  assertThat(task.busyNanos()).isBetween(0L, task.endNanos() - task.startNanos());
                  assertThat(task.worker()).isBetween(0, 2);
                }));
    assertThat(ProfileJson.read(ProfileJson.write(profile))).isEqualTo(profile);
  }

  @Test
  void partitionsAndTasksHaveTheRowsThatTheHashGivesThem() {
    weir.conf().set("adaptive", false);
    List<Long> expected =
        weir
            .sql("select count(*) n from range(70000) group by pmod(hash(id % 50), 7) order by n")
            .collectAsList()
            .stream()
            .map(row -> row.getLong(0))
            .toList();
    Profile profile = profile("select /*+ repartition(7, k) */ id % 50 k from range(70000)");
    Partitions partitions = named(profile, "Exchange").measured().partitions().getFirst();
    assertThat(partitions.sizes())
        .isEqualTo(new Spread(expected.getFirst(), expected.get(3), expected.getLast()));
    assertThat(partitions.histogram().stream().mapToInt(Integer::intValue).sum()).isEqualTo(7);
    assertThat(profile.stages().getLast().tasks())
        .extracting(Task::rowsIn)
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void theOperatorThatIsSlowHasTheTime() {
    Profile profile =
        profile("select count(*) from range(200000) where sha2(repeat(string(id), 40), 512) < '8'");
    assertThat(named(profile, "Filter").measured().nanos())
        .isGreaterThan(named(profile, "Range").measured().nanos());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select 'sesame', count(*) from range(9) where string(id) <> 'sesame' /* sesame */ group by 1 order by 1 -- sesame",
        "select concat(id, 'sesame'), string(id) like '%sesame_', binary('sesame'), case when id > 1 then 'sesame' end from range(9) order by all",
        "select sum(id + 987654), max(if(id > 1, 'sesame', 'x')), count(distinct id * 987654.5) from range(9) order by all",
        "select lag(id, 1, 987654) over (order by id + 987654), min(concat(id, 'sesame')) over (partition by id % 987654) from range(9) order by all",
        "select * from (select 'sesame' union select string(id) from range(3)) l(k) join range(3) r on l.k <> concat(r.id, \"sesame\")",
        "select /*+ repartition(4, k) */ k from (select if(id % 2 = 0, concat('ses', 'ame'), string(id)) k from range(90000))",
        "select int(concat('ses', 'ame', id)) from range(3)"
      })
  void valuesReachAProfileOnlyWhenAskedFor(String sql) {
    List<Profile> profiles = new ArrayList<>();
    try (Weir watched = Weir.builder().memory("64m").onQuery(profiles::add).open()) {
      for (boolean values : List.of(false, true)) {
        watched.conf().set("profile.values", values);
        var _ = org.assertj.core.api.Assertions.catchThrowable(() -> watched.sql(sql).collect());
      }
    }
    assertThat(profiles).hasSize(2);
    assertThat(ProfileJson.write(profiles.getFirst()).replaceAll(":\\d+|\"started\":\"[^\"]*", ""))
        .doesNotContain("sesame", "736573616D65", "987654");
    assertThat(ProfileJson.write(profiles.getLast())).containsAnyOf("sesame", "987654");
  }

  @Test
  void theLogHasEveryQueryHoweverItEnded(@TempDir Path folder) {
    Path log = folder.resolve("new/queries.jsonl");
    try (Weir logged = Weir.builder().memory("64m").config("profile.log", log.toString()).open();
        Weir tenant = logged.newReadOnlySession()) {
      logged.sql("show tables").collect();
      logged.sql("select id from range(3) where id > 1").collect();
      tenant.conf().set("query.name", "endless");
      tenant.conf().set("query.timeout", "50ms");
      assertThatThrownBy(() -> tenant.sql("select max(xxhash64(id)) from range(1e15)").collect())
          .hasMessageStartingWith("[TIMEOUT]");
      assertThatThrownBy(() -> tenant.sql("set profile.log = other"))
          .hasMessageStartingWith("[INVALID_SETTING]");
    }
    List<Profile> profiles = EventLog.read(log);
    assertThat(profiles)
        .extracting(Profile::title)
        .containsExactly("select id from range(?) where id > ?", "endless");
    assertThat(profiles).extracting(Profile::failure).containsExactly("", "[TIMEOUT]");
    assertThatThrownBy(() -> Weir.builder().config("profile.log", folder.toString()).open())
        .hasMessageContainingAll("[IO_FAILED]", "event log");
  }

  @Test
  void explainHasSparksModesWithStagesEstimatesAndReasons() {
    DataFrame frame = weir.sql(JOIN);
    assertThat(frame.explainString())
        .startsWith("== Physical Plan ==\nAdaptivePlan isFinalPlan=false\n+- *(3) HashAggregate")
        .contains(
            "*(2) BroadcastHashJoin",
            "+- BroadcastExchange",
            "*(1) Range (0, 50, step=1)  {estimated 50 rows}",
            "within broadcast.threshold of 10.0 MiB");
    assertThat(frame.explainString("Extended"))
        .containsSubsequence(
            "== Analyzed Logical Plan ==",
            "Join INNER",
            "== Optimized Logical Plan ==",
            "== Physical Plan ==");
    assertThat(frame.explainString("formatted"))
        .contains(
            "Output [1]: [id]",
            "Estimated rows: 50",
            "through BroadcastExchange",
            "Planned: as a broadcast");
    assertThat(weir.sql("explain formatted " + JOIN).first().getString(0))
        .isEqualTo(frame.explainString("formatted"));
    assertThat(weir.sql("explain analyze " + JOIN).first().getString(0))
        .containsSubsequence(
            "isFinalPlan=true",
            "*(3) HashAggregate",
            "{25 rows, estimated",
            "*(2) BroadcastHashJoin",
            "{50,000 rows",
            "Stage 3,",
            "Nothing stands out.");
    assertThat(weir.lastQuery().orElseThrow().profile().rows()).isEqualTo(25);
    assertThatThrownBy(() -> frame.explain("formated"))
        .hasMessageContaining("Did you mean `formatted`?");
  }

  @Test
  void namesAndValuesCannotCommandATerminal() {
    String nasty = "\033]0;x\007\u009B2J\r\u202E";
    DataFrame frame =
        weir.createDataFrame(List.of(RowFactory.create(nasty)), "`" + nasty + "` string")
            .filter("`" + nasty + "` <> '\\u001B'");
    assertThat(
            List.of(
                frame.showString(1, 0),
                frame.explainString("extended"),
                frame.explainString("formatted"),
                frame.explainString("analyze"),
                weir.lastQuery().orElseThrow().plan(),
                weir.lastQuery().orElseThrow().toJson()))
        .allSatisfy(text ->
            assertThat(text).contains("\\u001B").doesNotContainPattern("[\\p{Cc}\u202E&&[^\n]]"));
  }
}
