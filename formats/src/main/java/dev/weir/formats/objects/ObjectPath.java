package dev.weir.formats.objects;

import dev.weir.core.Planning;
import dev.weir.core.RemotePath;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An object or a folder in a bucket. One that a listing gave remembers what that saw, which spares
 * a request for each object and ties reads to its version. Any path made from it does not.
 */
public final class ObjectPath extends RemotePath {
  final @Nullable Seen seen;

  ObjectPath(ObjectVolume volume, boolean isAbsolute, List<String> names, @Nullable Seen seen) {
    super(volume, isAbsolute, names);
    this.seen = seen;
  }

  public ObjectVolume volume() {
    return (ObjectVolume) getFileSystem();
  }

  ObjectStore store() throws IOException {
    return volume().store();
  }

  String prefix() {
    return getNameCount() == 0 ? "" : key() + "/";
  }

  private ObjectPath as(@Nullable Seen now) {
    return new ObjectPath(
        volume(), true, getNameCount() == 0 ? List.of() : List.of(key().split("/", -1)), now);
  }

  ObjectPath child(String name, Seen what) {
    return ((ObjectPath) resolve(name)).as(what);
  }

  /** Returns it with no memory of what it was. */
  public ObjectPath afresh() {
    return as(null);
  }

  /** Returns it with what it is, asking only if that is not known. */
  public ObjectPath looked() throws IOException {
    return seen != null ? this : as(look());
  }

  /**
   * Returns a folder with all that is under it, which takes a request for each thousand keys
   * however they nest.
   */
  public ObjectPath listed() throws IOException {
    return seen != null && seen.children() != null
        ? this
        : as(new Seen(null, Seen.within(this, true)));
  }

  /** Returns whether a listing has shown that the folder holds nothing of a name. */
  public boolean isKnownToLack(String name) {
    return seen != null && seen.children() != null && !seen.children().containsKey(name);
  }

  /** Returns the version that was seen, if any. */
  public @Nullable String version() {
    return seen == null || seen.head() == null ? null : seen.head().version();
  }

  Seen look() throws IOException {
    if (seen != null && seen.isBoth()) {
      throw new IOException("it is both an object and a folder");
    } else if (seen != null || getNameCount() == 0) {
      return seen != null ? seen : Seen.FOLDER;
    }
    CompletableFuture<Boolean> isFolder = Requests.start(this::listsKeys);
    ObjectStore.Head head;
    try {
      head = Requests.ask(() -> store().head(key())).orElse(null);
    } catch (AccessDeniedException e) {
      // A policy may allow what is under a prefix, and not its own name.
      if (Requests.await(isFolder, Planning.cancellation())) {
        return Seen.FOLDER;
      }
      throw e;
    }
    if (head == null
        ? Requests.await(isFolder, Planning.cancellation())
        : head.size() == 0 && Requests.ask(this::hasKeysBelow)) {
      return Seen.FOLDER;
    }
    if (head == null) {
      throw new NoSuchFileException(toString());
    }
    return new Seen(head, null);
  }

  private boolean listsKeys() throws IOException {
    return !store().list(prefix(), true, 1, null).objects().isEmpty();
  }

  /** Returns whether it is a folder. One that may not be listed is taken for none. */
  public boolean hasKeysBelow() throws IOException {
    try {
      return listsKeys();
    } catch (AccessDeniedException _) {
      return false;
    }
  }

  /** Reads a small object whole, as it is now, with one request. */
  public Optional<byte[]> bytesIfAny() throws IOException {
    try {
      return Optional.of(
          Requests.ask(() ->
              RangeBody.despiteBreaks(
                  () -> store().get(key(), 0, Long.MAX_VALUE, null).bytes(),
                  body -> {
                    try (body) {
                      return body.readAllBytes();
                    }
                  },
                  () -> {})));
    } catch (NoSuchFileException _) {
      return Optional.empty();
    }
  }

  /** Writes a small object whole. */
  public void put(byte[] bytes) throws IOException {
    var _ =
        Requests.settle(() -> {
          store().put(key(), bytes, false);
          return this;
        });
  }

  /**
   * Writes a small object unless its key is taken. Where the store has no conditions, racing
   * writers can both succeed.
   */
  public void putIfAbsent(byte[] bytes) throws IOException {
    boolean conditional = isFreeOrConditional();
    var _ =
        Requests.settle(() -> {
          store().put(key(), bytes, conditional);
          return this;
        });
  }

  /**
   * Returns true if a write can have the condition that its key is free, and otherwise checks that
   * now.
   */
  boolean isFreeOrConditional() throws IOException {
    boolean conditional = volume().honoursConditions(this);
    if (!conditional && Requests.settle(() -> store().head(key())).isPresent()) {
      throw new FileAlreadyExistsException(toString());
    }
    return conditional;
  }

  /** Refuses a store on which racing writers could both add this object. */
  public void requireConditions(String work) throws IOException {
    if (!volume().honoursConditions(this)) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED,
          "%s needs conditional writes (If-None-Match), which the store of %s lacks. Nothing was written."
              .formatted(work, volume()));
    }
  }

  /** A bucket has no links, so nothing is asked. */
  @Override
  public Path toRealPath(LinkOption... options) {
    return toAbsolutePath().normalize();
  }
}
