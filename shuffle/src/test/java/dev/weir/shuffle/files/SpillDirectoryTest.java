package dev.weir.shuffle.files;

import static dev.weir.shuffle.files.Rig.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class SpillDirectoryTest {
  @TempDir Path root;

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void theFolderIsPrivateAndLastsFromTheFirstFileToTheClose() throws IOException {
    try (Rig rig = new Rig(root)) {
      assertThat(root).isEmptyDirectory();
      rig.append(rig.create(), new byte[10]);
      assertThat(Rig.under(root, ""))
          .map(path -> PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
          .containsExactly("rwx------", "rw-------", "rw-------");
      rig.directory.close();
      assertThat(root).isEmptyDirectory();
      assertFails(ErrorCode.CLOSED, "closed", rig::create);
    }
  }

  @Test
  void anUnusableFolderIsNamed() throws IOException {
    Path file = Files.createFile(root.resolve("file"));
    for (Path unusable : List.of(file, file.resolve("below"))) {
      try (Rig rig = new Rig(unusable)) {
        assertFails(ErrorCode.SPILL_FAILED, unusable.toString(), rig::create);
      }
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void anEngineOutlivesTheRemovalOfItsFolder() throws IOException {
    try (Rig rig = new Rig(root)) {
      ShuffleFile old = rig.create();
      long position = rig.append(old, new byte[] {1, 2});
      for (Path path : Rig.under(root, "").reversed()) {
        Files.delete(path);
      }
      ShuffleFile fresh = rig.create();
      assertThat(rig.read(fresh, rig.append(fresh, new byte[] {3}))).containsExactly(3);
      assertThat(rig.read(old, position)).containsExactly(1, 2);
    }
    assertThat(root).isEmptyDirectory();
  }

  @Test
  void aSweepRemovesTheFilesOfKilledProcessesOnly() throws Exception {
    Process child = Child.start(root, true, "hold");
    try (Rig living = new Rig(root)) {
      assertThat(child.inputReader().readLine()).isEqualTo("ready");
      Path childsFile = Rig.under(root, ".shuffle").getFirst();
      living.create();
      new Rig(root).close();
      assertThat(Rig.under(root, ".shuffle")).hasSize(2);

      child.destroyForcibly().waitFor();
      // From another process, which finds out whether the sweep above dropped this one's lock.
      assertThat(output(true, "open")).isEmpty();
      assertThat(childsFile.getParent()).doesNotExist();
      assertThat(Rig.under(root, ".shuffle")).hasSize(1);
    } finally {
      child.destroyForcibly();
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aSweepFollowsNoLinkAndSparesOtherFiles(@TempDir Path elsewhere) throws IOException {
    Path abandoned = Files.createDirectory(root.resolve("weir-spill-1-1-1"));
    Path unlocked = Files.createDirectory(root.resolve("weir-spill-notes"));
    Files.createSymbolicLink(root.resolve("weir-spill-2-2-2"), elsewhere);
    Files.createFile(abandoned.resolve("weir.lock"));
    Path spilled = Files.createFile(abandoned.resolve("0.shuffle"));
    List<Path> spared =
        List.of(
            Files.createFile(abandoned.resolve("notes.txt")),
            Files.createFile(unlocked.resolve("0.shuffle")),
            Files.createFile(elsewhere.resolve("weir.lock")),
            Files.createFile(elsewhere.resolve("0.shuffle")));
    new Rig(root).close();
    assertThat(spilled).doesNotExist();
    assertThat(spared).allMatch(Files::exists);
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void truncationDuringAWriteIsAnErrorAndNotACrash() throws Exception {
    assertThat(output(true, "truncate")).isEqualTo("[SHUFFLE_CORRUPT]");
  }

  @Test
  void theHostGetsNoOutputPropertiesOrLitter() throws Exception {
    Path nearby = Files.writeString(root.resolve("system.properties"), "planted=true");
    assertThat(output(true, "properties")).isEmpty();
    assertThat(Rig.under(root, "")).containsExactly(nearby);
  }

  @Test
  void missingFlagsAreGivenAsALineToPaste() throws Exception {
    JvmFlags.check();
    assertThat(output(false, "flags"))
        .startsWith("[JVM_FLAGS_MISSING]")
        .endsWith(
            "--add-opens java.base/java.lang.reflect=ALL-UNNAMED"
                + " --add-opens java.base/sun.nio.ch=ALL-UNNAMED"
                + " --add-opens java.base/jdk.internal.misc=ALL-UNNAMED");
  }

  private String output(boolean withFlags, String task) throws Exception {
    Process child = Child.start(root, withFlags, task);
    String output = new String(child.getInputStream().readAllBytes(), UTF_8).strip();
    assertThat(child.waitFor()).as(output).isZero();
    return output;
  }
}
