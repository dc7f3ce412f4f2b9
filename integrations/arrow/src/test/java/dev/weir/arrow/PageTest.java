package dev.weir.arrow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.ManualPage;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PageTest {
  @Test
  void theExamplesRun(@TempDir Path folder) throws Exception {
    assertThat(ManualPage.run(Path.of("../../docs/arrow.md"), folder))
        .contains("rows of a share: 1000", "rows of a stream: 1000", "rows of a file: 1000");
  }
}
