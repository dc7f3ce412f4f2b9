package dev.weir.testing;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Checked;
import java.util.List;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Fails a test, or a class of tests, that leaves native memory, a spill file or one of Weir's
 * threads behind. JUnit finds it by itself.
 */
public final class LeakCheck
    implements BeforeAllCallback, AfterAllCallback, BeforeEachCallback, AfterEachCallback {
  private static final ExtensionContext.Namespace NAMESPACE =
      ExtensionContext.Namespace.create(LeakCheck.class);

  private record Snapshot(List<Throwable> resources, List<Thread> threads) {
    static Snapshot take() {
      return new Snapshot(
          Checked.openResources(),
          Thread.getAllStackTraces().keySet().stream()
              .filter(thread -> thread.getName().startsWith("weir-"))
              .toList());
    }
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    beforeEach(context);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    afterEach(context);
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    context.getStore(NAMESPACE).put(context.getUniqueId(), Snapshot.take());
  }

  @Override
  public void afterEach(ExtensionContext context) {
    Snapshot before =
        requireNonNull(context.getStore(NAMESPACE).get(context.getUniqueId(), Snapshot.class));
    Snapshot after = Snapshot.take();
    for (Throwable opened : after.resources()) {
      if (!before.resources().contains(opened)) {
        throw new AssertionError("The test left a resource open.", opened);
      }
    }
    for (Thread thread : after.threads()) {
      if (!before.threads().contains(thread)) {
        throw new AssertionError("The test left the thread " + thread.getName() + " running.");
      }
    }
  }
}
