package dev.weir;

import dev.weir.core.Settings;
import dev.weir.session.Session;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** A session's settings. A change applies to the queries that start after it. */
public final class RuntimeConfig {
  private final Session session;

  RuntimeConfig(Session session) {
    this.session = session;
  }

  /** Changes a per-query setting, by Weir's or Spark's name. The engine's caps cannot be raised. */
  public void set(String key, String value) {
    session.set(key, value);
  }

  /** Gives a setting the value that the session started with. */
  public void unset(String key) {
    session.reset(key);
  }

  /** Returns a setting as it was written, or else some other text. */
  public String get(String key, String otherwise) {
    return session.settings().text(key).orElse(otherwise);
  }

  /** Sets a setting to a number. */
  public void set(String key, long value) {
    set(key, Long.toString(value));
  }

  /** Turns a setting on or off. */
  public void set(String key, boolean value) {
    set(key, Boolean.toString(value));
  }

  /** Returns a setting as it was written, or empty text if it has no value. */
  public String get(String key) {
    return session.settings().text(key).orElse("");
  }

  /** Returns every setting that has a value. */
  public Map<String, String> getAll() {
    Settings settings = session.settings();
    Map<String, String> all = new LinkedHashMap<>();
    Settings.keys().forEach(key -> settings.text(key).ifPresent(text -> all.put(key, text)));
    return Collections.unmodifiableMap(all);
  }
}
