package dev.weir.delta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.ManualPage;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PageTest {
  @Test
  void theExamplesRun(@TempDir Path folder) throws Exception {
    assertThat(ManualPage.run(Path.of("../../docs/delta.md"), folder))
        .contains("now 150, at first 100");
  }
}
