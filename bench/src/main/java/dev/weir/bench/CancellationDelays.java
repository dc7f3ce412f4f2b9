package dev.weir.bench;

import dev.weir.DataFrame;
import dev.weir.Weir;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.testing.LongQueries;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The longest delay from a cancellation or a timeout to the caller's return, for queries that are
 * each busy in a different loop. For a delay past the target it says where the threads were.
 */
final class CancellationDelays {
  private static final long TARGET_MILLIS = 100;

  /** When to stop each query, in milliseconds. The first is a timeout, and then every other one. */
  private final List<Integer> moments;

  private final Weir weir;
  private double worst;

  private CancellationDelays(Weir weir, List<Integer> moments) {
    this.weir = weir;
    this.moments = moments;
  }

  /** Takes {@code only=REGEX} for the shapes' names, and {@code after=MILLIS,MILLIS}. */
  static void run(List<String> parameters) throws IOException, InterruptedException {
    Map<String, String> given = new LinkedHashMap<>(Map.of("only", "", "after", "150,300,700"));
    parameters.stream()
        .map(each -> each.split("=", 2))
        .forEach(pair -> given.put(pair[0], pair[1]));
    List<Integer> moments =
        Stream.of(given.getOrDefault("after", "").split(",", -1)).map(Integer::valueOf).toList();
    Pattern wanted = Pattern.compile(given.getOrDefault("only", ""));
    Path folder = Files.createTempDirectory("weir-cancellation");
    try (Weir weir = Weir.builder().memory("2g").open()) {
      // The first query of a JVM loads classes, which nothing can cancel.
      weir.sql(
              "SELECT id % 3, count(*) FROM range(9) JOIN range(9) USING (id) GROUP BY 1 ORDER BY 1")
          .collectAsList();
      Map<String, Function<Weir, DataFrame>> shapes = new LinkedHashMap<>();
      Map<String, Map<String, String>> families =
          new TreeMap<>(
              Map.of(
                  "planning",
                  LongQueries.planning(),
                  "function",
                  LongQueries.functions(),
                  "operator",
                  LongQueries.operators()));
      families.forEach((family, queries) ->
          queries.forEach(
              (name, sql) -> shapes.put(family + ": " + name, session -> session.sql(sql))));
      if (wanted.matcher("files:").find()) {
        addFiles(weir, folder, shapes);
      }
      CancellationDelays delays = new CancellationDelays(weir, moments);
      for (Map.Entry<String, Function<Weir, DataFrame>> shape : shapes.entrySet()) {
        if (wanted.matcher(shape.getKey()).find()) {
          delays.measure(shape.getKey(), shape.getValue());
        }
      }
      System.out.printf("The longest delay was %.0f ms.%n", delays.worst);
    } finally {
      try (Stream<Path> all = Files.walk(folder)) {
        for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }

  private static void addFiles(
      Weir weir, Path folder, Map<String, Function<Weir, DataFrame>> shapes) throws IOException {
    String csv = write(folder.resolve("long.csv"), "a,b\n", "12345,\"some text\"\n", 8_000_000);
    String blank = write(folder.resolve("blank.csv"), "a,b\n1,2\n", "\n".repeat(100), 2_000_000);
    String json = write(folder.resolve("long.json"), "", "{\"a\":12345,\"b\":[1,2]}\n", 5_000_000);
    String spaces = write(folder.resolve("spaces.json"), "{\"a\":1}\n", " ".repeat(100), 2_000_000);
    String record =
        write(folder.resolve("record.json"), "{\"a\":1,\"b\":[", "1,".repeat(50), 1_000_000);
    shapes.put(
        "files: inferring types from all of a CSV",
        session -> session.read().option("sampleSize", "1g").csv(csv));
    shapes.put(
        "files: finding a CSV's last row",
        session -> session.read().option("skipLastRow", true).csv(csv));
    shapes.put("files: a CSV of blank lines", session -> session.read().csv(blank));
    shapes.put(
        "files: inferring types from all of a JSON file",
        session -> session.read().option("sampleSize", "1g").json(json));
    shapes.put("files: JSON with a long gap", session -> session.read().json(spaces));
    shapes.put(
        "files: one long JSON record", session -> session.read().schema("a INT").json(record));
    Path one = folder.resolve("one.parquet");
    weir.range(9).write().option("singleFile", true).parquet(one.toString());
    Path many = Files.createDirectory(folder.resolve("many"));
    for (int file = 0; file < 50_000; file++) {
      Files.copy(one, many.resolve(file + ".parquet"));
    }
    shapes.put("files: 50,000 Parquet files", session -> session.read().parquet(many.toString()));
    shapes.put(
        "files: a glob of 50,000 files", session -> session.read().parquet(many + "/**/*.parquet"));
  }

  private static String write(Path file, String start, String piece, int times) throws IOException {
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write(start);
      for (int at = 0; at < times; at++) {
        out.write(piece);
      }
    }
    return file.toString();
  }

  private void measure(String name, Function<Weir, DataFrame> query) throws InterruptedException {
    StringBuilder line = new StringBuilder("%-66s".formatted(name));
    StringBuilder notes = new StringBuilder();
    for (int at = 0; at < moments.size(); at++) {
      try (Weir session = weir.newSession()) {
        double delay = delay(session, query, moments.get(at), at % 2 == 0, notes);
        line.append(Double.isNaN(delay) ? "   ended" : "%5.0f ms".formatted(delay));
        worst = Double.isNaN(delay) ? worst : Math.max(worst, delay);
      }
    }
    System.out.println(line.append(notes));
  }

  /** Returns the delay in milliseconds, or NaN if the query ended before it was to stop. */
  private static double delay(
      Weir session,
      Function<Weir, DataFrame> query,
      long millis,
      boolean byTimeout,
      StringBuilder notes)
      throws InterruptedException {
    if (byTimeout) {
      session.conf().set("query.timeout", millis + "ms");
    }
    AtomicLong due = new AtomicLong(System.nanoTime() + millis * 1_000_000);
    AtomicLong ended = new AtomicLong();
    AtomicReference<String> failure = new AtomicReference<>("");
    Thread caller =
        Thread.ofPlatform()
            .start(() -> {
              try {
                DataFrame frame = query.apply(session);
                if (byTimeout && System.nanoTime() < due.get() + TARGET_MILLIS * 1_000_000) {
                  // Making a DataFrame and running it are two calls, each with the whole timeout.
                  due.set(System.nanoTime() + millis * 1_000_000);
                }
                frame.toLocalIterator().close();
              } catch (WeirException e) {
                if (e.code() != ErrorCode.TIMEOUT && e.code() != ErrorCode.CANCELLED) {
                  failure.set("\n    " + e.getMessage());
                }
              } finally {
                ended.set(System.nanoTime());
              }
            });
    boolean late = false;
    while (!caller.join(Duration.ofMillis(1))) {
      long over = System.nanoTime() - due.get();
      if (over > 0 && !byTimeout) {
        session.cancelAll();
      }
      if (over > TARGET_MILLIS * 1_000_000 && !late) {
        late = true;
        notes.append(busyThreads());
      }
    }
    notes.append(notes.indexOf(failure.get()) < 0 ? failure.get() : "");
    return ended.get() < due.get() ? Double.NaN : (ended.get() - due.get()) / 1e6;
  }

  private static String busyThreads() {
    return Thread.getAllStackTraces().entrySet().stream()
        .filter(thread -> thread.getKey().getState() == Thread.State.RUNNABLE)
        .map(thread ->
            Stream.of(thread.getValue())
                .filter(frame ->
                    frame.getClassName().startsWith("dev.weir")
                        && !frame.getClassName().startsWith("dev.weir.bench"))
                .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
                .distinct()
                .limit(8)
                .collect(Collectors.joining(" ")))
        .filter(stack -> !stack.isEmpty())
        .distinct()
        .map(stack -> "\n    busy at " + stack)
        .collect(Collectors.joining());
  }
}
