package dev.weir.bench;

import dev.weir.Weir;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The time from starting a process to its end, when it runs one query. */
final class Startup {
  private static final int RUNS = 15;

  private Startup() {}

  /** What the library's process runs. */
  public static void main(String[] arguments) {
    try (Weir weir = Weir.open()) {
      System.out.println(weir.sql("SELECT sum(id) FROM range(1000)").first());
    }
  }

  static void run() throws IOException, InterruptedException {
    List<String> library =
        new ArrayList<>(List.of(ProcessHandle.current().info().command().orElseThrow()));
    library.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    library.addAll(List.of("-cp", System.getProperty("java.class.path"), Startup.class.getName()));
    time("The library", library);
    time("./weir", List.of(Path.of("../../weir").toString(), "sql", "select 1"));
  }

  private static void time(String name, List<String> command)
      throws IOException, InterruptedException {
    long[] millis = new long[RUNS];
    for (int run = 0; run < RUNS; run++) {
      long start = System.nanoTime();
      if (new ProcessBuilder(command)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start()
              .waitFor()
          != 0) {
        throw new IllegalStateException(name + " failed.");
      }
      millis[run] = (System.nanoTime() - start) / 1_000_000;
    }
    Arrays.sort(millis);
    System.out.printf(
        "%s: median %d ms, least %d ms, over %d runs%n", name, millis[RUNS / 2], millis[0], RUNS);
  }
}
