package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Jvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only a real process shows. */
@Tag("sweep")
class ProcessTest {
  @TempDir Path spills;

  private Process start(String sql) throws IOException {
    return Jvm.of(
            "-Xmx32m",
            Main.class.getName(),
            "sql",
            "--memory=16m",
            "--set=spill.dir=" + spills,
            "--format=csv",
            sql)
        .start();
  }

  private static final String SPILLING = "SELECT id, xxhash64(id) h FROM range(2000000) ORDER BY h";

  @Test
  void aResultLargerThanTheHeapStreams() throws Exception {
    Process process = start(SPILLING);
    try (BufferedReader lines = process.inputReader()) {
      assertThat(lines.lines().count()).isEqualTo(2_000_001);
    }
    assertEnds(process, 0);
  }

  @Test
  void aClosedPipeEndsItQuietly() throws Exception {
    Process process = start(SPILLING);
    try (BufferedReader lines = process.inputReader()) {
      assertThat(lines.readLine()).isEqualTo("id,h");
    }
    assertEnds(process, 0);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @DisabledOnOs(OS.WINDOWS)
  void aSignalLeavesNoSpillFiles(boolean whilePrinting) throws Exception {
    Process process = start(whilePrinting ? SPILLING : SPILLING.replace("2000000", "200000000"));
    while (process.isAlive()
        && (spills.toFile().list().length == 0
            || (whilePrinting && process.getInputStream().available() == 0))) {
      Thread.sleep(10);
    }
    // The JVM treats this signal as it does Ctrl-C.
    process.toHandle().destroy();
    assertEnds(process, 143);
  }

  private void assertEnds(Process process, int exit) throws Exception {
    assertThat(process.getErrorStream()).hasContent("");
    assertThat(process.waitFor()).isEqualTo(exit);
    assertThat(spills).isEmptyDirectory();
  }
}
