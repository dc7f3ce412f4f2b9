package dev.weir.core;

import static java.util.Objects.requireNonNull;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What was made of a connection's latest statements. All of these in a JVM together keep an eighth
 * of its heap at most, and evict one another's entries to stay within that. Thread-safe.
 */
public final class Remembered<K, V> {
  private static final int MOST_ENTRIES = 128;
  private static final long MOST_BYTES = HeapAccount.HEAP / 8;
  private static final long ENTRY_BYTES = 1024;

  /** The next to be considered for eviction first. It guards the total, and each weight's bytes. */
  private static final SequencedSet<Weight> ALL = new LinkedHashSet<>();

  private static long totalBytes;

  /** The least lately used first. */
  private final LinkedHashMap<K, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);

  private final Consumer<V> dropped;

  /** An entry's share of the heap. It does not keep an abandoned connection alive. */
  private static final class Weight extends WeakReference<Runnable> {
    long bytes;
    volatile boolean used;

    Weight(Runnable evict) {
      super(evict);
    }
  }

  private final class Entry {
    final Runnable evict = this::drop;
    final Weight weight = new Weight(evict);
    final K key;
    final long textBytes;
    final V value;

    Entry(K key, String text, Function<LongConsumer, V> maker) {
      this.key = key;
      textBytes = ENTRY_BYTES + 2L * text.length();
      value = maker.apply(this::weigh);
    }

    void weigh(long valueBytes) {
      evictions(weight, textBytes + valueBytes).forEach(Runnable::run);
    }

    void drop() {
      synchronized (entries) {
        entries.remove(key, this);
      }
      synchronized (ALL) {
        remove(weight);
      }
      dropped.accept(value);
    }
  }

  /** Takes what to do with a value that is no longer kept, on any thread and perhaps twice. */
  public Remembered(Consumer<V> dropped) {
    this.dropped = dropped;
  }

  public @Nullable V get(K key) {
    synchronized (entries) {
      Entry entry = entries.get(key);
      if (entry == null) {
        return null;
      }
      entry.weight.used = true;
      return entry.value;
    }
  }

  /**
   * Makes a value and keeps it, if there can be room.
   *
   * @param text the statement that the key holds
   * @param bytes the heap that the value takes at first
   * @param maker is given where the value may later say how much heap it takes
   */
  public V put(K key, String text, long bytes, Function<LongConsumer, V> maker) {
    Entry entry = new Entry(key, text, maker);
    synchronized (ALL) {
      ALL.add(entry.weight);
    }
    Entry displaced;
    synchronized (entries) {
      displaced = entries.put(key, entry);
      if (entries.size() > MOST_ENTRIES) {
        displaced = requireNonNull(entries.pollFirstEntry()).getValue();
      }
    }
    if (displaced != null) {
      displaced.drop();
    }
    entry.weigh(bytes);
    return entry.value;
  }

  public void clear() {
    List<Entry> all;
    synchronized (entries) {
      all = List.copyOf(entries.values());
    }
    all.forEach(Entry::drop);
  }

  /** Changes a weight, and returns what makes room for it. One used lately is passed over once. */
  private static List<Runnable> evictions(Weight changed, long bytes) {
    List<Runnable> evictions = new ArrayList<>();
    synchronized (ALL) {
      if (ALL.contains(changed)) {
        totalBytes += bytes - changed.bytes;
        changed.bytes = bytes;
      }
      for (int chances = ALL.size(); totalBytes > MOST_BYTES; chances--) {
        Weight next = changed.bytes > MOST_BYTES ? changed : ALL.getFirst();
        Runnable evict = next.get();
        if (evict != null && next.used && chances > 0) {
          next.used = false;
          ALL.addLast(next);
        } else {
          remove(next);
          if (evict != null) {
            evictions.add(evict);
          }
        }
      }
    }
    return evictions;
  }

  private static void remove(Weight weight) {
    ALL.remove(weight);
    totalBytes -= weight.bytes;
    weight.bytes = 0;
  }
}
