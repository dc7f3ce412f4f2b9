package dev.weir.tables.index;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.memory.Budget;
import dev.weir.memory.MemoryPool;
import dev.weir.memory.Quota;
import dev.weir.tables.TableIndex;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every version of a tree agrees with a sorted set, whatever has been done to later ones. */
class IndexTreeTest {
  private record Entry(String key, long id) {}

  private record Version(IndexTree tree, NavigableSet<Entry> entries, Garbage garbage) {}

  private static final Comparator<Entry> ORDER =
      Comparator.comparing(Entry::key).thenComparingLong(Entry::id);

  private static IndexKey key(String text) {
    IndexKey key = new IndexKey();
    key.addText(text);
    return key;
  }

  private static String text(Random random, int values, int longest) {
    int number = random.nextInt(values);
    return "\0k".repeat(number * 31 % 97 == 0 ? longest / 2 : number % 5)
        + (number % 7 == 0 ? "" : Integer.toString(number));
  }

  @ParameterizedTest
  @CsvSource({"true, 20000, 8", "false, 40, 8", "false, 20000, 200", "true, 3000, 16000"})
  void itAgreesWithASortedSet(boolean unique, int values, int longest) {
    Random random = new Random(values);
    try (MemoryPool pool = new MemoryPool(256 << 20);
        Budget budget = pool.budget("test")) {
      PinnedMemory pinned = new PinnedMemory(new Quota(pool.limit()), pool.limit());
      IndexTree tree =
          IndexTree.empty(new TableIndex("i", List.of(0), unique), "t", 0, budget, pinned);
      NavigableSet<Entry> entries = new TreeSet<>(ORDER);
      Deque<Version> held = new ArrayDeque<>();
      long id = 0;
      for (int version = 1; version <= 60; version++) {
        TreeEditor editor = new TreeEditor(tree, version);
        NavigableSet<Entry> next = new TreeSet<>(entries);
        for (int step = random.nextInt(1200);
            step >= 0 || (version == 60 && !next.isEmpty());
            step--) {
          String text = text(random, values, longest);
          Entry near = next.ceiling(new Entry(text, version == 60 ? 0 : random.nextLong(id + 1)));
          if (version < 60 && random.nextInt(10) < (version < 30 ? 8 : 2)) {
            Entry same = unique ? next.ceiling(new Entry(text, 0)) : null;
            boolean replaces = same != null && same.key().equals(text) && next.remove(same);
            assertThat(editor.put(key(text), id)).isEqualTo(replaces ? same.id() : IndexTree.NONE);
            next.add(new Entry(text, id++));
          } else if (!next.isEmpty()) {
            Entry gone = near == null ? next.last() : near;
            editor.remove(key(gone.key()), gone.id());
            next.remove(gone);
          }
        }
        if (version % 7 == 0) {
          editor.abandon();
        } else {
          held.add(new Version(tree, entries, editor.garbage()));
          tree = editor.tree();
          entries = next;
        }
        if (held.size() > 3) {
          Version oldest = held.remove();
          check(
              oldest.tree(),
              oldest.entries(),
              text(random, values, longest),
              text(random, values, longest));
          assertThat(oldest.garbage().freeNewerThan(-1)).isTrue();
        }
      }
      check(tree, entries, "", "z");
      held.forEach(version -> version.garbage().freeNewerThan(-1));
      assertThat(pinned.bytes()).as("an empty tree keeps one slab").isLessThanOrEqualTo(64 * 1024);
    }
  }

  private static void check(IndexTree tree, NavigableSet<Entry> entries, String from, String to) {
    TreeCursor cursor = new TreeCursor();
    cursor.open(tree, new IndexKey(), true, new IndexKey(), true, false);
    assertThat(walk(cursor)).isEqualTo(entries.stream().map(Entry::id).toList());
    for (int flags = 0; flags < 4; flags++) {
      boolean withFrom = (flags & 1) != 0;
      boolean withTo = (flags & 2) != 0;
      List<Long> expected =
          entries.stream()
              .filter(entry ->
                  entry.key().compareTo(from) >= (withFrom ? 0 : 1)
                      && entry.key().compareTo(to) < (withTo ? 1 : 0))
              .map(Entry::id)
              .toList();
      cursor.open(tree, key(from), withFrom, key(to), withTo, false);
      assertThat(walk(cursor)).isEqualTo(expected);
      cursor.open(tree, key(to), withTo, key(from), withFrom, true);
      assertThat(walk(cursor)).isEqualTo(expected.reversed());
    }
    if (tree.definition().isKey()) {
      assertThat(entries.stream().map(entry -> cursor.find(tree, key(entry.key()))).toList())
          .isEqualTo(entries.stream().map(Entry::id).toList());
      assertThat(cursor.find(tree, key("absent"))).isEqualTo(IndexTree.NONE);
    }
  }

  private static List<Long> walk(TreeCursor cursor) {
    return LongStream.generate(cursor::next).takeWhile(id -> id != IndexTree.NONE).boxed().toList();
  }
}
