package dev.weir.vectors;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Makes a copy of a kernel class for each shape, so that a loop is written once and yet compiled as
 * if by hand for each width or operation.
 *
 * <p>The kernel class has no state, no lambdas or nested classes, and a constructor with no
 * arguments that is not private. It reads its shape into a constant, which the JIT folds, along
 * with the shape's components and any lambda among them:
 *
 * {@snippet :
 * private static final Shape SHAPE = KernelTemplate.shape(MethodHandles.lookup(), Shape.class);
 * }
 *
 * The template must be held by another class of the same package. Each copy has its own branch and
 * type profiles but the helpers that it calls do not, so keep those small.
 *
 * @param <S> the shape: a record that never holds a query's literals
 * @param <K> the interface that the kernel class implements
 */
public final class KernelTemplate<S extends Record, K> {
  /** Copies that are dropped from the cache are unloaded once no query uses them. */
  private static final int MOST_COPIES = 1024;

  private final MethodHandles.Lookup lookup;
  private final Class<K> contract;
  private final byte[] classFile;
  private final Map<S, K> copies = new ConcurrentHashMap<>();

  public KernelTemplate(MethodHandles.Lookup lookup, Class<? extends K> kernel, Class<K> contract) {
    this.lookup = lookup;
    this.contract = contract;
    String file = "/" + kernel.getName().replace('.', '/') + ".class";
    try (InputStream in = requireNonNull(kernel.getResourceAsStream(file), file)) {
      classFile = in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the shape that the calling copy was made for. */
  public static <S extends Record> S shape(MethodHandles.Lookup copy, Class<S> type) {
    try {
      return requireNonNull(MethodHandles.classData(copy, ConstantDescs.DEFAULT_NAME, type));
    } catch (IllegalAccessException e) {
      throw new LinkageError("A kernel must pass its own lookup.", e);
    }
  }

  /** Returns the kernel for a shape. Any thread may use it. */
  public K get(S shape) {
    K kernel = copies.get(shape);
    if (kernel != null) {
      return kernel;
    }
    if (copies.size() >= MOST_COPIES) {
      copies.clear();
    }
    return copies.computeIfAbsent(shape, this::copy);
  }

  private K copy(S shape) {
    try {
      // Reflection could not reach into another module's package; the copy's own lookup can.
      MethodHandles.Lookup copy = lookup.defineHiddenClassWithClassData(classFile, shape, true);
      return contract.cast(
          copy.findConstructor(copy.lookupClass(), MethodType.methodType(void.class)).invoke());
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new LinkageError("Could not copy a kernel for " + shape, e);
    }
  }
}
