package dev.weir.expressions.function.strings;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Effect.VOLATILE;
import static dev.weir.expressions.Nulls.NEVER_NULL;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Definition.function;
import static dev.weir.expressions.function.Definition.rewrite;
import static dev.weir.expressions.function.Signature.BINARY;
import static dev.weir.expressions.function.Signature.STRING;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.Signature;
import dev.weir.expressions.function.logic.Control;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.ParsedArgument;
import dev.weir.expressions.kernel.RowEvaluator;
import dev.weir.expressions.kernel.Site;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** AES and HMAC, by the JDK's ciphers. No error shows a key or a message. */
public final class Ciphers {
  private static final int BLOCK_BYTES = 16;
  private static final Literal NO_BYTES = Literal.of(new byte[0]);
  private static final List<Expression> DEFAULTS =
      List.of(Literal.of("GCM"), Literal.of("DEFAULT"), NO_BYTES, NO_BYTES);

  private enum Mode {
    ECB("PKCS", "AES/ECB/PKCS5Padding", 0),
    CBC("PKCS", "AES/CBC/PKCS5Padding", BLOCK_BYTES),
    GCM("NONE", "AES/GCM/NoPadding", 12);

    final String padding;
    final String transformation;

    /** The length of the initialisation vector, which is put before the encrypted bytes. */
    final int vectorBytes;

    Mode(String padding, String transformation, int vectorBytes) {
      this.padding = padding;
      this.transformation = transformation;
      this.vectorBytes = vectorBytes;
    }
  }

  private Ciphers() {}

  public static List<Definition> functions() {
    return List.of(
        new Definition(
            function("aes_encrypt", STRICT, MAY_FAIL),
            2,
            6,
            all -> aes(all, 6),
            (call, context) -> new RowEvaluator(call, new Aes(true, context.workspace()), context)),
        new Definition(
            function("aes_decrypt", STRICT, MAY_FAIL),
            2,
            5,
            all -> aes(all, 5),
            (call, context) ->
                new RowEvaluator(call, new Aes(false, context.workspace()), context)),
        rewrite(
            "try_aes_decrypt", 2, 5, all -> Control.orNull(all.apply("aes_decrypt", all.all()))),
        new Definition(
            function("random block", NEVER_NULL, VOLATILE),
            0,
            0,
            all -> all.call(BINARY, Literal.of(all.seed(0))),
            (call, context) -> new RowEvaluator(call, new RandomBlocks(call, context), context)),
        Signature.of(BINARY, "hmac", BINARY, BINARY, STRING)
            .orElse("SHA-256")
            .with(STRICT, MAY_FAIL)
            .prepares(Ciphers::mac, Ciphers::authenticate));
  }

  /**
   * An encryption that may need a vector is given random bytes as one more argument, which makes it
   * volatile.
   */
  private static Expression aes(Arguments given, int count) {
    List<Expression> arguments = new ArrayList<>();
    for (int at = 0; at < count; at++) {
      arguments.add(
          at < given.size()
              ? given.as(at, at == 2 || at == 3 ? STRING : BINARY)
              : DEFAULTS.get(at - 2));
    }
    if (count == 6) {
      boolean needsNone =
          arguments.get(2) instanceof Literal(String mode, DataType _)
              && mode.equalsIgnoreCase(Mode.ECB.name());
      arguments.add(needsNone ? NO_BYTES : given.apply("random block"));
    }
    return given.call(BINARY, arguments);
  }

  private static WeirException invalid(String problem) {
    return new WeirException(ErrorCode.INVALID_ARGUMENT, problem);
  }

  private static byte[] bytes(Site site, long view) {
    return (byte[]) site.read(BINARY, view);
  }

  private static final class Aes implements RowEvaluator.Operation {
    private final boolean encrypts;
    private final ParsedArgument<String> names;
    private final Map<Mode, Cipher> ciphers = new EnumMap<>(Mode.class);
    private byte[] lastVector = {};

    Aes(boolean encrypts, Workspace workspace) {
      this.encrypts = encrypts;
      names = ParsedArgument.text(workspace, name -> name.toUpperCase(Locale.ROOT));
    }

    @Override
    public boolean apply(Site site, long out, long[] values) {
      for (long value : values) {
        if (value == 0) {
          return false;
        }
      }
      Mode mode = mode(names.of(values[2]), names.of(values[3]));
      int keyBytes = Views.length(values[1]);
      if (keyBytes != 16 && keyBytes != 24 && keyBytes != 32) {
        throw invalid("A key of AES has 16, 24 or 32 bytes, not " + keyBytes + ".");
      }
      byte[] associated = bytes(site, values[encrypts ? 5 : 4]);
      if (associated.length > 0 && mode != Mode.GCM) {
        throw invalid("Only the mode GCM takes additional authenticated data.");
      }
      site.useHeap(4L * Views.length(values[0]));
      byte[] input = Views.toBytes(values[0]);
      byte[] vector =
          !encrypts
              ? Arrays.copyOf(input, Math.min(input.length, mode.vectorBytes))
              : Views.length(values[4]) > 0
                  ? bytes(site, values[4])
                  : Arrays.copyOf(Views.toBytes(values[6]), mode.vectorBytes);
      if (vector.length != mode.vectorBytes) {
        throw invalid(
            "In the mode %s an initialisation vector has %d bytes, not %d."
                .formatted(mode, mode.vectorBytes, vector.length));
      }
      try {
        Cipher cipher = cipher(mode, vector);
        AlgorithmParameterSpec parameters =
            mode == Mode.GCM
                ? new GCMParameterSpec(Byte.SIZE * BLOCK_BYTES, vector)
                : mode == Mode.CBC ? new IvParameterSpec(vector) : null;
        cipher.init(
            encrypts ? Cipher.ENCRYPT_MODE : Cipher.DECRYPT_MODE,
            new SecretKeySpec(Views.toBytes(values[1]), "AES"),
            parameters);
        if (associated.length > 0) {
          cipher.updateAAD(associated);
        }
        int prefix = encrypts ? vector.length : 0;
        byte[] result =
            cipher.doFinal(input, vector.length - prefix, input.length - vector.length + prefix);
        long to = site.startBytes(out, (long) prefix + result.length);
        Raw.copyFromArray(vector, 0, to, prefix);
        Raw.copyFromArray(result, 0, to + prefix, result.length);
        return site.finishBytes(out);
      } catch (GeneralSecurityException | java.security.ProviderException e) {
        throw new WeirException(
            ErrorCode.INVALID_CAST,
            "AES failed: the bytes were not encrypted with this key and mode, or were changed.",
            e);
      }
    }

    /**
     * The JDK's cipher for GCM refuses to encrypt twice running with one vector, which a user may
     * have asked for.
     */
    private Cipher cipher(Mode mode, byte[] vector) throws GeneralSecurityException {
      Cipher cipher = ciphers.get(mode);
      if (cipher == null || (encrypts && mode == Mode.GCM && Arrays.equals(vector, lastVector))) {
        cipher = Cipher.getInstance(mode.transformation);
        ciphers.put(mode, cipher);
      }
      lastVector = mode == Mode.GCM ? vector : lastVector;
      return cipher;
    }

    private static Mode mode(String name, String padding) {
      for (Mode mode : Mode.values()) {
        if (mode.name().equals(name)
            && (padding.equals("DEFAULT") || padding.equals(mode.padding))) {
          return mode;
        }
      }
      throw invalid("AES takes the mode GCM with the padding NONE, or CBC or ECB with PKCS.");
    }
  }

  /**
   * Work that may be redone draws from the run's seed, so that every attempt gives the same rows.
   */
  private static final class RandomBlocks implements RowEvaluator.Operation {
    private final Call call;
    private final CompileContext context;
    private final byte[] block = new byte[BLOCK_BYTES];
    private @Nullable SecureRandom random;
    private long morsel;

    RandomBlocks(Call call, CompileContext context) {
      this.call = call;
      this.context = context;
    }

    @Override
    public boolean apply(Site site, long out, long[] seed) {
      if (random == null || morsel != context.partition()) {
        morsel = context.partition();
        random =
            context.runSeed().isEmpty()
                ? new SecureRandom()
                : seeded(
                    ByteBuffer.allocate(3 * Long.BYTES)
                        .putLong(Raw.getLong(seed[0]))
                        .putLong(context.runSeed().getAsLong())
                        .putLong(morsel)
                        .array());
      }
      random.nextBytes(block);
      return site.put(out, call.type(), block);
    }

    private static SecureRandom seeded(byte[] seed) {
      try {
        SecureRandom random = SecureRandom.getInstance("SHA1PRNG");
        random.setSeed(seed);
        return random;
      } catch (GeneralSecurityException e) {
        throw new WeirException(
            ErrorCode.UNSUPPORTED, "This JVM has no seeded source of random bytes.", e);
      }
    }
  }

  private static Mac mac(String name) {
    if (!name.matches("(?i)SHA-?(1|224|256|384|512)|MD5")) {
      throw invalid("`hmac` takes the algorithm SHA-1, SHA-224, SHA-256, SHA-384, SHA-512 or MD5.");
    }
    try {
      return Mac.getInstance("Hmac" + name.replace("-", ""));
    } catch (GeneralSecurityException e) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED, "This JVM cannot compute an HMAC with " + name + ".", e);
    }
  }

  private static boolean authenticate(Site site, long out, long key, long message, long algorithm) {
    Mac mac = site.prepared(algorithm, Mac.class);
    try {
      mac.init(new SecretKeySpec(bytes(site, key), mac.getAlgorithm()));
    } catch (GeneralSecurityException | IllegalArgumentException _) {
      throw invalid("The key of `hmac` cannot be empty.");
    }
    return site.put(out, BINARY, mac.doFinal(bytes(site, message)));
  }
}
