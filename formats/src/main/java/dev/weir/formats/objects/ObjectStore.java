package dev.weir.formats.objects;

import dev.weir.core.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * One bucket. Each call has been retried as far as it should be. Nothing that it throws holds a
 * credential. Thread-safe.
 *
 * <p>A missing object is a {@link NoSuchFileException}, and a refusal an {@link
 * AccessDeniedException}.
 */
public interface ObjectStore extends AutoCloseable {
  /** What {@link ServiceLoader} finds beside Weir's classes. */
  interface Provider {
    /** Makes no request. */
    ObjectStore open(String bucket, Settings settings) throws IOException;
  }

  /**
   * An object as it was at one time.
   *
   * @param version changes whenever its bytes do
   */
  record Head(long size, Instant modified, String version) {}

  /**
   * Some keys in order, and with a shallow listing the prefixes below, each with its last slash.
   *
   * @param next where the listing goes on, or null at its end
   */
  record KeyPage(SequencedMap<String, Head> objects, List<String> folders, @Nullable String next) {}

  /** Some bytes of an object. Closing them early drops the connection. */
  record Body(InputStream bytes, Head head) {}

  /** An object in parts, which nobody sees until it is completed. */
  interface Upload {
    /**
     * Adds a range of a file as the part of a number, from 1. Parts may come in any order, and at
     * once.
     */
    void add(int number, Path file, long offset, long length) throws IOException;

    /** Fails as {@link #put} does. */
    void complete(boolean onlyIfAbsent) throws IOException;

    void abort() throws IOException;
  }

  /** A write that may have been made, or may yet be. */
  final class Undecided extends IOException {
    public Undecided(String why) {
      super(why + ", so it is not known whether the write was made");
    }
  }

  /** An object is no longer of the version that was asked for. */
  final class Replaced extends IOException {
    public Replaced() {
      super("it has changed since its table was opened; open the table again");
    }
  }

  KeyPage list(String prefix, boolean deep, int most, @Nullable String from) throws IOException;

  Optional<Head> head(String key) throws IOException;

  /**
   * Starts to read from one position to before another, or to the object's end, of some version or
   * else of any.
   */
  Body get(String key, long start, long end, @Nullable String version) throws IOException;

  /**
   * Writes a whole object, or throws {@link Undecided}, or leaves the key as it was. With the
   * condition, a key that is taken is a {@link FileAlreadyExistsException}, unless the store
   * ignores conditions; and one that it refuses is an {@link UnsupportedOperationException}.
   */
  void put(String key, byte[] bytes, boolean onlyIfAbsent) throws IOException;

  /**
   * Starts an upload.
   *
   * @param isOnlyWriter whether nobody else can have the key, so that any other upload of it was
   *     started by a request whose reply was lost, and can be aborted
   */
  Upload upload(String key, boolean isOnlyWriter) throws IOException;

  /** Does nothing if there is no such object. */
  void delete(String key) throws IOException;

  @Override
  void close();
}
