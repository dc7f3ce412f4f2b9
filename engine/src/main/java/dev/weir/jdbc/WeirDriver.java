package dev.weir.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.runtime.Engine;
import dev.weir.session.Session;
import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The driver for {@code jdbc:weir:?threads=2&memory=64m}. Connections with the same settings share
 * an engine, which closes with the last of them.
 */
public final class WeirDriver implements Driver {
  static final String PREFIX = "jdbc:weir:";
  static final String VERSION =
      Objects.requireNonNullElse(WeirDriver.class.getPackage().getImplementationVersion(), "0.0");

  private static final Map<Map<String, String>, Shared> ENGINES = new HashMap<>();

  private static final class Shared {
    final Session owner;
    int connections;

    Shared(Map<String, String> given) {
      Settings settings = Settings.DEFAULTS;
      for (var setting : given.entrySet()) {
        settings = settings.with(setting.getKey(), setting.getValue());
      }
      owner = new Session(Engine.open(settings));
    }
  }

  static {
    try {
      DriverManager.registerDriver(new WeirDriver());
    } catch (SQLException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties properties)
      throws SQLException {
    return acceptsURL(url)
        ? SqlErrors.translate(() -> connect(url, settings(url, properties)))
        : null;
  }

  private static Connection connect(String url, Map<String, String> settings) {
    synchronized (ENGINES) {
      Shared shared = ENGINES.computeIfAbsent(settings, Shared::new);
      Connection connection =
          WeirConnection.open(shared.owner.newSession(), url, () -> release(settings, shared));
      shared.connections++;
      return connection;
    }
  }

  private static void release(Map<String, String> settings, Shared shared) {
    synchronized (ENGINES) {
      if (--shared.connections > 0) {
        return;
      }
      ENGINES.remove(settings);
    }
    shared.owner.close();
  }

  /** Tools add properties of their own, so only in the URL is an unknown key a mistake. */
  private static Map<String, String> settings(String url, @Nullable Properties properties) {
    Map<String, String> settings = new HashMap<>();
    if (properties != null) {
      Settings.keys().stream()
          .filter(key -> properties.getProperty(key) != null)
          .forEach(key -> settings.put(key, properties.getProperty(key)));
    }
    String query = url.substring(PREFIX.length());
    for (String pair : query.replaceFirst("^\\?", "").split("&", -1)) {
      String[] parts = pair.split("=", 2);
      if (parts.length == 2 && query.startsWith("?")) {
        settings.put(Settings.named(parts[0]).key(), decode(parts[1]));
      } else if (!pair.isEmpty()) {
        throw new WeirException(
            ErrorCode.INVALID_SETTING,
            "The URL cannot hold '"
                + pair
                + "'. Write one such as jdbc:weir:?threads=2&memory=64m.");
      }
    }
    return settings;
  }

  private static String decode(String value) {
    try {
      return URLDecoder.decode(value.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw new WeirException(
          ErrorCode.INVALID_SETTING, "In a URL, write the % of '" + value + "' as %25.", e);
    }
  }

  @Override
  public boolean acceptsURL(@Nullable String url) {
    return url != null && url.startsWith(PREFIX);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties properties) {
    return Settings.keys().stream()
        .map(key -> new DriverPropertyInfo(key, Settings.DEFAULTS.text(key).orElse(null)))
        .toArray(DriverPropertyInfo[]::new);
  }

  static int version(int part) {
    return Integer.parseInt(VERSION.split("\\D+", -1)[part]);
  }

  @Override
  public int getMajorVersion() {
    return version(0);
  }

  @Override
  public int getMinorVersion() {
    return version(1);
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException("Weir does not log.");
  }
}
