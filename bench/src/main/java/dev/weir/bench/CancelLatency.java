package dev.weir.bench;

import dev.weir.DataFrame;
import dev.weir.Weir;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;

/** How long a cancelled query takes to return to its caller, with its memory and files freed. */
final class CancelLatency {
  private static final int ROUNDS = 300;
  private static final int LATEST_CANCEL_MILLIS = 400;

  private static final List<String> QUERIES =
      List.of(
          "SELECT max(s) FROM (SELECT sum(v) AS s FROM %1$s t GROUP BY k) g",
          "SELECT sum(a.v + b.v) FROM %1$s a JOIN %1$s b USING (k)",
          "SELECT * FROM %1$s t ORDER BY k OFFSET 1000000000");

  private CancelLatency() {}

  static void run() throws InterruptedException {
    SplittableRandom random = new SplittableRandom(1);
    for (String memory : List.of("64m", "2g")) {
      try (Weir weir = Weir.builder().memory(memory).open()) {
        List<Double> millis = new ArrayList<>();
        while (millis.size() < ROUNDS) {
          String sql =
              QUERIES
                  .get(millis.size() % QUERIES.size())
                  .formatted(
                      "(SELECT xxhash64(id) AS k, id AS v FROM range(%d))"
                          .formatted(random.nextInt(5_000_000, 30_000_000)));
          cancelAfter(weir.sql(sql), random.nextInt(LATEST_CANCEL_MILLIS)).ifPresent(millis::add);
        }
        Collections.sort(millis);
        System.out.printf(
            "memory=%s: median %.1f ms, 99th percentile %.1f ms, longest %.1f ms, over %d cancellations%n",
            memory,
            millis.get(ROUNDS / 2),
            millis.get(ROUNDS * 99 / 100),
            millis.getLast(),
            ROUNDS);
      }
    }
  }

  /** Returns the latency in milliseconds, unless the query finished first. */
  private static Optional<Double> cancelAfter(DataFrame query, int delay)
      throws InterruptedException {
    AtomicLong ended = new AtomicLong();
    Thread caller =
        Thread.ofPlatform()
            .start(() -> {
              try {
                query.collectAsList();
              } catch (WeirException e) {
                ended.set(System.nanoTime());
                if (e.code() != ErrorCode.CANCELLED) {
                  throw e;
                }
              }
            });
    Thread.sleep(delay);
    long asked = System.nanoTime();
    caller.interrupt();
    caller.join();
    return ended.get() == 0 ? Optional.empty() : Optional.of((ended.get() - asked) / 1e6);
  }
}
