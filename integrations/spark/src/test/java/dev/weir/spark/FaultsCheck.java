package dev.weir.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.DataFrame;
import dev.weir.Weir;
import dev.weir.spark.Trouble.Once;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** With speculation on, executors die or stall in mid-shuffle, and no row is lost or repeated. */
class FaultsCheck {
  @Test
  void anExecutorDiesWritingAShuffle() throws IOException {
    try (Trouble query = new Trouble("writer-dies");
        Events events = new Events()) {
      query.write(query.once(true), Once.NEVER);
      query.assertUnharmed();
      assertThat(events.soFar().lost).hasSize(1);
    }
  }

  @Test
  void anExecutorDiesReadingAShuffleIntoFiles() throws IOException {
    try (Trouble query = new Trouble("reader-dies");
        Events events = new Events()) {
      query.write(Once.NEVER, Once.NEVER);
      long usual = events.scansDone();
      query.write(Once.NEVER, query.once(true));
      query.assertUnharmed();
      assertThat(events.soFar().lost).hasSize(1);
      assertThat(events.scansDone())
          .as("scans, with those that were lost")
          .isGreaterThan(2 * usual);
    }
  }

  @Test
  void aCacheOutlivesAnExecutor() throws IOException {
    try (Trouble query = new Trouble("cached");
        Weir weir = Application.onCluster();
        Events events = new Events()) {
      DataFrame cached =
          weir.range(Trouble.ROWS).selectExpr("id", "uuid() AS u").repartition(6).cache();
      Supplier<List<String>> summary =
          () -> Application.rows(cached.selectExpr("count(DISTINCT id)", "sum(hash(id, u))"));
      List<String> before = summary.get();
      query.write(query.once(true), Once.NEVER);
      assertThat(events.soFar().lost).hasSize(1);
      assertThat(summary.get()).isEqualTo(before);
    }
  }

  @Test
  void aSpeculativeTaskOvertakesAStalledOne() throws IOException {
    for (boolean early : new boolean[] {true, false}) {
      try (Trouble query = new Trouble("stalls-" + early);
          Events events = new Events()) {
        query.write(early ? query.once(false) : Once.NEVER, early ? Once.NEVER : query.once(false));
        Application.await(
            "the loser's end", () -> events.soFar().tasks.size() == events.starts.size());
        query.assertUnharmed();
        assertThat(events.tasks)
            .anyMatch(end -> end.taskInfo().speculative() && end.taskInfo().successful());
      }
    }
  }
}
