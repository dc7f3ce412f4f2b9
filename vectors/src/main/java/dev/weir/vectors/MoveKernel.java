package dev.weir.vectors;

import dev.weir.memory.Raw;
import java.lang.invoke.MethodHandles;

/** The loops of {@link ValueMover}, copied for each width. */
final class MoveKernel implements ValueMover {
  private static final int WIDTH =
      KernelTemplate.shape(MethodHandles.lookup(), ValueMovers.Shape.class).width();

  /** Past this, a call to the JVM's copy routine beats moving words. */
  private static final int WIDEST_BY_WORDS = 96;

  @Override
  public void move(long from, long to) {
    if (WIDTH > WIDEST_BY_WORDS) {
      Raw.copy(from, to, WIDTH);
      return;
    }
    for (int at = 0; at < (WIDTH & ~7); at += 8) {
      Raw.putLong(to + at, Raw.getLong(from + at));
    }
    if ((WIDTH & 4) != 0) {
      Raw.putInt(to + WIDTH - 4, Raw.getInt(from + WIDTH - 4));
    } else if (WIDTH == 2) {
      Raw.putShort(to, Raw.getShort(from));
    } else if (WIDTH == 1) {
      Raw.putByte(to, Raw.getByte(from));
    }
  }

  @Override
  public void copy(long from, int fromStride, long to, int toStride, int count) {
    for (int at = 0; at < count; at++, from += fromStride, to += toStride) {
      move(from, to);
    }
  }

  @Override
  public void gather(long from, int fromStride, long indexes, int count, long to) {
    for (int at = 0; at < count; at++) {
      move(from + (long) Raw.getInt(indexes + 4L * at) * fromStride, to + (long) at * WIDTH);
    }
  }

  @Override
  public void scatter(long from, long indexes, int count, long to) {
    for (int at = 0; at < count; at++) {
      move(from + (long) at * WIDTH, to + (long) Raw.getInt(indexes + 4L * at) * WIDTH);
    }
  }
}
