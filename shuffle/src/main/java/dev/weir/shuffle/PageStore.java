package dev.weir.shuffle;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Counters;
import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Buffer;
import dev.weir.memory.Page;
import dev.weir.memory.Raw;
import dev.weir.memory.Reservation;
import dev.weir.memory.Spillable;
import dev.weir.shuffle.files.SharedFiles;
import dev.weir.shuffle.files.ShuffleFile;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One writer's finished pages, in numbered lists, each page in memory or as a frame of the writer's
 * shuffle file or of a shared one. It is that file's index too: 20 bytes of heap for each page.
 * Thread-safe.
 */
public final class PageStore implements Spillable, AutoCloseable {
  private static final long NOT_WRITTEN = -1;

  /** A position from this one down stands for an element of {@link #slots}. */
  private static final long FIRST_SLOT = -2;

  /** A store that outlives its query shares files with others until it has had this many bytes. */
  private static final long MOST_SHARING_BYTES = 4 * Sizes.MIB;

  private final PageStores owner;
  private final Reservation reservation;
  private final Counters counters;
  private final LongConsumer relocator;
  private final ReentrantLock lock = new ReentrantLock();

  // Guarded by the lock, which is never held while allocating.
  private final @Nullable PageList[] lists;
  private final Deque<Resident> residents = new ArrayDeque<>();
  private final List<SharedFiles.Slot> slots = new ArrayList<>();
  private long addedBytes;
  private @Nullable ShuffleFile file;
  private boolean closed;

  /** Whether a page goes to the file as soon as it is added. Set before the first is. */
  boolean writesAtOnce;

  private final AtomicLong unpinnedBytes = new AtomicLong();
  private volatile @Nullable Thread filler;

  /** Most lists of a store that has many hold one page, so they start with room for no more. */
  private static final class PageList {
    int size;
    @Nullable Resident[] residents = new Resident[1];
    long[] positions = new long[1];
    int[] lengths = new int[1];
    int[] rows = new int[1];

    int add(int length, int rowCount) {
      if (size == rows.length) {
        int room = size + size / 2 + 1;
        residents = Arrays.copyOf(residents, room);
        positions = Arrays.copyOf(positions, room);
        lengths = Arrays.copyOf(lengths, room);
        rows = Arrays.copyOf(rows, room);
      }
      positions[size] = NOT_WRITTEN;
      lengths[size] = length;
      rows[size] = rowCount;
      return size++;
    }
  }

  /** A page that is in memory, and stays there while it has pins. */
  static final class Resident {
    private final PageList list;
    private final int index;
    private final PageRoom room;
    private int pins;

    private Resident(PageList list, int index, PageRoom room) {
      this.list = list;
      this.index = index;
      this.room = room;
    }

    long address() {
      return room.address();
    }

    private boolean isCurrent() {
      return list.residents[index] == this;
    }
  }

  PageStore(PageStores owner, String name, int count, Counters counters, LongConsumer relocator) {
    this.owner = owner;
    this.counters = counters;
    this.relocator = relocator;
    reservation = owner.budget.reservation(name);
    lists = new PageList[count];
    writesAtOnce = owner.mode == PageStores.Mode.ALWAYS;
  }

  /** Returns a page to fill and then {@link #add}. Until then it cannot spill. */
  public Page allocate(long bytes) {
    return reservation.allocate(bytes);
  }

  /** Takes a page whose first bytes are final, as the next of a list, and returns its number. */
  public int add(int list, Page page, int length, int rows) {
    filler = Thread.currentThread();
    PageRoom room = roomFor(page, length);
    lock.lock();
    try {
      if (closed) {
        room.free().run();
      }
      requireOpen();
      PageList pages = lists[list];
      if (pages == null) {
        pages = new PageList();
        lists[list] = pages;
      }
      int index = pages.add(length, rows);
      addedBytes += length;
      admit(pages, index, room);
      if (writesAtOnce) {
        spill(Long.MAX_VALUE);
      }
      return index;
    } finally {
      lock.unlock();
    }
  }

  /**
   * Returns where a page stays. A table's page that is mostly empty even at the smallest size moves
   * to a shared one.
   */
  private PageRoom roomFor(Page page, int length) {
    SharedPages shared = owner.sharedPages;
    if (shared == null || owner.mode != PageStores.Mode.CACHE || !SharedPages.suits(length)) {
      return PageRoom.of(page);
    }
    try (page) {
      PageRoom slot = shared.allocate(length);
      Raw.copy(page.address(), slot.address(), length);
      relocator.accept(slot.address());
      return slot;
    }
  }

  private void admit(PageList pages, int index, PageRoom room) {
    Resident resident = new Resident(pages, index, room);
    pages.residents[index] = resident;
    residents.add(resident);
    unpinnedBytes.addAndGet(room.size());
  }

  public int pageCount(int list) {
    lock.lock();
    try {
      PageList pages = lists[list];
      return pages == null ? 0 : pages.size;
    } finally {
      lock.unlock();
    }
  }

  int rowsIn(int list, int index) {
    lock.lock();
    try {
      return requireNonNull(lists[list]).rows[index];
    } finally {
      lock.unlock();
    }
  }

  /** Keeps a page in memory until {@link #unpin}, or returns null if it is not there. */
  @Nullable Resident pin(int list, int index) {
    lock.lock();
    try {
      requireOpen();
      Resident resident = requireNonNull(lists[list]).residents[index];
      if (resident != null && resident.pins++ == 0) {
        unpinnedBytes.addAndGet(-resident.room.size());
      }
      return resident;
    } finally {
      lock.unlock();
    }
  }

  /** Lets a page spill again or, if nobody will read it again, frees it. */
  void unpin(Resident resident, boolean discard) {
    boolean frees = false;
    lock.lock();
    try {
      if (--resident.pins == 0 && !closed) {
        frees = discard;
        if (discard) {
          resident.list.residents[resident.index] = null;
        } else {
          unpinnedBytes.addAndGet(resident.room.size());
        }
      }
    } finally {
      lock.unlock();
    }
    // Every reader of the partitions takes this lock for each page, so it is not held while the
    // pool works.
    if (frees) {
      resident.room.free().run();
    }
  }

  /** Frees the memory of a page that nobody is reading, or will read again. */
  public void discard(int list, int index) {
    lock.lock();
    try {
      Resident resident = requireNonNull(lists[list]).residents[index];
      if (!closed && resident != null && resident.pins == 0) {
        drop(resident);
      }
    } finally {
      lock.unlock();
    }
  }

  /** Reads a page that is not in memory into a buffer, and returns its address. */
  long read(int list, int index, Buffer buffer) {
    PageList pages;
    long position;
    int length;
    ShuffleFile source;
    SharedFiles.Slot slot;
    lock.lock();
    try {
      requireOpen();
      pages = requireNonNull(lists[list]);
      position = pages.positions[index];
      length = pages.lengths[index];
      source = file;
      slot = position > FIRST_SLOT ? null : slots.get((int) (FIRST_SLOT - position));
    } finally {
      lock.unlock();
    }
    long address = buffer.ensure(length);
    if (slot != null) {
      slot.read(address, length);
    } else {
      requireNonNull(source).read(position, address, length);
    }
    if (owner.mode == PageStores.Mode.CACHE && owner.budget.hasRoomToSpare()) {
      restore(pages, index, address, length);
    }
    relocator.accept(address);
    return address;
  }

  private void restore(PageList pages, int index, long bytes, int length) {
    PageRoom room = roomFor(copyOf(bytes, length), length);
    lock.lock();
    try {
      if (!closed && pages.residents[index] == null) {
        admit(pages, index, room);
      } else {
        room.free().run();
      }
    } finally {
      lock.unlock();
    }
  }

  /** Returns a page to {@link #add} in place of one that is mostly empty, which it frees. */
  public Page shrink(Page page, int length) {
    if (Page.sizeFor(length) > page.size() / 4 * 3) {
      return page;
    }
    Page smaller = copyOf(page.address(), length);
    page.close();
    return smaller;
  }

  private Page copyOf(long bytes, int length) {
    Page page = allocate(length);
    Raw.copy(bytes, page.address(), length);
    relocator.accept(page.address());
    return page;
  }

  @Override
  public long spillableBytes() {
    return unpinnedBytes.get();
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public boolean isFilledByCurrentThread() {
    return filler == Thread.currentThread();
  }

  @Override
  public void spill(long bytes) {
    lock.lock();
    try {
      long freed = 0;
      for (int left = residents.size(); left > 0 && freed < bytes; left--) {
        Resident resident = residents.getFirst();
        if (resident.pins > 0) {
          residents.addLast(resident);
        } else if (resident.isCurrent()) {
          write(resident);
          drop(resident);
          freed += resident.room.size();
        }
        residents.removeFirst();
      }
      if (filler == null && file != null && !closed) {
        // Nobody will call finish again, and an idle store must not keep a window of disk and
        // address space.
        file.finish();
      }
    } finally {
      lock.unlock();
    }
  }

  private void write(Resident resident) {
    if (resident.list.positions[resident.index] != NOT_WRITTEN) {
      return;
    }
    int length = resident.list.lengths[resident.index];
    long position;
    if (owner.sharedPages != null && addedBytes <= MOST_SHARING_BYTES) {
      position = FIRST_SLOT - slots.size();
      slots.add(owner.directory.shared().write(resident.address(), length, counters));
    } else {
      file = file == null ? owner.directory.create(counters) : file;
      position = file.append(resident.address(), length);
    }
    resident.list.positions[resident.index] = position;
  }

  private void drop(Resident resident) {
    resident.list.residents[resident.index] = null;
    resident.room.free().run();
    unpinnedBytes.addAndGet(-resident.room.size());
  }

  /** Says that no page will be added for now, which releases the file's mapped window. */
  public void finish() {
    filler = null;
    lock.lock();
    try {
      if (file != null && !closed) {
        file.finish();
      }
    } finally {
      lock.unlock();
    }
  }

  private void requireOpen() {
    if (closed) {
      throw new WeirException(ErrorCode.CLOSED, reservation.name() + " is closed.");
    }
  }

  /** Frees every page and deletes the file. No reader may still be using a page. */
  @Override
  public void close() {
    lock.lock();
    try {
      closed = true;
      owner.budget.unregister(this);
      owner.open.remove(this);
      residents.stream()
          .filter(Resident::isCurrent)
          .forEach(resident -> resident.room.free().run());
      residents.clear();
      reservation.close();
      unpinnedBytes.set(0);
      slots.forEach(SharedFiles.Slot::free);
      slots.clear();
      if (file != null) {
        file.close();
      }
    } finally {
      lock.unlock();
    }
  }
}
