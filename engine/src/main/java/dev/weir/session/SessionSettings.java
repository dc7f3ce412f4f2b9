package dev.weir.session;

import dev.weir.core.Setting;
import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.files.Roots;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A session's settings. Once it is read-only, those of that moment are its caps, so that a tenant's
 * SET cannot undo what the host chose. Thread-safe.
 */
final class SessionSettings {
  private Settings caps;
  private volatile Settings current;

  SessionSettings(Settings start) {
    caps = start;
    current = start;
  }

  Settings current() {
    return current;
  }

  /** Returns what a session that is opened from this one starts with. */
  synchronized Settings caps() {
    return caps;
  }

  synchronized void set(String key, String value) {
    if (Settings.isOther(key)) {
      current = current.withInSession(key, value, caps);
      return;
    }
    Setting<?> setting = Settings.named(key);
    if (current.get(Settings.READ_ONLY)
        && (setting.equals(Settings.FILES_ROOTS) || !Settings.keys().contains(setting.key()))) {
      throw new WeirException(
          ErrorCode.INVALID_SETTING, "A read-only session cannot change `" + setting.key() + "`.");
    }
    Settings changed =
        setting.equals(Settings.FILES_ROOTS)
            ? narrowed(value)
            : current.withInSession(key, value, caps);
    if (changed.get(Settings.READ_ONLY) && !current.get(Settings.READ_ONLY)) {
      caps = changed;
    } else if (current.get(Settings.READ_ONLY) && !changed.get(Settings.READ_ONLY)) {
      throw new WeirException(ErrorCode.INVALID_SETTING, "A read-only session stays read-only.");
    }
    current = changed;
  }

  /** Roots can only ever be narrowed, so they become a cap at once. */
  private Settings narrowed(String roots) {
    Settings changed = current.with(Settings.FILES_ROOTS.key(), roots);
    current
        .find(Settings.FILES_ROOTS)
        .ifPresent(allowed ->
            changed.get(Settings.FILES_ROOTS).forEach(root -> Roots.of(allowed).check(root)));
    caps = caps.with(Settings.FILES_ROOTS.key(), roots);
    return changed;
  }

  /** Puts one setting back, or all if there is no key. */
  synchronized void reset(@Nullable String key) {
    if (key != null && Settings.isOther(key)) {
      current.setThrough(key).ifPresent(this::reset);
      Settings without = current.withoutOther(key);
      current = caps.text(key).map(text -> without.with(key, text)).orElse(without);
      return;
    }
    Settings after = caps;
    if (key != null) {
      after = after.withOthersOf(current);
      String reset = Settings.named(key).key();
      for (String other : Settings.keys()) {
        Optional<String> text = current.text(other);
        after = text.isEmpty() || other.equals(reset) ? after : after.with(other, text.get());
      }
    }
    current = after;
  }
}
