package dev.weir.stress;

import static dev.weir.stress.Sql.ENDLESS;
import static dev.weir.stress.Sql.open;
import static dev.weir.stress.Sql.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Internals;
import dev.weir.Weir;
import dev.weir.errors.WeirException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** Queries beside others that never end by themselves. */
class ManyQueriesTest {
  private final Semaphore started = new Semaphore(0);
  private final Set<Thread> workers = ConcurrentHashMap.newKeySet();

  /** A query on a virtual thread, and how it ended. */
  private record Call(Thread thread, CompletableFuture<String> outcome) {
    static Call of(Weir weir, String sql) {
      CompletableFuture<String> outcome = new CompletableFuture<>();
      Runnable query =
          () -> {
            try {
              outcome.complete(rows(weir, sql));
            } catch (WeirException e) {
              outcome.complete(
                  e.code()
                      + (Thread.currentThread().isInterrupted() ? " and still interrupted" : ""));
            }
          };
      return new Call(Thread.startVirtualThread(query), outcome);
    }
  }

  private Weir openWatched(Weir.Builder builder) {
    return openWatched(builder, CompletableFuture.completedFuture(null));
  }

  /** Each worker stands still from its first step until {@code go} is done. */
  private Weir openWatched(Weir.Builder builder, CompletableFuture<Void> go) {
    return Internals.open(
        builder.threads(2),
        _ -> {
          if (Thread.currentThread().getName().startsWith("weir-")
              && workers.add(Thread.currentThread())) {
            started.release();
            go.join();
          }
        });
  }

  /** Starts the first query of a watched engine, and returns once it has both workers. */
  private Call occupy(Weir weir, String sql) {
    Call call = Call.of(weir, sql);
    started.acquireUninterruptibly(2);
    return call;
  }

  @Test
  void otherQueriesGetTurnsAndAnInterruptStopsOnlyItsOwn() {
    try (Weir weir = openWatched(Weir.builder().memory("128m"))) {
      Call endless = occupy(weir, ENDLESS);
      Question.of(0, 10).ask(weir);
      Question.of(1, 200_000).ask(weir);
      endless.thread().interrupt();
      assertThat(endless.outcome().join()).isEqualTo("CANCELLED and still interrupted");
      Question.of(2, 100_000).ask(weir);
    }
  }

  @Test
  void aSessionCancelsItsOwnQueries() {
    try (Weir weir = openWatched(Weir.builder().memory("128m"))) {
      Weir other = weir.newSession();
      Call endless = occupy(other, ENDLESS);
      weir.cancelAll();
      Question.of(0, 100_000).ask(weir);
      assertThat(endless.outcome()).isNotDone();
      other.cancelAll();
      assertThat(endless.outcome().join()).isEqualTo("CANCELLED");
    }
  }

  @Test
  void aTimeoutStopsEvenAJoinThatGivesNothing() {
    try (Weir weir = open("memory", "64m", "query.timeout", "100ms")) {
      String sql = "SELECT * FROM range(100000) a JOIN range(100000) b ON xxhash64(a.id, b.id) = 0";
      assertThatThrownBy(() -> rows(weir, sql))
          .hasMessageContainingAll("[TIMEOUT]", "`query.timeout` of 100 ms");
    }
  }

  @Test
  void queriesWaitForMemoryInABoundedQueue() {
    // A worker that moved on would give up its driver, and so let a waiting query in.
    CompletableFuture<Void> go =
        new CompletableFuture<Void>().completeOnTimeout(null, 30, TimeUnit.SECONDS);
    try (Weir weir = openWatched(Weir.builder().memory("16m").config("query.queue", 1), go)) {
      String hungry = "SELECT count(*) FROM (SELECT DISTINCT id %% 9 FROM range(%d)) t";
      Call endless = occupy(weir, hungry.formatted(1L << 50));
      List<Call> calls =
          List.of(Call.of(weir, hungry.formatted(100)), Call.of(weir, hungry.formatted(100)));
      assertThat(
              CompletableFuture.anyOf(calls.getFirst().outcome(), calls.getLast().outcome()).join())
          .isEqualTo("QUEUE_FULL");
      go.complete(null);
      endless.thread().interrupt();
      assertThat(calls.stream().map(call -> call.outcome().join()))
          .containsExactlyInAnyOrder("QUEUE_FULL", "[9]");
    }
  }

  @Test
  void closingStopsRunningAndWaitingQueries() {
    Weir weir = openWatched(Weir.builder().memory("16m"));
    String sort = "SELECT * FROM range(1000000000000000) ORDER BY xxhash64(id)";
    List<Call> calls = List.of(occupy(weir, sort), Call.of(weir, sort), Call.of(weir, sort));
    weir.close();
    assertThat(calls.stream().map(call -> call.outcome().join())).containsOnly("CLOSED");
  }

  @Test
  void enginesThatTakeTheDefaultMemoryShareIt() {
    try (Weir first = open()) {
      long alone = Internals.usedBytes(first);
      try (Weir second = open()) {
        second.sql("CACHE TABLE t AS SELECT xxhash64(id) FROM range(100000)");
        assertThat(Internals.usedBytes(first)).isGreaterThan(alone + 800_000);
      }
      assertThat(Internals.usedBytes(first)).isEqualTo(alone);
    }
  }
}
