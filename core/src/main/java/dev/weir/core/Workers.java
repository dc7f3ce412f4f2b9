package dev.weir.core;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Shares short, independent tasks between the calling thread and an engine's workers. Thread-safe.
 */
public interface Workers {
  /** Runs every task on the calling thread. */
  Workers NONE =
      new Workers() {
        @Override
        public int threads() {
          return 1;
        }

        @Override
        public void forEach(int tasks, Cancellation cancellation, IntConsumer task) {
          for (int number = 0; number < tasks; number++) {
            if (number > 0) {
              cancellation.check();
            }
            task.accept(number);
          }
        }
      };

  /** Returns the most threads that work on one call, the caller's included. */
  int threads();

  /**
   * Runs the tasks numbered from 0, and returns once none is running. The caller runs every task
   * that no worker has started, so it never waits for a worker to come free. After a failure or a
   * cancellation no more start, and the failure with the lowest number is thrown.
   */
  void forEach(int tasks, Cancellation cancellation, IntConsumer task);

  /** Is like {@link #forEach}, and returns the tasks' results in their order. */
  default <T extends @Nullable Object> List<T> map(
      int tasks, Cancellation cancellation, IntFunction<T> task) {
    List<T> results = new ArrayList<>(Collections.nCopies(tasks, null));
    forEach(tasks, cancellation, number -> results.set(number, task.apply(number)));
    return results;
  }
}
