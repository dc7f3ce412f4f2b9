package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Row;
import dev.weir.Weir;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.DumbTerminal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShellTest {
  @Test
  void statementsSpanLinesAndAMistakeEndsNothing(@TempDir Path folder) throws IOException {
    String typed =
        "CREATE TEMP VIEW v AS\nSELECT 'a;\nb\\'' s; -- note\n\nSELECT t FROM v;\nSELECT s, 1 != 2 FROM v;\nexit\nSELECT 'never';\n";
    ByteArrayOutputStream screen = new ByteArrayOutputStream();
    List<Row> rows = new ArrayList<>();
    try (Weir weir = Weir.open();
        Terminal terminal =
            new DumbTerminal(
                "test", "dumb", new ByteArrayInputStream(typed.getBytes(UTF_8)), screen, UTF_8)) {
      Shell.run(
          terminal,
          folder.resolve("history"),
          text -> weir.sqlScript(text, result -> rows.addAll(result.collectAsList())));
    }
    assertThat(rows).hasToString("[[a;\nb',true]]");
    assertThat(screen.toString(UTF_8)).contains("weir> ", "[UNKNOWN_COLUMN]");
    assertThat(folder.resolve("history")).content().contains("SELECT t FROM v;");
    if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      assertThat(Files.getPosixFilePermissions(folder.resolve("history")))
          .allMatch(permission -> permission.name().startsWith("OWNER"));
    }
  }
}
