package dev.weir.shuffle.files;

import java.util.Optional;
import net.openhft.chronicle.bytes.Bytes;

/** The unread part of a caller's Chronicle {@code Bytes}, which reading here does not consume. */
public final class UnreadBytes {
  private final Bytes<?> bytes;

  private UnreadBytes(Bytes<?> bytes) {
    this.bytes = bytes;
  }

  public static Optional<UnreadBytes> of(Object source) {
    return source instanceof Bytes<?> bytes
        ? Optional.of(new UnreadBytes(bytes))
        : Optional.empty();
  }

  public long size() {
    return bytes.readRemaining();
  }

  public void copy(long offset, byte[] into, int at, int length) {
    bytes.read(bytes.readPosition() + offset, into, at, length);
  }
}
