package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.errors.ErrorCode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Variables in scripts, and the settings that Spark's jobs carry along. */
class VariablesTest extends EngineFixture {
  @Test
  void aScriptUsesWhatItHasJustSet() {
    assertThat(
            rows(
                "SET n = 2; SET hivevar:cond = id < ${n} AND 'a' = 'a'; SET day=2025-01-31;\nSELECT count(*) AS `n${n}`, DATE '${hivevar:day}', '😀${n}' FROM range(9) WHERE ${cond}"))
        .containsExactly("[2,2025-01-31,😀2]");
    assertThat(rows("SELECT ${n} + ${hiveconf:n}, '${recursion.limit}'"))
        .containsExactly("[4,100]");
    weir.sql("RESET n");
    assertFails(
        ErrorCode.INVALID_QUERY,
        "line 1, column 8: The variable `n` has no value",
        () -> rows("SELECT ${n}"));
  }

  @Test
  void withinQuotesAValueStaysText() {
    String value = "x' OR \\'1'=\"1`$0 ${other}";
    weir.conf().set("hivevar:v", value);
    assertThat(rows("SELECT '${v}' AS `${v}`, \"${v}\", '${unknown} ${env:HOME}' -- ${none}"))
        .containsExactly("[" + value + "," + value + ",${unknown} ${env:HOME}]");
  }

  @Test
  void variablesThatDoubleAreRefused() {
    assertFails(
        ErrorCode.LIMIT_EXCEEDED,
        "16 MiB",
        () -> weir.sql("SET v = abcdefgh;" + "SET v = ${v}${v};".repeat(60)));
  }

  @Test
  void aSlipForASettingIsNoVariable() {
    for (String key : List.of("query.timout", "timeout", "shuffle.partition_count")) {
      assertFails(
          ErrorCode.INVALID_SETTING, "There is no setting", () -> weir.sql("SET " + key + " = 5"));
    }
  }

  @Test
  void sparksSettingsAreMappedAcceptedOrRefusedByName() {
    try (Weir job =
        Weir.builder()
            .config("spark.master", "local[3]")
            .config("spark.executor.memory", "4g")
            .config("spark.ssl.keyPassword", "s3cret")
            .open()) {
      assertThat(job.conf().get("threads")).isEqualTo("3");
      assertThat(job.conf().get("spark.executor.memory")).isEqualTo("4g");
      assertThat(job.conf().get("spark.ssl.keyPassword")).isEqualTo("<hidden>");
    }
    weir.sql(
        "SET spark.sql.ansi.enabled=true; SET spark.sql.adaptive.coalescePartitions.enabled=false; SET hive.exec.dynamic.partition.mode=nonstrict; SET spark.sql.legacy.timeParserPolicy=CORRECTED; SET spark.sql.files.maxPartitionBytes=1g");
    for (String setting :
        List.of(
            "spark.sql.ansi.enabled=false",
            "spark.sql.caseSensitive=true",
            "spark.sql.legacy.timeParserPolicy=LEGACY",
            "spark.sql.legacy.anything=true",
            "spark.sql.files.ignoreCorruptFiles=true",
            "spark.sql.unheardOf=1")) {
      assertFails(
          ErrorCode.UNSUPPORTED,
          setting.substring(0, setting.indexOf('=')),
          () -> weir.sql("SET " + setting));
    }
  }

  @Test
  void aSettingAnswersToSparksNameAndKeepsItsSecrets() {
    assertThat(rows("SELECT '${spark.sql.session.timeZone}'")).containsExactly("[UTC]");
    weir.conf().set("time.zone", "Asia/Tokyo");
    assertThat(rows("SELECT '${spark.sql.session.timeZone}', length('${spark.sql.nothing}')"))
        .containsExactly("[Asia/Tokyo,20]");
    String folder = System.getProperty("java.io.tmpdir");
    try (Weir host = Weir.builder().memory("64m").config("spill.dir", folder).open();
        Weir tenant = host.newReadOnlySession(Map.of())) {
      assertThat(tenant.sql("SELECT '${spark.local.dir}'").first().getString(0))
          .doesNotContain(folder);
    }
  }

  @Test
  void aValueThatItsOwnScriptHasChangedIsNotGivenStale() {
    weir.sql("SET hivevar:day = 1; SET hivevar:other = 2");
    for (String script :
        List.of(
            "RESET hivevar:day; SELECT '${day}'",
            "RESET; SELECT ${day}",
            "SET TIME ZONE 'Asia/Tokyo'; SELECT '${spark.sql.session.timeZone}'")) {
      assertThatThrownBy(() -> weir.sql(script)).hasMessageContaining("follows a RESET");
    }
    assertThat(
            weir.sql("RESET hivevar:day; SET hivevar:day = 5; SELECT ${day} + ${other}")
                .first()
                .getInt(0))
        .isEqualTo(7);
  }
}
