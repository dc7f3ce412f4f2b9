package dev.weir.stress;

import static dev.weir.stress.Sql.open;
import static dev.weir.stress.Sql.report;
import static dev.weir.stress.Sql.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Weir;
import org.junit.jupiter.api.Test;

class BroadcastTest {
  private static String hinted(long buildRows) {
    return "SELECT /*+ BROADCAST(b) */ count(*) FROM range(1000) a JOIN range("
        + buildRows
        + ") b USING (id)";
  }

  @Test
  void pastTheLimitTheJoinGoesOnShuffledWithoutReadingAgain() {
    try (Weir weir = open("memory", "64m", "broadcast.limit", "1m")) {
      assertThat(rows(weir, hinted(200_000))).isEqualTo("[1000]");
      assertThat(report(weir).plan())
          .contains("ShuffledHashJoin", "past broadcast.limit", "{200,000 rows,");
    }
  }

  @Test
  void underMemoryPressureItGoesOnShuffledToo() {
    try (Weir weir = open("memory", "64m", "query.memory", "6m")) {
      assertThat(rows(weir, hinted(400_000))).isEqualTo("[1000]");
      assertThat(report(weir).plan()).contains("ShuffledHashJoin", "more than memory can spare");
    }
  }

  @Test
  void failingStopsTheBuildAsSoonAsItPassesTheLimit() {
    try (Weir weir = open("memory", "64m", "broadcast.limit", "1m", "broadcast.overflow", "fail")) {
      assertThatThrownBy(() -> rows(weir, hinted(1L << 50)))
          .hasMessageContainingAll("[BROADCAST_LIMIT]", "1.0 MiB");
      assertThat(rows(weir, hinted(1000))).isEqualTo("[1000]");
    }
  }

  @Test
  void theThresholdGoesByMeasuredBytes() {
    try (Weir weir = open("memory", "64m", "broadcast.threshold", "1m")) {
      String join =
          "SELECT max(length(s)) FROM range(1000000) a JOIN (SELECT id, repeat('x', %d + CAST(id %% 2 AS INT)) AS s FROM range(2000)) b USING (id)";
      assertThat(rows(weir, join.formatted(5))).isEqualTo("[6]");
      assertThat(report(weir).plan()).contains("BroadcastHashJoin");
      assertThat(rows(weir, join.formatted(5000))).isEqualTo("[5001]");
      assertThat(report(weir).plan())
          .contains("BuildLeft", "past broadcast.threshold, and the other only");
    }
  }

  @Test
  void aBuildThatNeverEndsTimesOut() {
    try (Weir weir = open("memory", "64m", "broadcast.timeout", "50ms")) {
      String sql =
          "SELECT /*+ BROADCAST(b) */ * FROM range(9) a JOIN (SELECT id FROM range(1000000000000000) WHERE xxhash64(id) = 0) b USING (id)";
      assertThatThrownBy(() -> rows(weir, sql))
          .hasMessageContainingAll("[TIMEOUT]", "broadcast.timeout");
    }
  }
}
