package dev.weir.shuffle;

import dev.weir.memory.Page;

/**
 * The memory that holds a stored page: a page of the pool, or a slot of a shared one.
 *
 * @param free gives it back, and is run once
 */
public record PageRoom(long address, long size, Runnable free) {
  static PageRoom of(Page page) {
    return new PageRoom(page.address(), page.size(), page::close);
  }
}
