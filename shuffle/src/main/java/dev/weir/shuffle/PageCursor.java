package dev.weir.shuffle;

import static java.util.Objects.requireNonNull;

import dev.weir.memory.Buffer;
import org.jspecify.annotations.Nullable;

/** One thread's hold on one stored page at a time, wherever the page is. */
public final class PageCursor implements AutoCloseable {
  private final Buffer buffer;
  private @Nullable PageStore store;
  private PageStore.@Nullable Resident pinned;
  private boolean discard;

  /** Makes a cursor that reads spilled pages into this buffer. */
  public PageCursor(Buffer buffer) {
    this.buffer = buffer;
  }

  /**
   * Lets go of the page before, and returns the address of another.
   *
   * @param last whether nobody will read this page again, so that letting go frees it
   */
  public long open(PageStore from, int list, int index, boolean last) {
    close();
    store = from;
    discard = last;
    pinned = from.pin(list, index);
    return pinned == null ? from.read(list, index, buffer) : pinned.address();
  }

  /** Lets go of the page. The cursor can be used again. */
  @Override
  public void close() {
    if (pinned != null) {
      requireNonNull(store).unpin(pinned, discard);
      pinned = null;
    }
  }
}
