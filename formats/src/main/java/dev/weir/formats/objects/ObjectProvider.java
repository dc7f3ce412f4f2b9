package dev.weir.formats.objects;

import dev.weir.core.RemoteProvider;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What {@link Files} can do in a bucket. Large files go up through {@link Uploads}, and nothing can
 * be renamed.
 */
final class ObjectProvider extends RemoteProvider {
  static final ObjectProvider ONLY = new ObjectProvider();

  private ObjectProvider() {}

  @Override
  public String getScheme() {
    return "s3";
  }

  /**
   * {@link Files#exists} and its kin take any {@link IOException} for a no, which would make a
   * table look empty.
   */
  private static Seen look(Path path) throws IOException {
    try {
      return ((ObjectPath) path).look();
    } catch (NoSuchFileException e) {
      throw e;
    } catch (IOException e) {
      throw new WeirException(
          e instanceof ClosedByInterruptException ? ErrorCode.CANCELLED : ErrorCode.IO_FAILED,
          "Cannot reach "
              + path
              + ": "
              + (e instanceof ClosedByInterruptException
                  ? "the thread was interrupted"
                  : e.getMessage())
              + ".",
          e);
    }
  }

  @Override
  public <A extends BasicFileAttributes> A readAttributes(
      Path path, Class<A> type, LinkOption... options) throws IOException {
    if (type != BasicFileAttributes.class) {
      throw new UnsupportedOperationException();
    }
    return type.cast(look(path));
  }

  @Override
  public void checkAccess(Path path, AccessMode... modes) throws IOException {
    if (modes.length == 0) {
      var _ = look(path);
    }
  }

  @Override
  public DirectoryStream<Path> newDirectoryStream(
      Path folder, DirectoryStream.Filter<? super Path> filter) throws IOException {
    ObjectPath own = (ObjectPath) folder;
    List<Path> accepted = new ArrayList<>();
    for (Map.Entry<String, Seen> child :
        (own.seen != null && own.seen.children() != null
                ? own.seen.children()
                : Seen.within(own, false))
            .entrySet()) {
      Path path = own.child(child.getKey(), child.getValue());
      if (filter.accept(path)) {
        accepted.add(path);
      }
    }
    return new DirectoryStream<>() {
      @Override
      public Iterator<Path> iterator() {
        return accepted.iterator();
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public SeekableByteChannel newByteChannel(
      Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
      throws IOException {
    if (options.contains(StandardOpenOption.WRITE) || options.contains(StandardOpenOption.APPEND)) {
      throw new UnsupportedOperationException("An object is written whole.");
    }
    return new ObjectChannel(((ObjectPath) path).looked());
  }

  @Override
  public void createDirectory(Path folder, FileAttribute<?>... attributes) {}

  /** A folder goes with its last object, and one that is gone is no error. */
  @Override
  public void delete(Path path) throws IOException {
    ObjectPath own = (ObjectPath) path;
    var _ =
        Requests.settle(() -> {
          own.store().delete(own.seen != null && own.seen.isDirectory() ? own.prefix() : own.key());
          return own;
        });
  }

  @Override
  public void move(Path from, Path to, CopyOption... options) {
    throw new UnsupportedOperationException();
  }
}
