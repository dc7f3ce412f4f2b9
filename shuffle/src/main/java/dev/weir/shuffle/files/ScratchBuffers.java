package dev.weir.shuffle.files;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Page;
import dev.weir.memory.Raw;
import dev.weir.memory.Reservation;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.concurrent.Semaphore;

/**
 * The few buffers that all of an engine's files share for compressed blocks. They are taken when
 * the engine opens, since a file is written just when there is no memory to be had. Thread-safe.
 */
final class ScratchBuffers implements AutoCloseable {
  /** A buffer, by address and as the libraries want it. */
  record Scratch(long address, ByteBuffer bytes) {}

  /** Room for a block's header and LZ4's worst output, which is a 255th more than its input. */
  static final int BYTES_EACH = Blocks.COMPRESSED_SPAN + 1024;

  private final Page page;
  private final int count;
  private final Semaphore available;
  private final ArrayDeque<Scratch> free = new ArrayDeque<>();

  ScratchBuffers(Reservation reservation, int count) {
    this.page = reservation.allocate((long) count * BYTES_EACH);
    this.count = count;
    this.available = new Semaphore(count);
    for (long index = 0; index < count; index++) {
      long address = page.address() + index * BYTES_EACH;
      free.push(new Scratch(address, view(address, BYTES_EACH)));
    }
  }

  static ByteBuffer view(long address, int length) {
    return Raw.segment(address, length).asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Waits for a buffer, which nobody holds for longer than one block takes. */
  Scratch take() {
    available.acquireUninterruptibly();
    synchronized (free) {
      if (free.isEmpty()) {
        available.release();
        throw new WeirException(ErrorCode.CLOSED, "The engine was closed.");
      }
      return free.pop();
    }
  }

  void giveBack(Scratch scratch) {
    scratch.bytes().clear();
    synchronized (free) {
      free.push(scratch);
    }
    available.release();
  }

  /** Waits until no buffer is in use, and frees them. */
  @Override
  public void close() {
    available.acquireUninterruptibly(count);
    synchronized (free) {
      free.clear();
    }
    page.close();
    available.release(count);
  }
}
