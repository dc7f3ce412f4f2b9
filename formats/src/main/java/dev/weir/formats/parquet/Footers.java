package dev.weir.formats.parquet;

import dev.weir.core.Cancellation;
import dev.weir.core.HeapAccount;
import dev.weir.core.Planning;
import dev.weir.core.Sizes;
import dev.weir.core.Workers;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.OpenFile;
import dev.weir.formats.objects.Requests;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Reads the footers of many files on all workers, and holds only a few at a time. */
final class Footers {
  /** The bytes of the footers that are held at once, which take ten times as much heap. */
  private static final long HELD_BYTES = Math.min(HeapAccount.HEAP / 256, 16 * Sizes.MIB);

  private static final int FILES_FOR_EACH_THREAD = 128;

  private Footers() {}

  /** Gives each file's footer to a taker, in order and on the calling thread. */
  static void forEach(
      List<InputFile> inputs,
      FooterOptions options,
      Workers own,
      BiConsumer<InputFile, Footer> taker) {
    Workers workers = inputs.isEmpty() ? own : Requests.workersFor(inputs.getFirst().path(), own);
    Cancellation cancellation = Planning.cancellation();
    int atOnce = workers.threads();
    for (int done = 0; done < inputs.size(); ) {
      List<InputFile> some = inputs.subList(done, Math.min(inputs.size(), done + atOnce));
      AtomicLong bytes = new AtomicLong();
      // The first is read whatever its size. Any other that does not fit starts the next round.
      List<@Nullable Footer> footers =
          workers.<@Nullable Footer>map(
              some.size(),
              cancellation,
              at ->
                  read(
                      some.get(at),
                      options,
                      cancellation,
                      size -> bytes.addAndGet(size) <= HELD_BYTES || at == 0));
      for (Footer footer : footers) {
        if (footer == null) {
          break;
        }
        Planning.step();
        taker.accept(inputs.get(done++), footer);
      }
      long fitting = HELD_BYTES / 2 * some.size() / bytes.get();
      atOnce = Math.clamp(fitting, 1, FILES_FOR_EACH_THREAD * workers.threads());
    }
  }

  private static @Nullable Footer read(
      InputFile input, FooterOptions options, Cancellation cancellation, IntPredicate affordable) {
    try (OpenFile file = new OpenFile(input, cancellation)) {
      return Footer.readIf(file, options, affordable);
    }
  }
}
