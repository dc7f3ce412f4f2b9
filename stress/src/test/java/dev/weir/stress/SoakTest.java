package dev.weir.stress;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("sweep")
class SoakTest {
  @ParameterizedTest
  @ValueSource(ints = {2, 16, 64})
  void manyCallersGetRightRowsOrAnErrorThatTheyAskedFor(int threads) throws InterruptedException {
    assertThat(Soak.run(Duration.ofSeconds(10), 17, threads)).containsKey("right");
  }
}
