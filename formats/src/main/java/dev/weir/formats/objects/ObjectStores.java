package dev.weir.formats.objects;

import dev.weir.core.RemotePath;
import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The buckets that an engine has used. Thread-safe. */
public final class ObjectStores implements AutoCloseable {
  private final Settings settings;
  private final Supplier<Path> localFolder;
  private final Map<String, ObjectStore> open = new HashMap<>();

  /** Whether each bucket that has been tried honours conditions. */
  final Map<String, Boolean> conditional = new ConcurrentHashMap<>();

  private boolean closed;

  /** Takes the engine's settings, and what gives a local folder for files on their way up. */
  public ObjectStores(Settings settings, Supplier<Path> localFolder) {
    this.settings = settings;
    this.localFolder = localFolder;
  }

  /**
   * Returns a path that can be used. This makes no request, and keeps nothing.
   *
   * @throws WeirException {@code UNSUPPORTED} if no artifact reaches buckets
   */
  public ObjectPath bind(RemotePath place, String written) {
    if (Providers.FIRST == null) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED,
          written + " needs the artifact weir-s3, or on the command line WEIR_WITH=s3.");
    }
    return (ObjectPath)
        new ObjectVolume(place.getFileSystem().uri(), this).getPath("/" + place.key());
  }

  /** Searches once, when the first bucket is named. */
  private static final class Providers {
    static final ServiceLoader.@Nullable Provider<ObjectStore.Provider> FIRST =
        ServiceLoader.load(ObjectStore.Provider.class, ObjectStores.class.getClassLoader()).stream()
            .findFirst()
            .orElse(null);
  }

  Path localFolder() {
    return localFolder.get();
  }

  synchronized ObjectStore store(String bucket) throws IOException {
    if (closed) {
      throw new WeirException(ErrorCode.CLOSED, "The engine is closed.");
    }
    ObjectStore store = open.get(bucket);
    if (store == null) {
      store = Objects.requireNonNull(Providers.FIRST).get().open(bucket, settings);
      open.put(bucket, store);
    }
    return store;
  }

  @Override
  public synchronized void close() {
    closed = true;
    open.values().forEach(ObjectStore::close);
    open.clear();
  }
}
