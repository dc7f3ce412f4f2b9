package dev.weir.formats.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.weir.core.Cancellation;
import dev.weir.core.Planning;
import dev.weir.core.Workers;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.objects.ObjectPath;
import dev.weir.formats.objects.Requests;
import dev.weir.types.DataType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files under some paths, with all of each write or none of it. A listing reads each table's
 * {@link Journal} before it looks into the table, and again at the end. If one has changed it
 * starts again, now holding that table's lock, so that busy writers cannot put it off for ever.
 */
public final class Listing {
  private static final int DEEPEST_FOLDER = 64;
  private static final int MOST_TRIES = 20;

  /** A smaller folder is looked through sooner than a worker would wake. */
  private static final int LEAST_SHARED = 32;

  /** The heap that a table keeps for each file. */
  private static final long FILE_BYTES = 256;

  private final Roots roots;
  private final Workers workers;
  private final Partitions partitions;
  private final Cancellation cancellation = Planning.cancellation();
  private final List<InputFile> files = new ArrayList<>();
  private final Map<Path, Journal> journals = new HashMap<>();
  private final Map<Path, Folder> entered = new HashMap<>();

  /** The real folders that are known not to lie in another system's table. */
  private final Set<Path> plain = new HashSet<>();

  /** The folders of objects that were seen to have no journal. */
  private final Set<Path> unwatched = new HashSet<>();

  /** Whether something was deleted between the reading of its name and of itself. */
  private boolean torn;

  private record Folder(Path real, Path root, Journal journal, Map<String, DataType> keyTypes) {}

  /**
   * What a name stood for when it was looked at.
   *
   * @param attributes those of the target of a link, or null if the name had gone
   * @param children what a partition's folder held, if that was looked at too
   */
  private record Entry(
      Path path,
      String name,
      boolean isLink,
      @Nullable BasicFileAttributes attributes,
      @Nullable List<Entry> children) {}

  /**
   * Says which {@code key=value} folders need not be looked into. It is called on the listing's own
   * thread.
   */
  public interface Partitions {
    Partitions ALL =
        new Partitions() {
          @Override
          public int levels() {
            return 0;
          }

          @Override
          public Set<String> ruledOut(List<String> above, List<String> names) {
            return Set.of();
          }
        };

    /** Returns for how many levels it has anything to say. */
    int levels();

    /** Takes some names in a folder, and those of the folders of keys down to it. */
    Set<String> ruledOut(List<String> above, List<String> names);
  }

  private Listing(Roots roots, Workers workers, Partitions partitions) {
    this.partitions = partitions;
    this.roots = roots;
    this.workers = workers;
  }

  /**
   * Opens the files named or matched by a glob, and those under the folders named in the order of
   * their names. Within a folder, {@linkplain InputFile#isHidden hidden} names and empty files are
   * passed over, so there may be none. If a commit removes one before it is open, it starts again.
   */
  public static <T> T open(
      List<Path> paths,
      Roots roots,
      Workers workers,
      Partitions partitions,
      Function<List<InputFile>, T> opener) {
    for (int tries = 1; ; tries++) {
      Listing listing = take(paths, roots, workers, partitions);
      try {
        return opener.apply(listing.files);
      } catch (WeirException e) {
        if (tries == MOST_TRIES
            || !(e.getCause() instanceof NoSuchFileException)
            || listing.changedTables().isEmpty()) {
          throw e;
        }
      }
    }
  }

  private static Listing take(
      List<Path> paths, Roots roots, Workers workers, Partitions partitions) {
    SortedSet<Path> busy = new TreeSet<>(Comparator.comparing(Path::toString));
    for (int tries = 0; tries < MOST_TRIES; tries++) {
      List<TableLock> locks = new ArrayList<>();
      try {
        for (Path root : busy) {
          locks.add(TableLock.forReading(root));
        }
        Listing listing = new Listing(roots, workers, partitions);
        listing.addAll(paths);
        List<Path> changed = listing.changedTables();
        if (changed.isEmpty() && !listing.torn) {
          return listing;
        }
        busy.addAll(listing.torn && changed.isEmpty() ? listing.unfinishedTables() : changed);
      } catch (IOException e) {
        throw InputFile.failure(paths.getFirst(), e);
      } finally {
        locks.forEach(TableLock::close);
      }
    }
    throw InputFile.failure(
        paths.getFirst(), new IOException("it changed each time it was listed"));
  }

  private List<Path> changedTables() {
    List<Path> changed = new ArrayList<>();
    journals.forEach((root, journal) -> {
      try {
        if (!unwatched.contains(root) && !Journal.read(root).id().equals(journal.id())) {
          changed.add(root);
        }
      } catch (IOException e) {
        throw InputFile.failure(root, e);
      }
    });
    return changed;
  }

  private List<Path> unfinishedTables() {
    return journals.entrySet().stream()
        .filter(table -> table.getValue().hasLeftovers())
        .map(Map.Entry::getKey)
        .toList();
  }

  private void addAll(List<Path> paths) {
    List<Path> empty = new ArrayList<>();
    for (Path path : paths) {
      int before = files.size();
      add(path);
      if (files.size() == before) {
        empty.add(path);
      }
    }
    if (!empty.isEmpty()) {
      Map<InputFile.Origin, InputFile.Origin> origins = new HashMap<>();
      files.replaceAll(file ->
          new InputFile(
              file.path(),
              file.size(),
              file.modified(),
              file.folders(),
              null,
              origins.computeIfAbsent(file.origin(), own -> own.with(empty))));
    }
  }

  private void add(Path path) {
    roots.check(path);
    try {
      FolderSwap.finish(path);
      if (Glob.isPattern(path)) {
        addMatches(path);
      } else {
        collect(look(path, 0), null, 0, List.of(), origin(path, null), files);
      }
    } catch (IOException e) {
      throw InputFile.failure(path, e, roots);
    }
  }

  private void addMatches(Path pattern) throws IOException {
    Path base = Glob.base(pattern);
    List<InputFile> matched = new ArrayList<>();
    try {
      List<Path> matches = List.copyOf(Glob.expand(pattern, roots, this::enter));
      for (Entry entry :
          shared(matches.size())
              .map(matches.size(), cancellation, at -> look(matches.get(at), 1))) {
        Path match = entry.path;
        List<String> folders = List.of();
        Path reached = base;
        for (Path name : base.relativize(match)) {
          reached = reached.resolve(name);
          folders = within(reached, folders);
        }
        Folder parent = enter(Objects.requireNonNullElse(match.getParent(), Path.of("")));
        TableFormat.refuseDataAround(parent.real, plain, roots);
        collect(entry, parent, 1, folders, origin(pattern, parent), matched);
      }
    } catch (NoSuchFileException _) {
      torn = true;
    }
    // A folder and something in it may both match.
    files.addAll(new LinkedHashSet<>(matched));
  }

  private static List<String> within(Path path, List<String> folders) {
    return PartitionNames.isPartition(path) && Files.isDirectory(path)
        ? with(folders, path.getFileName().toString())
        : folders;
  }

  private static List<String> with(List<String> folders, String name) {
    return Stream.concat(folders.stream(), Stream.of(name)).toList();
  }

  /** Comes into a folder from outside: by its name, by a glob or through a link. */
  private Folder enter(Path path) throws IOException {
    Folder folder = entered.get(path);
    if (folder == null) {
      folder = folderAt(path.toRealPath());
      entered.put(path, folder);
    }
    return folder;
  }

  private Folder folderAt(Path real) throws IOException {
    Path root = Journal.rootOf(real);
    Journal journal = journals.get(root);
    if (journal == null) {
      journal = Journal.read(root);
      journals.put(root, journal);
    }
    return new Folder(real, root, journal, journal.keyTypesIn(Journal.nameIn(root, real)));
  }

  private InputFile.Origin origin(Path given, @Nullable Folder folder) {
    return new InputFile.Origin(List.of(given), folder == null ? Map.of() : folder.keyTypes, roots);
  }

  private Workers shared(int names) {
    return names < LEAST_SHARED ? Workers.NONE : workers;
  }

  /** Takes in a file, or all that is under a folder. The origin is that of its parent's files. */
  private void collect(
      Entry entry,
      @Nullable Folder parent,
      int depth,
      List<String> folders,
      InputFile.Origin origin,
      List<InputFile> found) {
    BasicFileAttributes attributes = entry.attributes;
    if (attributes == null) {
      torn = true;
    } else if (attributes.isDirectory()) {
      try {
        collectFolder(entry, parent, depth, folders, origin.given().getFirst(), found);
      } catch (IOException e) {
        requireOnlyGone(entry.path, depth, e);
        torn = true;
      }
    } else if (!attributes.isRegularFile()) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED,
          entry.path + " is a pipe or a device. Save its data to a file first.");
    } else if (depth == 0 || attributes.size() > 0) {
      Planning.hold(FILE_BYTES);
      InputFile file =
          new InputFile(
              entry.path, attributes.size(), attributes.lastModifiedTime(), folders, null, origin);
      if (parent == null || !isExcluded(parent, entry.name, file)) {
        found.add(file);
      }
    }
  }

  private void collectFolder(
      Entry entry,
      @Nullable Folder parent,
      int depth,
      List<String> folders,
      Path given,
      List<InputFile> found)
      throws IOException {
    Planning.step();
    Folder folder;
    Path path = entry.path;
    if (parent != null
        && !PartitionNames.isPartition(entry.name)
        && path instanceof ObjectPath object) {
      // A folder that has a journal must be listed after that is read. No other is worth a request.
      Path real = parent.real.resolve(entry.name);
      boolean plain = object.isKnownToLack(Journal.FILE_NAME);
      if (plain) {
        journals.putIfAbsent(real, Journal.NONE);
        unwatched.add(real);
      } else {
        path = object.afresh();
      }
      folder = folderAt(real);
    } else if (parent == null || entry.isLink || entry.name.startsWith(".")) {
      folder = enter(entry.path);
      TableFormat.refuseDataAround(folder.real, plain, roots);
    } else {
      folder = folderAt(parent.real.resolve(entry.name));
    }
    InputFile.Origin origin = origin(given, folder);
    for (Entry child :
        entry.children != null
            ? entry.children
            : folders.size() < partitions.levels()
                ? lookIntoSome(path, folders, depth)
                : lookInto(path, depth)) {
      collect(
          child,
          folder,
          depth + 1,
          isPartition(child.name, child.attributes) ? with(folders, child.name) : folders,
          origin,
          found);
    }
  }

  private static boolean isPartition(String name, @Nullable BasicFileAttributes attributes) {
    return attributes != null && attributes.isDirectory() && PartitionNames.isPartition(name);
  }

  private Entry look(Path path, int depth) {
    return look(path, String.valueOf(path.getFileName()), depth, false);
  }

  /**
   * Asks the file system about a name. It changes nothing here, so any thread may call it.
   *
   * @param deep whether to look into a partition too, whose table's journal must have been read
   */
  private Entry look(Path given, String name, int depth, boolean deep) {
    Path path = given;
    try {
      path = given instanceof ObjectPath object ? object.looked() : given;
      BasicFileAttributes own =
          Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
      if (own.isSymbolicLink()) {
        return new Entry(
            path,
            name,
            true,
            Files.readAttributes(roots.check(path), BasicFileAttributes.class),
            null);
      }
      return new Entry(
          path, name, false, own, deep && isPartition(name, own) ? lookInto(path, depth) : null);
    } catch (IOException e) {
      requireOnlyGone(path, depth, e);
      return new Entry(path, name, false, null, null);
    }
  }

  /**
   * Throws, unless the failure is that something in a folder was deleted as the folder was listed.
   */
  private void requireOnlyGone(Path path, int depth, IOException failure) {
    if (!(failure instanceof NoSuchFileException) || depth == 0 || Files.isSymbolicLink(path)) {
      throw InputFile.failure(path, failure, roots);
    }
  }

  private List<Entry> lookInto(Path folder, int depth) throws IOException {
    List<Map.Entry<String, Path>> children =
        visible(folder instanceof ObjectPath object ? object.listed() : folder, depth);
    return lookAt(
        children,
        folder instanceof ObjectPath ? Workers.NONE : shared(children.size()),
        depth,
        true);
  }

  /** Looks into a folder of keys, but not into the partitions that are ruled out. */
  private List<Entry> lookIntoSome(Path folder, List<String> above, int depth) throws IOException {
    List<Map.Entry<String, Path>> children = visible(folder, depth);
    Set<String> unwanted =
        partitions.ruledOut(above, children.stream().map(Map.Entry::getKey).toList());
    children.removeIf(child -> unwanted.contains(child.getKey()));
    return lookAt(
        children,
        Requests.workersFor(folder, shared(children.size())),
        depth,
        above.size() + 1 == partitions.levels());
  }

  private List<Entry> lookAt(
      List<Map.Entry<String, Path>> children, Workers sharing, int depth, boolean deep) {
    return sharing.map(
        children.size(),
        cancellation,
        at -> look(children.get(at).getValue(), children.get(at).getKey(), depth + 1, deep));
  }

  private List<Map.Entry<String, Path>> visible(Path folder, int depth) throws IOException {
    if (depth > DEEPEST_FOLDER) {
      throw new IOException("its folders nest more than " + DEEPEST_FOLDER + " deep");
    }
    List<Map.Entry<String, Path>> children = new ArrayList<>();
    for (Map.Entry<String, Path> child : InputFile.children(folder)) {
      if (TableFormat.isLogName(child.getKey())) {
        roots.check(child.getValue());
        TableFormat.refuseLog(child.getValue());
      }
      if (!InputFile.isHidden(child.getKey())) {
        children.add(child);
      }
    }
    return children;
  }

  private static boolean isExcluded(Folder folder, String name, InputFile file) {
    Map<String, String> excluded = folder.journal.files();
    return !excluded.isEmpty()
        && Journal.stamp(file)
            .equals(excluded.get(Journal.nameIn(folder.root, folder.real.resolve(name))));
  }

  /** Returns the real files and folders that a path or glob stands for now. */
  public static Set<Path> realMatches(Path given) throws IOException {
    Set<Path> real = new HashSet<>();
    for (Path match :
        Glob.isPattern(given) ? Glob.expand(given, Roots.ANYWHERE, _ -> {}) : Set.of(given)) {
      if (Files.exists(match)) {
        real.add(match.toRealPath());
      }
    }
    return real;
  }

  /** Returns whether a path exists, or a glob matches anything, even if only empty files. */
  public static boolean matchesAny(Path given) {
    try {
      return !realMatches(given).isEmpty();
    } catch (IOException e) {
      throw InputFile.failure(given, e);
    }
  }
}
