package dev.weir.formats.files;

import dev.weir.core.Planning;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Expands a path with wildcards a name at a time, so only folders that can match are listed. */
public final class Glob {
  private static final Pattern WILD = Pattern.compile("[*?\\[{]");

  private Glob() {}

  /** A path that exists is taken as it is, whatever its characters. */
  public static boolean isPattern(Path path) {
    return WILD.matcher(path.toString()).find() && !Files.exists(path);
  }

  /** Returns the leading names, which have no wildcard. */
  static Path base(Path pattern) {
    Path base = pattern;
    while (base != null && isPattern(base)) {
      Planning.step();
      base = base.getParent();
    }
    return base == null ? Path.of("") : base;
  }

  /** Is shown each folder just before its names are read. */
  interface Visitor {
    void enter(Path folder) throws IOException;
  }

  /** Returns what matches, in the order of the names. */
  static Set<Path> expand(Path pattern, Roots roots, Visitor visitor) throws IOException {
    Set<Path> matches = Set.of(base(pattern));
    for (Path name : base(pattern).relativize(pattern)) {
      Set<Path> next = new java.util.TreeSet<>();
      NamePattern wanted = compile(name);
      for (Path folder : matches) {
        if (Files.isDirectory(folder)) {
          match(folder, wanted, name.toString().equals("**"), roots, visitor, next);
        }
      }
      matches = next;
    }
    return matches;
  }

  private static NamePattern compile(Path name) {
    try {
      return new NamePattern(name.getFileSystem(), name.toString());
    } catch (PatternSyntaxException e) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "`" + name + "` is not a valid glob: " + e.getDescription() + ".",
          e);
    }
  }

  private static void match(
      Path folder,
      NamePattern wanted,
      boolean anyDepth,
      Roots roots,
      Visitor visitor,
      Set<Path> found)
      throws IOException {
    Planning.step();
    visitor.enter(folder);

    if (anyDepth) {
      found.add(folder);
    }
    try (DirectoryStream<Path> children = Files.newDirectoryStream(folder)) {
      for (Path child : children) {
        String name = child.getFileName().toString();
        if (!wanted.matches(name) || InputFile.isHidden(name)) {
          continue;
        }
        if (!anyDepth) {
          roots.check(child);
          found.add(child);
        } else if (Files.isDirectory(child, java.nio.file.LinkOption.NOFOLLOW_LINKS)) {
          match(child, wanted, true, roots, visitor, found);
        }
      }
    }
  }
}
