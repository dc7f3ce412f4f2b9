package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.DataFrame;
import dev.weir.Metrics;
import dev.weir.Weir;
import dev.weir.profile.Profile;
import dev.weir.testing.Jvm;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.management.ObjectName;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Weir is a good guest in another program's JVM. */
class HostTest {
  @TempDir Path folder;

  private String run(Class<?> program, String... flags) throws Exception {
    String[] arguments =
        Stream.concat(Stream.of(flags), Stream.of(program.getName())).toArray(String[]::new);
    return Jvm.output(Jvm.of(arguments).directory(folder.toFile()));
  }

  @Test
  @Tag("sweep")
  void misusedHandlesGiveOnlyExceptions() throws Exception {
    assertThat(run(Misuse.class, "-Dweir.checked=false", "-Xmx512m"))
        .isEqualToIgnoringNewLines("0 faults in many calls");
  }

  /** Opens an engine, and uses its workers, files, tables and background threads. */
  public static final class Guest implements Supplier<String> {
    @Override
    public String get() {
      try (Weir weir =
          Weir.builder().memory("32m").threads(2).config("spill.dir", "spill").open()) {
        var _ =
            weir.createBroadcastTable(
                "names", weir.range(50).selectExpr("id", "string(id) AS name"), "id");
        var _ = weir.prepare("SELECT name FROM names WHERE id = ?").run(7);
        weir.conf().set("shuffle.mode", "files");
        DataFrame total =
            weir.range(2000)
                .repartition(3, "id")
                .join(weir.table("names"), "id")
                .selectExpr("sum(int(name))");
        return total.collectAsync().join().getLong(0, 0) + " " + Metrics.nativeCompression();
      }
    }

    public static void main(String[] arguments) {
      System.out.println(new Guest().get());
    }
  }

  static final class Cycles {
    private static long count(String folder) throws IOException {
      try (Stream<Path> entries = Files.list(Path.of(folder))) {
        return entries.count();
      }
    }

    private static long heapUsed() {
      System.gc();
      return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    /**
     * Returns the native memory that has been allocated through Unsafe and arenas, and not freed.
     */
    private static String nativeUsed() throws Exception {
      Object summary =
          ManagementFactory.getPlatformMBeanServer()
              .invoke(
                  new ObjectName("com.sun.management:type=DiagnosticCommand"),
                  "vmNativeMemory",
                  new Object[] {new String[] {"summary", "scale=MB"}},
                  new String[] {String[].class.getName()});
      return summary
          .toString()
          .lines()
          .filter(line -> line.contains(" Other ("))
          .collect(Collectors.joining());
    }

    public static void main(String[] arguments) throws Exception {
      Properties before = (Properties) System.getProperties().clone();
      Set<Thread> threads = Thread.getAllStackTraces().keySet();
      IntStream.range(0, 50).forEach(_ -> new Guest().get());
      String nativeBefore = nativeUsed();
      long heap = heapUsed();
      long files = count("/dev/fd");
      IntStream.range(0, 1000).forEach(_ -> new Guest().get());
      System.out.println("native " + nativeUsed().equals(nativeBefore));
      System.out.println("heap " + (heapUsed() - heap < 1 << 20));
      System.out.println("open files " + Math.max(0, count("/dev/fd") - files));
      System.out.println("spill files " + count("spill"));
      System.out.println(
          "threads "
              + Thread.getAllStackTraces().keySet().stream()
                  .filter(thread ->
                      !threads.contains(thread)
                          && (!thread.isDaemon() || thread.getName().startsWith("weir")))
                  .toList());
      // The JDK fills in the time zone when it is first asked for it.
      System.out.println(
          "properties "
              + System.getProperties().entrySet().stream()
                  .filter(entry ->
                      !entry.getValue().equals(before.get(entry.getKey()))
                          && !entry.getKey().equals("user.timezone"))
                  .toList());
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  @Tag("sweep")
  void aThousandEnginesLeaveNothingBehind() throws Exception {
    assertThat(run(Cycles.class, "-XX:NativeMemoryTracking=summary").lines())
        .containsExactly(
            "native true",
            "heap true",
            "open files 0",
            "spill files 0",
            "threads []",
            "properties []");
  }

  @Test
  void itNeedsNoTempFolderWhenItIsGivenOneToSpillTo() throws Exception {
    Path notAFolder = Files.createFile(folder.resolve("file"));
    assertThat(run(Guest.class, "-Djava.io.tmpdir=" + notAFolder.resolve("tmp")))
        .endsWith("1225 false" + System.lineSeparator());
  }

  /** Loads the guest and all its libraries apart, as an application server does. */
  static final class Container {
    public static void main(String[] arguments) throws Exception {
      List<URL> places = new ArrayList<>();
      for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
        places.add(Path.of(entry).toUri().toURL());
      }
      for (int application = 0; application < 2; application++) {
        URLClassLoader loader =
            new URLClassLoader(places.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
        System.out.println(
            ((Supplier<?>) loader.loadClass(Guest.class.getName()).getConstructor().newInstance())
                .get());
      }
    }
  }

  @Test
  @Tag("sweep")
  void twoApplicationsLoadItSideBySide() throws Exception {
    assertThat(run(Container.class).lines()).containsExactly("1225 true", "1225 true");
  }

  @Test
  void everyQueryReachesTheMetricsTheListenerAndFlightRecorder() throws Exception {
    List<Profile> heard = new CopyOnWriteArrayList<>();
    Path file = folder.resolve("queries.jfr");
    try (Recording recording = new Recording()) {
      recording.enable("dev.weir.Query");
      recording.start();
      try (Weir weir = Weir.builder().memory("64m").onQuery(heard::add).open()) {
        weir.range(10).count();
        var _ = weir.prepare("SELECT id FROM range(5) WHERE id > ?").run(1);
        assertThatThrownBy(weir.sql("SELECT 1 / id FROM range(3)")::collectAsList)
            .hasMessageContaining("DIVIDE_BY_ZERO");
        Metrics metrics = weir.metrics();
        assertThat(List.of(metrics.succeeded(), metrics.failed(), metrics.memoryLimit()))
            .containsExactly(2L, 1L, 64L << 20);
        assertThat(metrics.medianTime()).isPositive().isLessThanOrEqualTo(metrics.p99Time());
      }
      recording.dump(file);
    }
    assertThat(heard).hasSize(3);
    assertThat(
            RecordingFile.readAllEvents(file).stream()
                .filter(event -> event.getEventType().getName().equals("dev.weir.Query"))
                .map(event -> event.getString("error")))
        .containsExactlyInAnyOrder(null, null, "DIVIDE_BY_ZERO");
  }
}
