package dev.weir.formats;

import dev.weir.core.Cancellation;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Deals out the morsels of a file among parts whose number is chosen before its footer is read. */
public final class FileShares<P> {
  private final int count;
  private final FileScan.Part<P> whole;
  private final ReentrantLock finding = new ReentrantLock();
  private int untaken;

  /** The morsels, from the first part that needs them until the last. */
  private @Nullable List<P> found;

  public FileShares(int count, FileScan.Part<P> whole) {
    this.count = count;
    this.whole = whole;
    untaken = count;
  }

  public Stream<FileScan.Part<P>> parts() {
    return IntStream.range(0, count).mapToObj(part -> cancellation -> take(part, cancellation));
  }

  private List<P> take(int part, Cancellation cancellation) {
    finding.lock();
    try {
      List<P> all = found != null ? found : whole.morsels(cancellation);
      found = --untaken > 0 ? all : null;
      return all.subList(
          (int) ((long) all.size() * part / count), (int) (all.size() * (part + 1L) / count));
    } finally {
      finding.unlock();
    }
  }
}
