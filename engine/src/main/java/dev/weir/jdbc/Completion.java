package dev.weir.jdbc;

import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Makes instances of an abstract class that implements only part of a JDBC interface. Of its
 * hundreds of other methods, each returns a given constant or else says that it is not supported.
 */
final class Completion<T> {
  private final Class<T> partial;
  private final MethodHandle constructor;

  Completion(Class<T> partial) {
    this(partial, _ -> null);
  }

  /**
   * The class has one constructor. An answer is a string, an int or a boolean, or null for none.
   */
  Completion(Class<T> partial, Function<Method, @Nullable Object> answers) {
    this.partial = partial;
    MethodType signature =
        MethodType.methodType(void.class, partial.getDeclaredConstructors()[0].getParameterTypes());
    Map<String, Method> missing = new TreeMap<>();
    for (Method method : partial.getMethods()) {
      if (Modifier.isAbstract(method.getModifiers())) {
        missing.put(method.getName() + describe(method), method);
      }
    }
    byte[] bytes =
        ClassFile.of()
            .build(
                ClassDesc.of(partial.getName() + "Complete"),
                type -> {
                  type.withSuperclass(describe(partial));
                  addConstructor(type, signature.describeConstable().orElseThrow());
                  missing
                      .values()
                      .forEach(method ->
                          type.withMethodBody(
                              method.getName(),
                              describe(method),
                              ClassFile.ACC_PUBLIC,
                              code -> answer(code, method, answers.apply(method))));
                });
    try {
      MethodHandles.Lookup complete = MethodHandles.lookup().defineHiddenClass(bytes, true);
      constructor =
          complete
              .findConstructor(complete.lookupClass(), signature)
              .asType(signature.generic())
              .asSpreader(Object[].class, signature.parameterCount());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Could not complete " + partial, e);
    }
  }

  private static ClassDesc describe(Class<?> type) {
    return type.describeConstable().orElseThrow();
  }

  private static MethodTypeDesc describe(Method method) {
    return MethodType.methodType(method.getReturnType(), method.getParameterTypes())
        .describeConstable()
        .orElseThrow();
  }

  private void addConstructor(ClassBuilder type, MethodTypeDesc signature) {
    type.withMethodBody(
        INIT_NAME,
        signature,
        0,
        code -> {
          code.aload(0);
          for (int at = 0; at < signature.parameterCount(); at++) {
            code.loadLocal(TypeKind.from(signature.parameterType(at)), code.parameterSlot(at));
          }
          code.invokespecial(describe(partial), INIT_NAME, signature).return_();
        });
  }

  private static void answer(CodeBuilder code, Method method, @Nullable Object answer) {
    if (answer != null) {
      code.loadConstant(
              answer instanceof Boolean yes ? Integer.valueOf(yes ? 1 : 0) : (ConstantDesc) answer)
          .return_(TypeKind.from(method.getReturnType()));
      return;
    }
    ClassDesc refusal = describe(SQLFeatureNotSupportedException.class);
    code.new_(refusal)
        .dup()
        .loadConstant(
            "[UNSUPPORTED] Weir does not support this form of "
                + method.getDeclaringClass().getSimpleName()
                + "."
                + method.getName()
                + ".")
        .loadConstant(SqlErrors.NOT_SUPPORTED)
        .invokespecial(refusal, INIT_NAME, MethodTypeDesc.of(CD_void, CD_String, CD_String))
        .athrow();
  }

  T create(@Nullable Object... arguments) {
    try {
      return partial.cast((Object) constructor.invokeExact(arguments));
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }
}
