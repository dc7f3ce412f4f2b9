package dev.weir.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.spark.Trouble.Once;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** With an external shuffle service the answers are the same, and blocks outlive their executor. */
class ShuffleServiceCheck extends ResultsCheck {
  @Test
  void noShuffleIsWrittenAgainWhenItsExecutorDies() throws IOException {
    try (Trouble query = new Trouble("served");
        Events events = new Events()) {
      query.write(Once.NEVER, Once.NEVER);
      long usual = events.scansDone();
      Ports.assertLoopbackOnly();
      query.write(Once.NEVER, query.once(true));
      query.assertUnharmed();
      assertThat(events.soFar().lost).hasSize(1);
      assertThat(events.scansDone()).isEqualTo(2 * usual);
    }
  }
}
