package dev.weir.operators.table;

import dev.weir.memory.Buffer;
import dev.weir.vectors.Workspace;

/**
 * One lane's scratch for looking keys up in any {@link KeyTable}: 32-bit integers, one for each
 * key.
 */
public final class Lookup {
  private final Buffer buffer;

  long slots;
  long found;
  long open;

  public Lookup(Workspace workspace) {
    buffer = workspace.buffer();
  }

  void ensure(int count) {
    slots = buffer.ensure(12L * count);
    found = slots + 4L * count;
    open = found + 4L * count;
  }
}
