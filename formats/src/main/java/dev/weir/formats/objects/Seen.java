package dev.weir.formats.objects;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Planning;
import java.io.IOException;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a request showed of an object or a folder.
 *
 * @param head null for a folder
 * @param children all that a folder holds, at every depth; or null if that was not asked
 * @param isBoth whether the name is that of a folder and of an object too, so that it cannot be
 *     read
 */
record Seen(
    ObjectStore.@Nullable Head head, @Nullable SortedMap<String, Seen> children, boolean isBoth)
    implements BasicFileAttributes {

  static final Seen FOLDER = new Seen(null, null);

  /** The heap that a key takes while a listing is held. */
  private static final long KEY_BYTES = 256;

  Seen(ObjectStore.@Nullable Head head, @Nullable SortedMap<String, Seen> children) {
    this(head, children, false);
  }

  /** Lists a folder, a page at a time. */
  static SortedMap<String, Seen> within(ObjectPath folder, boolean deep) throws IOException {
    SortedMap<String, Seen> children = new TreeMap<>();
    String prefix = folder.prefix();
    String next = null;
    do {
      String from = next;
      ObjectStore.KeyPage page = Requests.ask(() -> folder.store().list(prefix, deep, 1000, from));
      Planning.hold(KEY_BYTES * (page.objects().size() + page.folders().size()));
      for (Map.Entry<String, ObjectStore.Head> object : page.objects().entrySet()) {
        String key = object.getKey();
        int slash = key.indexOf('/', prefix.length());
        if (deep || slash < 0) {
          add(children, key, prefix, object.getValue());
        } else {
          // Some stores give a folder's marker as an object, which says nothing of what the folder
          // holds.
          put(children, key.substring(prefix.length(), slash), FOLDER, key);
        }
      }
      for (String below : page.folders()) {
        put(children, below.substring(prefix.length(), below.length() - 1), FOLDER, below);
      }
      next = page.next();
    } while (next != null);
    return children;
  }

  /**
   * A key that ends in a slash only marks a folder, as does Hadoop's that ends in {@code
   * _$folder$}.
   */
  private static void add(
      SortedMap<String, Seen> top, String key, String prefix, ObjectStore.Head head)
      throws IOException {
    SortedMap<String, Seen> folder = top;
    String[] names = key.substring(prefix.length()).split("/", -1);
    for (int at = 0; at < names.length - 1; at++) {
      folder =
          requireNonNull(put(folder, names[at], new Seen(null, new TreeMap<>()), key).children);
    }
    if (!names[names.length - 1].isEmpty() && !key.endsWith("_$folder$")) {
      var _ = put(folder, names[names.length - 1], new Seen(head, null), key);
    }
  }

  /** Returns what has the name. An empty object gives way to a folder, which some tools mark so. */
  private static Seen put(SortedMap<String, Seen> folder, String name, Seen added, String key)
      throws IOException {
    if (name.isEmpty() || name.equals(".") || name.equals("..")) {
      throw new IOException(
          "the key `" + key + "` has an empty name, `.` or `..` between its slashes");
    }
    Seen known = folder.get(name);
    if (known != null
        && known.isDirectory() != added.isDirectory()
        && known.size() + added.size() > 0) {
      Seen both = new Seen(null, (known.isDirectory() ? known : added).children, true);
      folder.put(name, both);
      return both;
    }
    return folder.merge(name, added, (old, _) -> old.isDirectory() ? old : added);
  }

  @Override
  public FileTime lastModifiedTime() {
    // A listing may give milliseconds, where a request for one object gives seconds.
    return FileTime.from(
        head == null ? Instant.EPOCH : head.modified().truncatedTo(ChronoUnit.SECONDS));
  }

  @Override
  public FileTime lastAccessTime() {
    return lastModifiedTime();
  }

  @Override
  public FileTime creationTime() {
    return lastModifiedTime();
  }

  @Override
  public boolean isRegularFile() {
    return head != null;
  }

  @Override
  public boolean isDirectory() {
    return head == null;
  }

  @Override
  public boolean isSymbolicLink() {
    return false;
  }

  @Override
  public boolean isOther() {
    return false;
  }

  @Override
  public long size() {
    return head == null ? 0 : head.size();
  }

  @Override
  public @Nullable Object fileKey() {
    return head == null ? null : head.version();
  }
}
