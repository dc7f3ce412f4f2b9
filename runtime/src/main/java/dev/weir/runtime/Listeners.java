package dev.weir.runtime;

import dev.weir.core.Settings;
import dev.weir.profile.Profile;
import dev.weir.profile.json.EventLog;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** Those who are given the profile of each query of an engine, the event log among them. */
final class Listeners {
  private final List<Consumer<? super Profile>> all = new CopyOnWriteArrayList<>();

  Listeners(Settings settings) {
    settings.find(Settings.EVENT_LOG).map(EventLog::open).ifPresent(log -> all.add(log::append));
  }

  void add(Consumer<? super Profile> listener) {
    all.add(listener);
  }

  /** A listener that fails is reported to the JVM's logger, and does not fail the query. */
  void tell(QueryProfile run) {
    if (run.isReply()) {
      return;
    }
    Profile profile = null;
    for (Consumer<? super Profile> listener : all) {
      try {
        profile = profile == null ? run.describe() : profile;
        listener.accept(profile);
      } catch (RuntimeException e) {
        System.getLogger("dev.weir")
            .log(Level.WARNING, "The profile of query " + run.id + " was lost.", e);
      }
    }
  }
}
