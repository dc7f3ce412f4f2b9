package dev.weir.spark.hadoop;

import dev.weir.core.RemoteProvider;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Options.Rename;
import org.jspecify.annotations.Nullable;

/** What Weir does to files, done through Hadoop. It is not installed, so no other code meets it. */
final class HadoopProvider extends RemoteProvider {
  static final HadoopProvider ONLY = new HadoopProvider();

  private interface Call<T> {
    T on(org.apache.hadoop.fs.FileSystem files, org.apache.hadoop.fs.Path path) throws IOException;
  }

  private static <T> T call(Path path, Call<T> call) throws IOException {

    try {
      return call.on(((HadoopVolume) path.getFileSystem()).files, HadoopVolume.toHadoop(path));
    } catch (FileNotFoundException e) {
      throw (IOException) new NoSuchFileException(path.toString()).initCause(e);
    } catch (org.apache.hadoop.fs.FileAlreadyExistsException e) {
      throw (IOException) new FileAlreadyExistsException(path.toString()).initCause(e);
    }
  }

  /** Hadoop answers some failures with false, and no reason. */
  private static void require(Path path, String doing, Call<Boolean> call) throws IOException {
    if (!call(path, call)) {
      throw new IOException("the file system would not " + doing + " " + path);
    }
  }

  private static FileStatus status(Path path) throws IOException {
    return call(path, org.apache.hadoop.fs.FileSystem::getFileStatus);
  }

  @Override
  public FileChannel newFileChannel(
      Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
      throws IOException {
    if (options.contains(StandardOpenOption.WRITE)) {
      boolean replaces = !options.contains(StandardOpenOption.CREATE_NEW);
      return new HadoopChannel(
          null, call(path, (files, at) -> files.create(at, replaces)), () -> 0);
    }
    return new HadoopChannel(
        call(path, org.apache.hadoop.fs.FileSystem::open), null, () -> status(path).getLen());
  }

  @Override
  public SeekableByteChannel newByteChannel(
      Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
      throws IOException {
    return newFileChannel(path, options, attributes);
  }

  @Override
  public DirectoryStream<Path> newDirectoryStream(
      Path folder, DirectoryStream.Filter<? super Path> filter) throws IOException {
    List<Path> children = new ArrayList<>();
    for (FileStatus status : call(folder, (files, at) -> files.listStatus(at))) {
      Path child = folder.resolve(status.getPath().getName());
      if (filter.accept(child)) {
        children.add(child);
      }
    }
    return new DirectoryStream<>() {
      @Override
      public Iterator<Path> iterator() {
        return children.iterator();
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public void createDirectory(Path folder, FileAttribute<?>... attributes) throws IOException {
    if (exists(folder)) {
      throw new FileAlreadyExistsException(folder.toString());
    }
    Path parent = folder.getParent();
    if (parent != null) {
      checkAccess(parent);
    }
    require(folder, "make", (files, at) -> files.mkdirs(at));
  }

  @Override
  public void delete(Path path) throws IOException {
    if (status(path).isDirectory() && call(path, (files, at) -> files.listStatus(at)).length > 0) {
      throw new DirectoryNotEmptyException(path.toString());
    }
    require(path, "delete", (files, at) -> files.delete(at, false));
  }

  /** Unlike the older FileSystem's, this rename replaces a file in one step, as POSIX's does. */
  @Override
  public void move(Path from, Path to, CopyOption... options) throws IOException {
    Rename mode = options.length == 0 ? Rename.NONE : Rename.OVERWRITE;
    call(
        from,
        (files, at) -> {
          FileContext.getFileContext(files.getUri(), files.getConf())
              .rename(at, HadoopVolume.toHadoop(to), mode);
          return true;
        });
  }

  @Override
  public void checkAccess(Path path, AccessMode... modes) throws IOException {
    status(path);
  }

  @Override
  public <A extends BasicFileAttributes> A readAttributes(
      Path path, Class<A> type, LinkOption... options) throws IOException {
    FileStatus status = status(path);
    return type.cast(
        new Attributes(
            FileTime.fromMillis(status.getModificationTime()),
            status.isDirectory(),
            status.getLen()));
  }

  private record Attributes(FileTime lastModifiedTime, boolean isDirectory, long size)
      implements BasicFileAttributes {
    @Override
    public FileTime lastAccessTime() {
      return lastModifiedTime;
    }

    @Override
    public FileTime creationTime() {
      return lastModifiedTime;
    }

    @Override
    public boolean isRegularFile() {
      return !isDirectory;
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
    public @Nullable Object fileKey() {
      return null;
    }
  }

  @Override
  public String getScheme() {
    return "weir-hadoop";
  }
}
