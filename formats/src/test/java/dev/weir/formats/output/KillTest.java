package dev.weir.formats.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.Faults;
import dev.weir.formats.Options;
import dev.weir.memory.Budget;
import dev.weir.memory.MemoryPool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Stops a process dead at each step of a commit. */
class KillTest {
  private static final int KILLED = 9;

  @TempDir Path folder;

  /** Takes the path, the mode, the overwrite mode, whether paths can be swapped, and the step. */
  public static void main(String[] arguments) throws IOException {
    AtomicInteger left = new AtomicInteger(Integer.parseInt(arguments[4]));
    Faults kill =
        _ -> {
          if (left.getAndDecrement() == 0) {
            Runtime.getRuntime().halt(KILLED);
          }
        };
    Options options =
        new Options("test", Map.of("partitionOverwriteMode", arguments[2]), WriteOptions.NAMES);
    Destination destination =
        new Destination(
            Path.of(arguments[0]),
            Destination.Mode.valueOf(arguments[1]),
            List.of("k"),
            null,
            false,
            WriteOptions.of(options));
    try (MemoryPool pool = new MemoryPool(1 << 24);
        Budget budget = pool.budget("test");
        Staging staging = Staging.begin(destination.path(), kill)) {
      create(staging.fresh(), "k=2/new.csv");
      staging.step();
      create(staging.fresh(), "k=3/new.csv");
      Exchange exchange =
          Boolean.parseBoolean(arguments[3])
              ? Exchange.forThisSystem(budget.reservation("test"))
              : Exchange.NONE;
      new Publication(destination, ".csv", staging).commit(exchange);
    }
  }

  private static void create(Path root, String name) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    Files.writeString(root.resolve(name), name);
  }

  private static String contents(Path root) throws IOException {
    Set<String> found = new TreeSet<>();
    for (Path path : Trees.list(root)) {
      if (Files.isRegularFile(path)) {
        found.add(Files.readString(path));
      }
    }
    return String.join(" ", found);
  }

  @ParameterizedTest
  @CsvSource({
    "OVERWRITE, static, true, k=2/new.csv k=3/new.csv",
    "OVERWRITE, static, false, k=2/new.csv k=3/new.csv",
    "OVERWRITE, dynamic, true, k=1/old.csv k=2/new.csv k=3/new.csv",
    "APPEND, dynamic, false, k=1/old.csv k=2/new.csv k=2/old.csv k=3/new.csv"
  })
  void theOldOrTheNewDataIsThereWhole(String mode, String scope, boolean swaps, String after)
      throws Exception {
    String before = "k=1/old.csv k=2/old.csv";
    Set<String> seen = new HashSet<>();
    for (int step = 0, exit = KILLED; exit == KILLED; step++) {
      Path out = folder.resolve(step + "/out");
      for (String name : before.split(" ", -1)) {
        create(out, name);
      }
      exit =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-XX:TieredStopAtLevel=1",
                  "--enable-native-access=ALL-UNNAMED",
                  "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED",
                  "-cp",
                  System.getProperty("java.class.path"),
                  KillTest.class.getName(),
                  out.toString(),
                  mode,
                  scope,
                  "" + swaps,
                  "" + step)
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start()
              .waitFor();
      assertThat(exit).isIn(0, KILLED);
      if (swaps && System.getProperty("os.name").equals("Linux")) {
        assertThat(out).as("before any recovery").exists();
      }
      Staging.recover(out.resolve("k=2"));
      String found = contents(out);
      seen.add(found);
      Staging.begin(out, Faults.NONE).close();
      assertThat(contents(out)).isEqualTo(found);
      assertThat(out.getParent().toFile().list()).containsExactly("out");
    }
    assertThat(seen).containsExactlyInAnyOrder(before, after);
  }

  @Test
  void aPathHasOneWriterAtATime() throws IOException {
    try (Staging _ = Staging.begin(folder.resolve("out"), Faults.NONE)) {
      assertThatThrownBy(() -> Staging.begin(folder.resolve("./out"), Faults.NONE))
          .hasMessageContaining("another write");
    }
    assertThat(folder).isEmptyDirectory();
  }
}
