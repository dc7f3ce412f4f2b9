package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Jvm;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A host may do its last work in a shutdown hook, when the JVM accepts no further hooks. */
class ShutdownHookTest {
  @TempDir Path folder;

  @Test
  void aJvmsFirstQuerySpillAndWriteCanBeInAHook() throws Exception {
    assertThat(
            Jvm.output(Jvm.of("-XX:TieredStopAtLevel=1", Host.class.getName(), folder.toString())))
        .isEqualToIgnoringNewLines("spilled true, read 1500000");
  }

  static final class Host {
    public static void main(String[] arguments) {
      Runtime.getRuntime().addShutdownHook(new Thread(() -> work(arguments[0])));
    }

    private static void work(String folder) {
      try (Weir weir = Weir.builder().memory("16m").threads(2).config("spill.dir", folder).open()) {
        weir.sql("SELECT xxhash64(id) AS k, id FROM range(1500000) ORDER BY k")
            .write()
            .parquet(folder + "/out");
        System.out.printf(
            "spilled %s, read %d%n",
            weir.metrics().bytesSpilled() > 0, weir.read().parquet(folder + "/out").count());
      }
    }
  }
}
