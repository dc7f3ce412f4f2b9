package dev.weir.bench;

import dev.weir.Weir;
import dev.weir.profile.Profile;
import dev.weir.profile.Stage;
import dev.weir.profile.Task;
import dev.weir.testing.Tpch;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingStream;
import org.jspecify.annotations.Nullable;

/**
 * Estimates how much faster TPC-H would be on many cores than on one, from a run with that many
 * workers on whatever cores there are.
 *
 * <p>Each task's processor time is laid out on the cores, in the order in which the tasks started.
 * A stage waits for every stage that had ended when it started. All else that the calling thread
 * did, planning included, is taken to be serial. The other side of the ratio is a real run on one
 * thread, so work that only many drivers cause counts against them. It cannot see what real cores
 * share: memory bandwidth, caches and the time to wake.
 */
final class CriticalPath {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  /**
   * One run's milliseconds: on all cores, in the calling thread alone, and in all tasks together.
   */
  private record Estimate(double path, double serial, double work) {}

  private CriticalPath() {}

  static void run(Map<String, String> given) throws IOException, SQLException {
    given.putIfAbsent("cores", "32");
    int cores = Integer.parseInt(given.get("cores"));
    int warmups = Integer.parseInt(given.getOrDefault("warmups", "2"));
    int runs = Integer.parseInt(given.getOrDefault("runs", "3"));
    Estimate[][] estimates = new Estimate[Tpch.QUERIES][runs];
    Scaling.rehearse(given);
    try (Weir weir = Scaling.open(cores, given)) {
      weir.conf().set("testing.processor.time", true);
      for (int run = -warmups; run < runs; run++) {
        for (int query = 0; query < Tpch.QUERIES; query++) {
          estimates[query][Math.max(0, run)] = estimate(weir, query + 1, cores);
          if (run == runs - 1 && given.containsKey("stages")) {
            printStages(weir, query + 1, cores);
          }
        }
      }
      printLockWaits(weir);
    }
    double logs = 0;
    try (Weir weir = Scaling.open(1, given)) {
      for (int query = 0; query < Tpch.QUERIES; query++) {
        int number = query + 1;
        double alone =
            Scaling.median(
                DoubleStream.generate(() -> Scaling.time(weir, number)).limit(runs).toArray());
        Estimate middle =
            Stream.of(estimates[query])
                .sorted(Comparator.comparingDouble(Estimate::path))
                .toList()
                .get(runs / 2);
        logs += Math.log(alone / middle.path());
        System.out.printf(
            "Q%-2d one thread %7.1f ms; tasks %7.1f ms, serial %5.1f ms, critical path %6.1f ms: %4.1fx%n",
            number, alone, middle.work(), middle.serial(), middle.path(), alone / middle.path());
      }
    }
    System.out.printf(
        "Estimated on %d cores: %.1fx, as a geometric mean.%n",
        cores, Math.exp(logs / Tpch.QUERIES));
  }

  private static Estimate estimate(Weir weir, int query, int cores) {
    long before = THREADS.getCurrentThreadCpuTime();
    var _ = Scaling.time(weir, query);
    long caller = THREADS.getCurrentThreadCpuTime() - before;
    List<Stage> stages = stages(weir);
    List<Task> tasks = stages.stream().flatMap(stage -> stage.tasks().stream()).toList();
    long serial =
        caller - tasks.stream().filter(task -> task.worker() == 0).mapToLong(Task::busyNanos).sum();
    return new Estimate(
        (serial + layOut(stages, cores)) / 1e6,
        serial / 1e6,
        tasks.stream().mapToLong(Task::busyNanos).sum() / 1e6);
  }

  private static List<Stage> stages(Weir weir) {
    return weir.lastQuery().orElseThrow().profile().stages().stream()
        .sorted(Comparator.comparingLong(Stage::startNanos))
        .toList();
  }

  /** Returns when the last of some stages would end. */
  private static long layOut(List<Stage> stages, int cores) {
    PriorityQueue<Long> freeAt = new PriorityQueue<>(Collections.nCopies(cores, 0L));
    long[] ends = new long[stages.size()];
    for (int at = 0; at < ends.length; at++) {
      long ready = 0;
      for (int earlier = 0; earlier < at; earlier++) {
        if (stages.get(earlier).endNanos() <= stages.get(at).startNanos()) {
          ready = Math.max(ready, ends[earlier]);
        }
      }
      ends[at] = ready;
      for (Task task : stages.get(at).tasks()) {
        long end = Math.max(ready, freeAt.remove()) + task.busyNanos();
        freeAt.add(end);
        ends[at] = Math.max(ends[at], end);
      }
    }
    return Arrays.stream(ends).max().orElse(0);
  }

  /** Prints the stages that would keep cores waiting for half a millisecond or more. */
  private static void printStages(Weir weir, int query, int cores) {
    Profile profile = weir.lastQuery().orElseThrow().profile();
    IntFunction<String> name =
        id ->
            profile
                .plan()
                .find(id)
                .map(operator -> operator.name() + " #" + id)
                .orElse("the result");
    for (Stage stage : profile.stages()) {
      long path = layOut(List.of(stage), cores);
      if (path - stage.taskNanos() / cores > 500_000) {
        System.out.printf(
            "Q%-2d stage %2d: %4d tasks, %7.1f ms in all, %5.1f ms on the path; %s to %s%n",
            query,
            stage.id(),
            stage.tasks().size(),
            stage.taskNanos() / 1e6,
            path / 1e6,
            name.apply(stage.operators().getFirst()),
            name.apply(stage.sink()));
      }
    }
  }

  /**
   * Waits and tasks are both timed by the wall clock. A wait includes any time for which the holder
   * had no core, so it is an upper bound.
   */
  private static void printLockWaits(Weir weir) {
    weir.conf().set("testing.processor.time", false);
    Map<String, Long> waits = new TreeMap<>();
    long running = 0;
    try (RecordingStream events = new RecordingStream()) {
      events.enable("jdk.JavaMonitorEnter").withoutThreshold().withoutStackTrace();
      events.enable("jdk.ThreadPark").withoutThreshold().withoutStackTrace();
      events.onEvent(
          "jdk.JavaMonitorEnter", event -> add(waits, event, event.getClass("monitorClass")));
      events.onEvent(
          "jdk.ThreadPark",
          event -> {
            RecordedClass lock = event.getClass("parkedClass");
            add(
                waits,
                event,
                lock != null && lock.getName().contains(".ReentrantLock") ? lock : null);
          });
      events.startAsync();
      for (int query = 1; query <= Tpch.QUERIES; query++) {
        var _ = Scaling.time(weir, query);
        running += stages(weir).stream().mapToLong(Stage::taskNanos).sum();
      }
      events.stop();
    }
    double total = running / 100.0;
    System.out.printf(
        "Workers waited for locks for %.2f%% of their tasks' time.%n",
        waits.values().stream().mapToLong(Long::longValue).sum() / total);
    waits.forEach((lock, nanos) -> System.out.printf("  %5.2f%% %s%n", nanos / total, lock));
  }

  private static void add(
      Map<String, Long> waits, RecordedEvent event, @Nullable RecordedClass lock) {
    if (lock != null && event.getThread().getJavaName().contains("-worker-")) {
      waits.merge(lock.getName(), event.getDuration().toNanos(), Long::sum);
    }
  }
}
