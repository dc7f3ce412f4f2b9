package dev.weir.session;

import dev.weir.core.Cancellation;
import dev.weir.core.Planning;
import dev.weir.core.Settings;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The calls that a session is planning or running, each under its timeout. Thread-safe. */
final class SessionCalls {
  private final Session session;

  /** The calls of all the engine's sessions, each with its owner. */
  private final Map<Cancellation, SessionCalls> running;

  /** Takes the calls of the engine's first session, unless this is that one. */
  SessionCalls(Session session, @Nullable SessionCalls first) {
    this.session = session;
    running = first == null ? new ConcurrentHashMap<>() : first.running;
  }

  /** Does some work as one call, whose clock starts now. */
  <T> T run(Settings settings, Function<Cancellation, T> work) {
    Cancellation call =
        Cancellation.ofCall(
            session.engine().resources().faults(),
            settings.find(Settings.QUERY_TIMEOUT).orElse(Cancellation.FOREVER));
    running.put(call, this);
    try {
      return work.apply(call);
    } finally {
      running.remove(call);
      call.heap().close();
    }
  }

  /** Does some planning as a call of its own, unless it is part of other planning. */
  <T> T plan(Supplier<T> work) {
    return Planning.isActive()
        ? work.get()
        : run(session.settings(), call -> session.zone().bind(() -> Planning.run(call, work)));
  }

  Stream<Cancellation> own() {
    return running.entrySet().stream()
        .filter(call -> call.getValue().equals(this))
        .map(Map.Entry::getKey);
  }

  Stream<Cancellation> ofEngine() {
    return running.keySet().stream();
  }
}
