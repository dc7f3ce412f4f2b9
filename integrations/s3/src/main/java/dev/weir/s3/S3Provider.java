package dev.weir.s3;

import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.objects.ObjectStore;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Makes the SDK's client from an engine's settings. */
public final class S3Provider implements ObjectStore.Provider {
  private static final int CONNECTIONS = 128;
  private static final Duration SILENCE = Duration.ofSeconds(30);

  /** For {@link java.util.ServiceLoader}. */
  public S3Provider() {}

  @Override
  public ObjectStore open(String bucket, Settings settings) throws IOException {
    Optional<URI> endpoint = settings.find(Settings.S3_ENDPOINT);
    boolean pathStyle = settings.find(Settings.S3_PATH_STYLE).orElse(endpoint.isPresent());
    S3ClientBuilder builder =
        S3Client.builder()
            .httpClientBuilder(
                Apache5HttpClient.builder()
                    .maxConnections(CONNECTIONS)
                    .socketTimeout(SILENCE)
                    .connectionAcquisitionTimeout(SILENCE.multipliedBy(2))
                    .expectContinueEnabled(false))
            // A write must know whether an earlier attempt may have arrived, so Retries does this.
            .overrideConfiguration(all -> all.retryStrategy(AwsRetryStrategy.doNotRetry()))
            // Many compatible stores know neither trailing checksums nor chunks with signatures.
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
            .serviceConfiguration(
                s3 -> s3.chunkedEncodingEnabled(false).pathStyleAccessEnabled(pathStyle))
            .crossRegionAccessEnabled(endpoint.isEmpty())
            .region(
                settings
                    .find(Settings.S3_REGION)
                    .map(Region::of)
                    .orElseGet(() -> endpoint.isPresent() ? Region.US_EAST_1 : usualRegion()));
    endpoint.ifPresent(builder::endpointOverride);
    credentials(settings)
        .ifPresent(given -> builder.credentialsProvider(StaticCredentialsProvider.create(given)));
    return new S3Store(builder.build(), bucket);
  }

  /**
   * Any region will do, since S3 tells the client where a bucket is. The nearest saves a request.
   */
  private static Region usualRegion() {
    try {
      return DefaultAwsRegionProviderChain.builder().build().getRegion();
    } catch (SdkException _) {
      return Region.US_EAST_1;
    }
  }

  private static Optional<AwsCredentials> credentials(Settings settings) {
    String key = settings.find(Settings.S3_ACCESS_KEY).orElse(null);
    String secret = settings.find(Settings.S3_SECRET_KEY).orElse(null);
    Optional<String> token = settings.find(Settings.S3_SESSION_TOKEN);
    if (key == null && secret == null && token.isEmpty()) {
      return Optional.empty();
    }
    if (key == null || secret == null) {
      throw new WeirException(
          ErrorCode.INVALID_SETTING,
          "Give both `s3.access.key` and `s3.secret.key`, or give neither and the AWS SDK finds credentials as it usually does.");
    }
    return Optional.of(
        token.isPresent()
            ? AwsSessionCredentials.create(key, secret, token.get())
            : AwsBasicCredentials.create(key, secret));
  }
}
