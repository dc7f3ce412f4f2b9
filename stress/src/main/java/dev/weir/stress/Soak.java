package dev.weir.stress;

import dev.weir.BatchCursor;
import dev.weir.ColumnBatch;
import dev.weir.Internals;
import dev.weir.Weir;
import dev.weir.core.Faults;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/**
 * Sixty-four callers, half on virtual threads, share 256 MiB while queries are interrupted, time
 * out and meet faults. Every finished query's rows are checked, and nothing may hang or leak.
 */
public final class Soak {
  private static final int CALLERS = 64;
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Map<String, LongAdder> outcomes = new ConcurrentHashMap<>();
  private final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();
  private final int largestRowBits;
  private volatile boolean running = true;

  private Soak(int largestRowBits) {
    this.largestRowBits = largestRowBits;
  }

  /**
   * Runs for the number of seconds given, or for ten minutes, and with the number of threads given.
   */
  public static void main(String[] arguments) throws InterruptedException {
    long seconds = arguments.length == 0 ? 600 : Long.parseLong(arguments[0]);
    System.out.println(
        run(
            Duration.ofSeconds(seconds),
            23,
            arguments.length < 2 ? 16 : Integer.parseInt(arguments[1])));
  }

  /** Returns how often each outcome occurred, or throws an {@link AssertionError}. */
  static Map<String, Long> run(Duration length, int largestRowBits, int threads)
      throws InterruptedException {
    return new Soak(largestRowBits).soak(length, threads);
  }

  private Map<String, Long> soak(Duration length, int threads) throws InterruptedException {
    AtomicBoolean armed = new AtomicBoolean();
    Faults faults =
        point -> {
          if (armed.get() && ThreadLocalRandom.current().nextInt(50_000) == 0) {
            throw InjectedFault.at(point);
          }
        };
    try (Weir weir =
        Internals.open(
            Weir.builder()
                .memory("256m")
                .threads(threads)
                .config("testing.cores", Math.min(threads, 16)),
            faults)) {
      long idleBytes = Internals.usedBytes(weir);
      armed.set(true);
      List<Thread> callers = new ArrayList<>();
      for (int caller = 0; caller < CALLERS; caller++) {
        SplittableRandom random = new SplittableRandom(caller);
        Thread.Builder builder =
            caller % 2 == 0 ? Thread.ofVirtual() : Thread.ofPlatform().daemon();
        callers.add(builder.start(() -> call(weir, random)));
      }
      SplittableRandom random = new SplittableRandom(CALLERS);
      for (long end = System.nanoTime() + length.toNanos();
          System.nanoTime() < end && failures.isEmpty(); ) {
        Thread.sleep(200);
        callers.get(random.nextInt(CALLERS)).interrupt();
      }
      running = false;
      for (Thread caller : callers) {
        if (!caller.join(PATIENCE)) {
          throw new AssertionError(
              "With "
                  + weir.metrics()
                  + ", a caller hangs at "
                  + Arrays.toString(caller.getStackTrace()));
        }
      }
      if (!failures.isEmpty()) {
        throw new AssertionError(failures.size() + " queries went wrong.", failures.peek());
      }
      // Closing a cursor tells its query to stop, and does not wait for it.
      long deadline = System.nanoTime() + Duration.ofSeconds(5).toNanos();
      while (Internals.usedBytes(weir) != idleBytes || Internals.bytesOnDisk(weir) != 0) {
        if (System.nanoTime() > deadline) {
          throw new AssertionError("Memory or files were left behind, with " + weir.metrics());
        }
        Thread.sleep(10);
      }
    }
    Map<String, Long> counts = new TreeMap<>();
    outcomes.forEach((outcome, count) -> counts.put(outcome, count.sum()));
    return counts;
  }

  private void call(Weir engine, SplittableRandom random) {
    while (running) {
      Weir session = engine.newSession();
      switch (random.nextInt(10)) {
        case 0 -> session.conf().set("query.timeout", (1 + random.nextInt(2000)) + "ms");
        case 1 -> session.conf().set("query.memory", (8 + random.nextInt(32)) + "m");
        case 2 -> session.conf().set("shuffle.mode", "files");
        case 3 -> session.conf().set("broadcast.threshold", "-1");
        default -> {}
      }
      long rows = 10 + 2 * random.nextLong(1L << random.nextInt(4, largestRowBits));
      String outcome = "right";
      try {
        if (random.nextInt(10) == 0) {
          readSlowly(session, random);
        } else {
          Question.of(random.nextInt(Question.KINDS), rows).ask(session);
        }
      } catch (WeirException e) {
        outcome = InjectedFault.caused(e) ? "injected " + e.code() : e.code().toString();
        if (!InjectedFault.caused(e)
            && e.code() != ErrorCode.CANCELLED
            && e.code() != ErrorCode.TIMEOUT) {
          failures.add(e);
        }
      } catch (RuntimeException | AssertionError e) {
        failures.add(e);
      }
      boolean _ = Thread.interrupted();
      outcomes.computeIfAbsent(outcome, _ -> new LongAdder()).increment();
    }
  }

  /** Reads the start of a join through a cursor, with a pause that lets its memory spill. */
  private static void readSlowly(Weir session, SplittableRandom random) {
    String sql =
        "SELECT /*+ BROADCAST(b) */ a.id, b.id FROM range(1000000000) a JOIN range(50000) b ON a.id % 50000 = b.id";
    try (BatchCursor cursor = session.sql(sql).cursor()) {
      long pause = random.nextInt(200_000);
      for (long rows = 0; rows < 400_000 && cursor.next(); rows += cursor.batch().size()) {
        ColumnBatch batch = cursor.batch();
        for (int row = 0; row < batch.size(); row++) {
          if (batch.getLong(row, 0) % 50_000 != batch.getLong(row, 1)) {
            throw new AssertionError("A cursor gave " + batch.getRow(row));
          }
        }
        if (rows <= pause && pause < rows + batch.size()) {
          LockSupport.parkNanos(random.nextLong(1_000_000_000));
        }
      }
    }
  }
}
