package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.ErrorCode;
import dev.weir.profile.Profile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WarmUpTest {
  @TempDir Path spill;

  private Weir.Builder builder() {
    return Weir.builder().memory("16m").config("spill.dir", spill.toString());
  }

  @ParameterizedTest
  @ValueSource(strings = {"16m", "256m"})
  @Tag("sweep")
  void itRunsInLittleMemoryAndLeavesNoTrace(String memory) throws IOException {
    List<Profile> seen = new CopyOnWriteArrayList<>();
    try (Weir weir = builder().memory(memory).onQuery(seen::add).open()) {
      CompletableFuture<Void> warmed = weir.warmUp();
      assertThat(weir.range(1000).count()).isEqualTo(1000);
      warmed.join();
      assertThat(seen).hasSize(1);
      assertThat(weir.metrics().succeeded()).isEqualTo(1);
      assertThat(weir.sql("SHOW TABLES").collectAsList()).isEmpty();
      try (Stream<Path> files = Files.walk(spill)) {
        assertThat(files.filter(file -> file.toString().contains("warm-up"))).isEmpty();
      }
    }
  }

  /** The check after each test fails on a thread, file or byte that is left. */
  @Test
  void closingTheEngineStopsIt() {
    CompletableFuture<Void> warmed;
    try (Weir weir = builder().config("warmup", true).open()) {
      warmed = weir.warmUp();
      assertThat(weir.range(1000).count()).isEqualTo(1000);
    }
    assertThat(warmed).failsWithin(Duration.ofMinutes(1));
  }

  @Test
  void anEngineThatIsReadOnlyOpensWithIt() {
    try (Weir weir = builder().config("readonly", true).config("warmup", true).open()) {
      assertThat(weir.range(7).count()).isEqualTo(7);
    }
  }

  @Test
  void noSessionCanHideItsQueriesOrATenantStartOne() {
    try (Weir weir = builder().open();
        Weir tenant = weir.newReadOnlySession()) {
      EngineFixture.assertFails(
          ErrorCode.INVALID_SETTING,
          "belongs to the engine",
          () -> weir.sql("SET testing.reported = false"));
      EngineFixture.assertFails(ErrorCode.ACCESS_DENIED, "warm-up", tenant::warmUp);
    }
  }
}
