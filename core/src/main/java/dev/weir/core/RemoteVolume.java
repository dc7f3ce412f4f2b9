package dev.weir.core;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.net.URI;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.WatchService;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.spi.FileSystemProvider;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where {@link RemotePath}s lie: one scheme and authority. Without a subclass that gives it a
 * provider, it only names places.
 */
public class RemoteVolume extends FileSystem {
  private static final Pattern OBJECT_URI = Pattern.compile("(?is)s3a?://([^/]*)(.*)");
  private static final Pattern BUCKET = Pattern.compile("[a-zA-Z0-9][\\w.-]{0,254}");

  final URI uri;

  protected RemoteVolume(URI uri) {
    this.uri = uri;
  }

  /**
   * Returns the place that some text names, if it is the URI of an object. Its key is taken as it
   * is written, with no escapes.
   */
  public static Optional<RemotePath> objectAt(String text) {
    Matcher parts = OBJECT_URI.matcher(text.stripLeading());
    if (!parts.matches()) {
      return Optional.empty();
    }
    if (!BUCKET.matcher(parts.group(1)).matches() || text.length() > Short.MAX_VALUE) {
      // What stands there may be a credential, so it is not repeated.
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "An object's URI is s3://bucket/key. Give an endpoint and credentials as settings.");
    }
    return Optional.of(
        (RemotePath)
            new RemoteVolume(URI.create("s3://" + parts.group(1)))
                .getPath("/" + parts.group(2))
                .normalize());
  }

  public final URI uri() {
    return uri;
  }

  protected RemotePath path(boolean absolute, List<String> names) {
    return new RemotePath(this, absolute, names);
  }

  @Override
  public Path getPath(String first, String... more) {
    List<String> names =
        Stream.concat(Stream.of(first), Stream.of(more))
            .flatMap(part -> Stream.of(part.split("/")))
            .filter(name -> !name.isEmpty())
            .toList();
    return path(first.startsWith("/"), names);
  }

  /** It is asked only about single names, which match as they do on any file system. */
  @Override
  public PathMatcher getPathMatcher(String pattern) {
    PathMatcher local = FileSystems.getDefault().getPathMatcher(pattern);
    return path -> local.matches(Path.of(path.toString()));
  }

  @Override
  public FileSystemProvider provider() {
    throw new UnsupportedOperationException(this + " is not open.");
  }

  @Override
  public void close() {}

  @Override
  public boolean isOpen() {
    return true;
  }

  @Override
  public boolean isReadOnly() {
    return false;
  }

  @Override
  public String getSeparator() {
    return "/";
  }

  @Override
  public Iterable<Path> getRootDirectories() {
    return List.of(getPath("/"));
  }

  @Override
  public Iterable<FileStore> getFileStores() {
    return List.of();
  }

  @Override
  public Set<String> supportedFileAttributeViews() {
    return Set.of("basic");
  }

  @Override
  public UserPrincipalLookupService getUserPrincipalLookupService() {
    throw new UnsupportedOperationException();
  }

  @Override
  public WatchService newWatchService() {
    throw new UnsupportedOperationException();
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof RemoteVolume that && uri.equals(that.uri);
  }

  @Override
  public final int hashCode() {
    return uri.hashCode();
  }

  /** Returns what comes before the first slash of a path on it. */
  @Override
  public String toString() {
    return uri.getScheme() + "://" + Objects.requireNonNullElse(uri.getAuthority(), "");
  }
}
