package dev.weir.profile.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.profile.Profile;
import dev.weir.profile.text.Units;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.DateTimeException;

/** A profile as one line of JSON, in ASCII, whose first member is the format's version. */
public final class ProfileJson {
  /** Raised only when a member changes its meaning, and not when one is added. */
  public static final int VERSION = 1;

  private static final String VERSION_NAME = "weirProfile";

  /** How every profile's text starts. */
  static final String START = "{\"" + VERSION_NAME + "\":";

  private static final JsonFactory JSON =
      JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

  private ProfileJson() {}

  public static String write(Profile profile) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      json.writeStartObject();
      json.writeNumberField(VERSION_NAME, VERSION);
      Records.writeMembers(profile, json);
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  /**
   * Reads a profile.
   *
   * @throws WeirException {@code MALFORMED_FILE}, or {@code UNSUPPORTED} if it is of a later
   *     version
   */
  public static Profile read(String text) {
    try (JsonParser json = JSON.createParser(text)) {
      if (json.nextToken() != JsonToken.START_OBJECT
          || !VERSION_NAME.equals(json.nextFieldName())) {
        throw malformed("it does not start with " + START);
      }
      int version = json.nextIntValue(0);
      if (version > VERSION) {
        throw new WeirException(
            ErrorCode.UNSUPPORTED,
            "The profile is of version %d, and this release reads up to %d."
                .formatted(version, VERSION));
      }
      Profile profile = Records.readMembers(Profile.class, json);
      if (json.nextToken() != null) {
        throw malformed("more follows its end");
      }
      return profile;
    } catch (JsonProcessingException e) {
      throw malformed(e.getOriginalMessage());
    } catch (IOException | IllegalArgumentException | DateTimeException e) {
      throw malformed(String.valueOf(e.getMessage()));
    }
  }

  private static WeirException malformed(String problem) {
    return new WeirException(
        ErrorCode.MALFORMED_FILE, "This is not a whole profile: " + Units.cut(problem, 200) + ".");
  }
}
