package dev.weir.formats.objects;

import dev.weir.core.RemotePath;
import dev.weir.core.RemoteVolume;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.nio.file.spi.FileSystemProvider;
import java.util.List;
import java.util.UUID;

/** A bucket as a file system. A folder is a prefix of keys, and exists while any object has it. */
public final class ObjectVolume extends RemoteVolume {
  /** Starts the name of the object with which conditions are tried. */
  public static final String PROBE = ".weir-probe-";

  private final ObjectStores stores;

  ObjectVolume(URI uri, ObjectStores stores) {
    super(uri);
    this.stores = stores;
  }

  ObjectStore store() throws IOException {
    return stores.store(uri().getAuthority());
  }

  /** Returns a local folder for files on their way up. */
  public Path localFolder() {
    return stores.localFolder();
  }

  /**
   * Finds out, once for the bucket, by writing an object twice beside a path. Some stores ignore
   * the condition, and say nothing.
   */
  boolean honoursConditions(ObjectPath near) throws IOException {
    Boolean known = stores.conditional.get(uri().getAuthority());
    if (known == null) {
      String key = ((ObjectPath) near.resolveSibling(PROBE + UUID.randomUUID())).key();
      known =
          Requests.settle(() -> {
            try {
              store().put(key, new byte[0], true);
              store().put(key, new byte[0], true);
              return false;
            } catch (FileAlreadyExistsException _) {
              return true;
            } catch (UnsupportedOperationException _) {
              return false;
            } catch (ObjectStore.Undecided e) {
              throw new IOException("the store does not answer", e);
            } finally {
              try {
                store().delete(key);
              } catch (IOException _) {
                // It is hidden and empty, and a writer need not have the right to delete.
              }
            }
          });
      stores.conditional.put(uri().getAuthority(), known);
    }
    return known;
  }

  @Override
  protected RemotePath path(boolean absolute, List<String> names) {
    return new ObjectPath(this, absolute, names, null);
  }

  @Override
  public FileSystemProvider provider() {
    return ObjectProvider.ONLY;
  }
}
