package dev.weir.spark.hadoop;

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
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One of Hadoop's file systems, which Hadoop shares and closes. */
final class HadoopVolume extends FileSystem {
  final org.apache.hadoop.fs.FileSystem files;
  final URI uri;

  HadoopVolume(org.apache.hadoop.fs.FileSystem files) {
    this.files = files;
    uri = files.getUri();
  }

  @Override
  public Path getPath(String first, String... more) {
    List<String> names =
        Stream.concat(Stream.of(first), Stream.of(more))
            .flatMap(part -> Stream.of(part.split("/")))
            .filter(name -> !name.isEmpty())
            .toList();
    return new HadoopPath(this, first.startsWith("/"), names);
  }

  /** It is asked only about single names, which match as they do on any file system. */
  @Override
  public PathMatcher getPathMatcher(String pattern) {
    PathMatcher local = FileSystems.getDefault().getPathMatcher(pattern);
    return path -> local.matches(Path.of(path.toString()));
  }

  @Override
  public FileSystemProvider provider() {
    return HadoopProvider.ONLY;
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
  public boolean equals(@Nullable Object other) {
    return other instanceof HadoopVolume that && uri.equals(that.uri);
  }

  @Override
  public int hashCode() {
    return uri.hashCode();
  }

  /** Returns what comes before the first slash of a path on it. */
  @Override
  public String toString() {
    return uri.getScheme() + "://" + Objects.requireNonNullElse(uri.getAuthority(), "");
  }
}
