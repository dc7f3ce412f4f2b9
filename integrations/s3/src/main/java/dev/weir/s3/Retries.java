package dev.weir.s3;

import dev.weir.formats.objects.ObjectStore;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * Sends one request until it is answered, a bounded number of times, and turns the SDK's failures
 * into Weir's.
 *
 * <p>What a store says of a failure may repeat the request, with its key and token. So a message is
 * made of the status and the code alone, and has no cause.
 */
final class Retries {
  static final int ATTEMPTS = 7;
  private static final long FIRST_PAUSE_MILLIS = 50;
  private static final Pattern CODE = Pattern.compile("[A-Za-z]{1,40}");

  private final String place;
  private boolean mayHaveArrived;

  Retries(String place) {
    this.place = place;
  }

  /** Returns whether some attempt that failed may have been carried out, or may yet be. */
  boolean mayHaveArrived() {
    return mayHaveArrived;
  }

  <T> T send(Supplier<T> request) throws IOException {
    for (int attempt = 1; ; attempt++) {
      try {
        return request.get();
      } catch (SdkException | UncheckedIOException e) {
        mayHaveArrived |= isUndecided(e);
        if (attempt == ATTEMPTS || !passes(e)) {
          throw failure(e, attempt);
        }
      }
      long pause = FIRST_PAUSE_MILLIS << (attempt - 1);
      try {
        Thread.sleep(ThreadLocalRandom.current().nextLong(pause / 2, pause));
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException();
      }
    }
  }

  /**
   * The completion of an upload can fail with the status 200, and two conditional writes that meet
   * with 409.
   */
  private static boolean passes(RuntimeException failure) {
    if (failure instanceof AwsServiceException answer) {
      int status = answer.statusCode();
      return (status >= 500 && status != 501)
          || status == 429
          || status == 409
          || Set.of("RequestTimeout", "InternalError", "SlowDown").contains(code(answer));
    }
    return broken(failure) != null;
  }

  private static boolean isUndecided(RuntimeException failure) {
    if (failure instanceof AwsServiceException answer) {
      return passes(failure)
          && answer.statusCode() != 429
          && answer.statusCode() != 409
          && !code(answer).equals("SlowDown");
    }
    IOException broken = broken(failure);
    return broken != null
        && !(broken instanceof ConnectException || broken instanceof UnknownHostException);
  }

  private static @Nullable IOException broken(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof IOException found) {
        return found;
      }
    }
    return null;
  }

  private static String code(AwsServiceException answer) {
    String code = answer.awsErrorDetails() == null ? null : answer.awsErrorDetails().errorCode();
    return code != null && CODE.matcher(code).matches() ? code : "";
  }

  private IOException failure(RuntimeException failure, int attempts) {
    String often = attempts > 1 ? ", after " + attempts + " attempts" : "";
    if (!(failure instanceof AwsServiceException answer)) {
      IOException broken = broken(failure);
      return switch (broken) {
        case UnknownHostException _ ->
            new IOException(
                "the store's host is not known; check `s3.endpoint` and the bucket's name");
        case ConnectException _ ->
            new IOException("the store takes no connection" + often + "; check `s3.endpoint`");
        case SSLException tls ->
            new IOException(
                "no secure connection to the store could be made ("
                    + tls.getClass().getSimpleName()
                    + ")"
                    + often
                    + "; check its certificate, or start `s3.endpoint` with http:// if it serves plain HTTP");
        case null ->
            String.valueOf(failure.getMessage()).contains("credentials")
                ? new IOException(
                    "no credentials were found; set `s3.access.key` and `s3.secret.key`, or any that the AWS SDK looks for, such as AWS_ACCESS_KEY_ID")
                : new IOException(
                    "the answer is not one of S3 ("
                        + failure.getClass().getSimpleName()
                        + "); check `s3.endpoint` and the bucket's name");
        default ->
            new IOException(
                "the connection to the store broke ("
                    + broken.getClass().getSimpleName()
                    + ")"
                    + often);
      };
    }
    String code = code(answer);
    String said = ("the store answered " + answer.statusCode() + " " + code).strip();
    return switch (answer.statusCode()) {
      case 401, 403 ->
          new AccessDeniedException(
              null, null, said + "; check the credentials, and what they allow");
      case 404 ->
          code.equals("NoSuchBucket")
              ? new IOException("there is no such bucket")
              : new NoSuchFileException(place);
      case 412 -> new ObjectStore.Replaced();
      case 416 -> new EOFException();
      case 501 -> new Unsupported(said);
      default -> new IOException(said + often);
    };
  }

  /** The store lacks something that the request asked for. */
  static final class Unsupported extends IOException {
    Unsupported(String said) {
      super(said);
    }
  }
}
