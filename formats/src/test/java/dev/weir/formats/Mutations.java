package dev.weir.formats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** Damages a file in seeded ways. {@code -Dweir.mutations=N} makes N times as many. */
public final class Mutations {
  private Mutations() {}

  /** Fails unless reading each damaged copy works, or gives a coded error that names the file. */
  public static void assertRowsOrCodedErrors(
      byte[] whole, Path file, int rounds, Consumer<Path> read) throws IOException {
    int errors = 0;
    for (int seed = 0; seed < rounds * Integer.getInteger("weir.mutations", 1); seed++) {
      Files.write(file, mutate(whole, new SplittableRandom(seed)));
      try {
        read.accept(file);
      } catch (WeirException e) {
        assertThat(e.code())
            .as("seed %d: %s", seed, e)
            .isNotIn(ErrorCode.INTERNAL, ErrorCode.OUT_OF_MEMORY);
        assertThat(e).as("seed %d", seed).hasMessageContaining(file.getFileName().toString());
        errors++;
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError("seed " + seed, e);
      }
    }
    assertThat(errors).isPositive();
  }

  private static byte[] mutate(byte[] whole, SplittableRandom random) {
    byte[] bytes = whole.clone();
    for (int change = random.nextInt(3); change >= 0; change--) {
      int at = random.nextInt(bytes.length);
      switch (random.nextInt(4)) {
        case 0 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
        case 1 -> bytes[at] = (byte) random.nextInt();
        case 2 -> bytes[at] = whole[random.nextInt(whole.length)];
        default ->
            Arrays.fill(bytes, at, Math.min(at + 4, bytes.length), (byte) -random.nextInt(2));
      }
    }
    return random.nextInt(30) == 0 ? Arrays.copyOf(bytes, random.nextInt(bytes.length)) : bytes;
  }
}
