package dev.weir.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  @ParameterizedTest
  @CsvSource({
    "64m,67108864",
    "1G,1073741824",
    "1.5 GiB,1610612736",
    "16777216,16777216",
    "32MB,33554432"
  })
  void sizesAreBinaryInEitherCase(String text, long bytes) {
    assertThat(Settings.DEFAULTS.with("memory", text).get(Settings.MEMORY)).isEqualTo(bytes);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "memroy|1g|Did you mean `memory`?",
        "memory|1m|at least 16.0 MiB",
        "memory|lots|such as 64m",
        "threads|0|from 1 to 1024",
        "shuffle.mode|disk|auto or files",
        "query.timeout|soon|such as 500ms"
      })
  void aBadSettingSaysWhatItTakes(String key, String text, String message) {
    assertThatThrownBy(() -> Settings.DEFAULTS.with(key, text))
        .hasMessageContainingAll("[INVALID_SETTING]", message);
  }

  @Test
  void sparksNamesAndUnitsAreAccepted() {
    Settings settings =
        Settings.DEFAULTS
            .with("spark.sql.autoBroadcastJoinThreshold", "-1")
            .with("spark.sql.broadcastTimeout", "600");
    assertThat(settings.get(Settings.BROADCAST_THRESHOLD)).isEqualTo(-1);
    assertThat(settings.get(Settings.BROADCAST_TIMEOUT)).hasMinutes(10);
  }

  @Test
  void aSessionLowersCapsButNeverRaisesThem() {
    Settings engine = Settings.DEFAULTS.with("memory", "64m").with("query.timeout", "5s");
    assertThat(engine.withInSession("query.timeout", "1s", engine).get(Settings.QUERY_TIMEOUT))
        .hasSeconds(1);
    assertThatThrownBy(() -> engine.withInSession("query.timeout", "-1", engine))
        .hasMessageContaining("cannot raise");
    assertThatThrownBy(() -> engine.withInSession("query.memory", "1g", engine))
        .hasMessageContaining("`memory` of 64m");
    assertThatThrownBy(() -> engine.withInSession("threads", "1", engine))
        .hasMessageContaining("belongs to the engine");
  }
}
