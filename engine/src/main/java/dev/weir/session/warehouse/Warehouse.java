package dev.weir.session.warehouse;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Faults;
import dev.weir.core.Planning;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.objects.ObjectPath;
import dev.weir.formats.output.Destination;
import dev.weir.formats.output.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An engine's catalog, which is in a folder that other processes may share, or else only in memory.
 * Thread-safe.
 *
 * <p>Each change makes the next {@link CatalogFile} of {@code _catalog/N.properties}, which only
 * one writer can do, and no file is ever changed or deleted. So it needs no lock, and a reader that
 * has version N is up to date if there is no N + 1.
 */
public final class Warehouse {
  public static final String CATALOG_FOLDER = "_catalog";

  /** Every so many versions, from the first, one has all the entries. */
  private static final int WHOLE_EVERY = 100;

  private static final Pattern FILE_NAME = Pattern.compile("(\\d{18})\\.properties");
  private static final Version EMPTY = new Version(-1, "", Collections.emptyNavigableMap());

  private final @Nullable Path root;
  private final Faults faults;
  private final AtomicReference<Version> known = new AtomicReference<>(EMPTY);
  private final Map<String, Long> writes = new ConcurrentHashMap<>();

  private record Version(long number, String id, NavigableMap<String, CatalogEntry> entries) {
    Version then(CatalogFile file) {
      NavigableMap<String, CatalogEntry> next =
          isWhole(number + 1) ? new TreeMap<>() : new TreeMap<>(entries);
      file.removed().forEach(next::remove);
      file.entries().forEach(entry -> next.put(entry.key(), entry));
      return new Version(number + 1, file.id(), Collections.unmodifiableNavigableMap(next));
    }
  }

  public Warehouse(@Nullable Path root, Faults faults) {
    this.root = root;
    this.faults = faults;
  }

  /** Returns the folder, which need not exist yet, unless the catalog is only in memory. */
  public Optional<Path> root() {
    return Optional.ofNullable(root);
  }

  /** Returns the entries as they are now, by their keys. The schema {@code default} has none. */
  public NavigableMap<String, CatalogEntry> entries() {
    return latest().entries;
  }

  /** Returns the tables and views of a schema, among some entries. */
  public static List<CatalogEntry.Member> members(
      NavigableMap<String, CatalogEntry> entries, String schema) {
    return entries.subMap(schema + ".", schema + "/").values().stream()
        .map(CatalogEntry.Member.class::cast)
        .toList();
  }

  /**
   * Changes any entries in one step.
   *
   * @param edit changes a copy of them, again each time that another writer was first
   * @return what its last run did
   */
  public <T> T change(Function<NavigableMap<String, CatalogEntry>, T> edit) {
    while (true) {
      Version before = latest();
      NavigableMap<String, CatalogEntry> after = new TreeMap<>(before.entries);
      T result = edit.apply(after);
      List<String> removed =
          before.entries.keySet().stream().filter(key -> !after.containsKey(key)).toList();
      List<CatalogEntry> changed =
          after.values().stream()
              .filter(entry -> !entry.equals(before.entries.get(entry.key())))
              .toList();
      if ((removed.isEmpty() && changed.isEmpty())
          || append(
              before,
              new CatalogFile(
                  UUID.randomUUID().toString(),
                  isWhole(before.number + 1) ? List.copyOf(after.values()) : changed,
                  removed))) {
        removed.forEach(this::noteWrite);
        changed.forEach(entry -> noteWrite(entry.key()));
        return result;
      }
      Planning.check();
    }
  }

  /** Notes that this engine has written to a table, or was told that someone has. */
  public void noteWrite(String key) {
    writes.merge(key, 1L, Long::sum);
  }

  /** Returns how many writes were noted. */
  public long writes(String key) {
    return writes.getOrDefault(key, 0L);
  }

  private static boolean isWhole(long version) {
    return version % WHOLE_EVERY == 0;
  }

  private Path file(long version) {
    return requireNonNull(root)
        .resolve(CATALOG_FOLDER)
        .resolve(String.format(Locale.ROOT, "%018d.properties", version));
  }

  private Version latest() {
    Version start = known.get();
    if (root == null) {
      return start;
    }
    Version version = start;
    try {
      faults.reach(Faults.Point.READ);
      long listed = start.number < 0 ? lastListed() : -1;
      if (listed >= 0) {
        version = new Version(listed - listed % WHOLE_EVERY - 1, "", EMPTY.entries);
      }
      try {
        while (true) {
          version = version.then(CatalogFile.read(file(version.number + 1)));
        }
      } catch (NoSuchFileException e) {
        if (version.number < listed) {
          throw new WeirException(
              ErrorCode.MALFORMED_FILE,
              "The catalog is damaged: " + file(version.number + 1) + " is gone.",
              e);
        }
      }
    } catch (IOException e) {
      throw InputFile.failure(root, e);
    }
    known.compareAndSet(start, version);
    return version;
  }

  private long lastListed() throws IOException {
    try {
      return InputFile.names(requireNonNull(file(0).getParent())).stream()
          .map(FILE_NAME::matcher)
          .filter(Matcher::matches)
          .mapToLong(name -> Long.parseLong(name.group(1)))
          .max()
          .orElse(-1);
    } catch (NoSuchFileException _) {
      return -1;
    }
  }

  /** Makes the version after one, or returns false if that is no longer the last. */
  private boolean append(Version before, CatalogFile next) {
    if (root == null) {
      return known.compareAndSet(before, before.then(next));
    }
    Path file = file(before.number + 1);
    try {
      if (before.number >= 0 && !hasId(file(before.number), before.id)) {
        // The folder was emptied or replaced, and this version would follow none that is there.
        known.set(EMPTY);
        return false;
      }
      try {
        createIfAbsent(file, next.bytes());
        return true;
      } catch (IOException e) {
        // A store on a network can make a file, and yet fail to say so.
        if (hasId(file, next.id())) {
          return true;
        } else if (Files.exists(file)) {
          return false;
        }
        throw e;
      }
    } catch (IOException e) {
      throw Destination.failure(file, e);
    }
  }

  private static boolean hasId(Path file, String id) throws IOException {
    try {
      return CatalogFile.read(file).id().equals(id);
    } catch (NoSuchFileException _) {
      return false;
    }
  }

  /**
   * Makes a file that is whole and on disk as soon as it has its name, or fails if the name is
   * taken.
   */
  private void createIfAbsent(Path file, byte[] bytes) throws IOException {
    if (file instanceof ObjectPath object) {
      object.requireConditions("A change to the catalog");
      faults.reach(Faults.Point.WRITE);
      object.putIfAbsent(bytes);
      return;
    }
    Path folder = requireNonNull(file.getParent());
    Path draft = folder.resolve("." + UUID.randomUUID() + ".tmp");
    Trees.createFolders(folder);
    try {
      faults.reach(Faults.Point.WRITE);
      Files.write(
          draft,
          bytes,
          StandardOpenOption.CREATE_NEW,
          StandardOpenOption.WRITE,
          StandardOpenOption.DSYNC);
      faults.reach(Faults.Point.WRITE);
      Files.createLink(file, draft);
      Trees.tidy(
          file,
          () -> {
            faults.reach(Faults.Point.WRITE);
            Trees.sync(folder);
          });
    } finally {
      Trees.tidy(file, () -> Files.deleteIfExists(draft));
    }
  }
}
