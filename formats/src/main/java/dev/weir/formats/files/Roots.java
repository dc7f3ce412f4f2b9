package dev.weir.formats.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;

import dev.weir.core.Planning;
import dev.weir.core.RemotePath;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.io.IOException;
import java.io.Serializable;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The folders of {@code files.roots}. A path is followed a name at a time, as the system would
 * follow it, and is refused at the first step to a place outside, before that place is looked at.
 * So no answer depends on what is there. Immutable.
 */
public final class Roots implements Serializable {
  /** Allows every path. */
  public static final Roots ANYWHERE = new Roots(null, Set.of());

  private static final long serialVersionUID = 1;
  private static final int MOST_LINKS = 40;

  /** The roots with their links followed, or null for no limit. */
  private final @Nullable List<Path> roots;

  /**
   * The folders and links on the way to the roots and to the working folder, which a path may pass.
   */
  private final Set<Path> approaches;

  private Roots(@Nullable List<Path> roots, Set<Path> approaches) {
    this.roots = roots;
    this.approaches = approaches;
  }

  public static Roots of(List<Path> given) {
    Set<Path> approaches = new HashSet<>();
    Predicate<Path> noting =
        place -> {
          approaches.add(place);
          return true;
        };
    var _ = follow(Path.of(""), noting);
    List<Path> roots = new ArrayList<>();
    for (Path root : given) {
      // The system's own spelling may differ, as in its case.
      for (Path spelling : List.of(root, real(root))) {
        Path followed = follow(spelling, noting);
        if (followed != null) {
          roots.add(followed);
        }
      }
    }
    return new Roots(roots.stream().distinct().toList(), approaches);
  }

  boolean limits() {
    return roots != null;
  }

  /** Returns whether a path, which need not exist, leads to a place within the roots. */
  public boolean allow(Path path) {
    return roots == null || within(path) != null;
  }

  /** Refuses a path that leaves the roots. Otherwise it returns a path to the same place. */
  public Path check(Path path) {
    Path place = roots == null ? path : within(path);
    if (place == null) {
      throw new WeirException(
          ErrorCode.ACCESS_DENIED, path + " is outside the folders of `files.roots`.");
    }
    return place;
  }

  private @Nullable Path within(Path path) {
    Path place = follow(path, step -> rootOf(step) != null || approaches.contains(step));
    // Windows has links, such as junctions, that only the system's own resolution follows.
    return place != null && rootOf(place) != null && rootOf(real(place)) != null ? place : null;
  }

  private @Nullable Path rootOf(Path place) {
    return Objects.requireNonNull(roots).stream()
        .filter(place::startsWith)
        .findFirst()
        .orElse(null);
  }

  private static Path real(Path path) {
    if (path instanceof RemotePath) {
      return path;
    }
    try {
      return path.toRealPath();
    } catch (IOException _) {
      return path;
    }
  }

  /**
   * Returns where a path leads, or null if it takes a step that is not allowed, or its links loop.
   */
  private static @Nullable Path follow(Path path, Predicate<Path> allowed) {
    Path absolute = path.toAbsolutePath();
    Path place = Objects.requireNonNull(absolute.getRoot());
    Deque<Path> names = new ArrayDeque<>();
    absolute.forEach(names::add);
    for (int links = 0; !names.isEmpty(); ) {
      Planning.step();
      Path next = place.resolve(names.pop()).normalize();
      if (next.getParent() != null && !allowed.test(next)) {
        return null;
      }
      if (next instanceof RemotePath || !Files.isSymbolicLink(next)) {
        place = next;
        continue;
      }
      Path target;
      try {
        target = Files.readSymbolicLink(next);
      } catch (IOException _) {
        return null;
      }
      if (++links > MOST_LINKS) {
        return null;
      }
      for (int at = target.getNameCount() - 1; at >= 0; at--) {
        names.push(target.getName(at));
      }
      place = target.getRoot() == null ? place : place.resolve(target.getRoot());
    }
    return place;
  }

  /**
   * Opens a file at a place that {@link #check} gave. It follows no link, so one that has been put
   * in the way since then makes it fail.
   */
  FileChannel open(Path place) throws IOException {
    if (roots == null) {
      return FileChannel.open(place);
    }
    Path root = Objects.requireNonNull(rootOf(place));
    if (!root.equals(place)) {
      try (DirectoryStream<Path> folder = Files.newDirectoryStream(root)) {
        if (folder instanceof SecureDirectoryStream<Path> secure) {
          return openBelow(secure, root.relativize(place));
        }
      }
    }
    return FileChannel.open(place, READ, NOFOLLOW_LINKS);
  }

  private static FileChannel openBelow(SecureDirectoryStream<Path> folder, Path names)
      throws IOException {
    if (names.getNameCount() == 1) {
      return (FileChannel) folder.newByteChannel(names, Set.of(READ, NOFOLLOW_LINKS));
    }
    try (SecureDirectoryStream<Path> child =
        folder.newDirectoryStream(names.getName(0), NOFOLLOW_LINKS)) {
      return openBelow(child, names.subpath(1, names.getNameCount()));
    }
  }
}
