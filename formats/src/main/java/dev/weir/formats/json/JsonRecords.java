package dev.weir.formats.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.weir.core.Cancellation;
import dev.weir.core.Planning;
import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.OpenFile;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Parses a morsel into objects, a field at a time, and puts a place on errors. */
final class JsonRecords implements AutoCloseable {
  /** The parser holds a string as UTF-16, and copies it as it grows. */
  private static final int LONGEST_STRING =
      (int) Math.min(256 * Sizes.MIB, Runtime.getRuntime().maxMemory() / 16);

  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(LONGEST_STRING).build())
          .build();

  /** Takes each field that is in an object, with the parser at its value. */
  interface Fields {
    void accept(String name, JsonParser value) throws IOException;
  }

  private final JsonMorsel morsel;
  private final OpenFile file;
  private final JsonParser parser;
  private boolean inArray;

  JsonRecords(JsonMorsel morsel, Cancellation cancellation) {
    this.morsel = morsel;
    file = new OpenFile(morsel.input(), cancellation);
    try {
      parser = FACTORY.createParser(morsel.open(file));
    } catch (IOException e) {
      file.close();
      throw new WeirException(
          ErrorCode.MALFORMED_FILE,
          morsel.input().path() + " is not JSON: " + e.getMessage() + ".",
          e);
    } catch (RuntimeException e) {
      file.close();
      throw e;
    }
  }

  /** Gives out the next object's fields, or returns false at the end. */
  boolean next(Fields fields) {
    try {
      JsonToken token = parser.nextToken();
      // The objects of an outermost array are rows too.
      while (token == (inArray ? JsonToken.END_ARRAY : JsonToken.START_ARRAY)) {
        inArray = !inArray;
        token = parser.nextToken();
      }
      if (token == null) {
        return false;
      } else if (token != JsonToken.START_OBJECT) {
        throw error(
            ErrorCode.MALFORMED_FILE,
            "it is not an object. Weir reads one {...} on each line, or an array of them.");
      }
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        parser.nextToken();
        fields.accept(name, parser);
        parser.skipChildren();
      }
      return true;
    } catch (IOException e) {
      String why =
          e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.getMessage();
      throw error(ErrorCode.MALFORMED_FILE, "it is not one JSON object. " + why);
    }
  }

  /** Returns whether a file is JSON Lines in UTF-8, going by its first object. */
  static boolean hasLines(InputFile input) {
    try (JsonRecords records = new JsonRecords(JsonMorsel.whole(input), Planning.cancellation())) {
      JsonParser first = records.parser;
      if (first.nextToken() != JsonToken.START_OBJECT) {
        return false;
      }
      int line = first.currentTokenLocation().getLineNr();
      JsonLocation end = first.skipChildren().currentLocation();
      // The parser counts bytes only in UTF-8.
      return end.getLineNr() == line && end.getByteOffset() >= 0;
    } catch (IOException _) {
      // The error is left to the reading of its rows.
      return false;
    }
  }

  /** Returns the array or object that the parser is at, as JSON. */
  static char[] nestedText(JsonParser value) throws IOException {
    java.io.CharArrayWriter text = new java.io.CharArrayWriter();
    try (JsonGenerator generator = FACTORY.createGenerator(text)) {
      for (int depth = 0; ; value.nextToken()) {
        JsonToken token = value.currentToken();
        generator.copyCurrentEventExact(value);
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        if (text.size() > LONGEST_STRING) {
          throw new IOException(
              "A value is longer than the limit of " + Sizes.format(LONGEST_STRING) + ".");
        } else if (depth == 0) {
          break;
        }
      }
    }
    return text.toCharArray();
  }

  /** Returns about how much text has been parsed. */
  long bytes() {
    return Math.max(
        parser.currentLocation().getByteOffset(), parser.currentLocation().getCharOffset());
  }

  WeirException error(ErrorCode code, String problem) {
    try {
      long line = morsel.linesBefore(file) + parser.currentLocation().getLineNr();
      return new WeirException(code, morsel.input().path() + ", line " + line + ": " + problem);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    try (file) {
      parser.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
