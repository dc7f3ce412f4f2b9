package dev.weir.core;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * A path on another machine's file system, or in an object store. One that is absolute prints as
 * its whole URI.
 */
public class RemotePath implements Path {
  private final RemoteVolume volume;
  private final boolean isAbsolute;
  private final List<String> names;

  protected RemotePath(RemoteVolume volume, boolean isAbsolute, List<String> names) {
    this.volume = volume;
    this.isAbsolute = isAbsolute;
    this.names = names;
  }

  /** Returns its names with slashes between them. */
  public final String key() {
    return String.join("/", names);
  }

  @Override
  public final boolean isAbsolute() {
    return isAbsolute;
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof RemotePath that
        && isAbsolute == that.isAbsolute
        && names.equals(that.names)
        && volume.equals(that.volume);
  }

  @Override
  public final int hashCode() {
    return names.hashCode();
  }

  private RemotePath with(boolean absolute, List<String> others) {
    return volume.path(absolute, List.copyOf(others));
  }

  @Override
  public RemoteVolume getFileSystem() {
    return volume;
  }

  @Override
  public @Nullable Path getRoot() {
    return isAbsolute ? with(true, List.of()) : null;
  }

  @Override
  public @Nullable Path getFileName() {
    return names.isEmpty() ? null : getName(names.size() - 1);
  }

  @Override
  public @Nullable Path getParent() {
    return names.size() > 1 || (isAbsolute && !names.isEmpty())
        ? with(isAbsolute, names.subList(0, names.size() - 1))
        : null;
  }

  @Override
  public int getNameCount() {
    return names.size();
  }

  @Override
  public Path getName(int index) {
    return subpath(index, index + 1);
  }

  @Override
  public Path subpath(int from, int to) {
    return with(false, names.subList(from, to));
  }

  @Override
  public boolean startsWith(Path other) {
    return other instanceof RemotePath that
        && that.names.size() <= names.size()
        && that.equals(with(isAbsolute, names.subList(0, that.names.size())));
  }

  @Override
  public boolean endsWith(Path other) {
    return equals(other)
        || (other.getNameCount() <= names.size()
            && other.equals(subpath(names.size() - other.getNameCount(), names.size())));
  }

  @Override
  public Path normalize() {
    List<String> kept = new ArrayList<>();
    for (String name : names) {
      if (name.equals("..") && isAbsolute && kept.isEmpty()) {
        continue;
      }
      if (name.equals("..") && !kept.isEmpty() && !kept.getLast().equals("..")) {
        kept.removeLast();
      } else if (!name.equals(".")) {
        kept.add(name);
      }
    }
    return with(isAbsolute, kept);
  }

  @Override
  public Path resolve(Path other) {
    return other.isAbsolute()
        ? other
        : with(
            isAbsolute,
            Stream.concat(
                    names.stream(),
                    StreamSupport.stream(other.spliterator(), false)
                        .map(Path::toString)
                        .filter(name -> !name.isEmpty()))
                .toList());
  }

  @Override
  public Path relativize(Path other) {
    List<String> target = ((RemotePath) other).names;
    int common = 0;
    while (common < Math.min(names.size(), target.size())
        && names.get(common).equals(target.get(common))) {
      common++;
    }
    List<String> way = new ArrayList<>(Collections.nCopies(names.size() - common, ".."));
    way.addAll(target.subList(common, target.size()));
    return with(false, way);
  }

  @Override
  public URI toUri() {
    try {
      return new URI(volume.uri.getScheme(), volume.uri.getAuthority(), "/" + key(), null, null);
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public Path toAbsolutePath() {
    return with(true, names);
  }

  @Override
  public Path toRealPath(LinkOption... options) throws IOException {
    volume.provider().checkAccess(this);
    return toAbsolutePath().normalize();
  }

  @Override
  public WatchKey register(
      WatchService watcher, WatchEvent.Kind<?>[] events, WatchEvent.Modifier... modifiers) {
    throw new UnsupportedOperationException();
  }

  @Override
  public int compareTo(Path other) {
    return toString().compareTo(other.toString());
  }

  @Override
  public String toString() {
    return (isAbsolute ? volume + "/" : "") + String.join("/", names);
  }
}
