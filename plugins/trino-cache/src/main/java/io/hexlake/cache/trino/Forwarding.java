package io.hexlake.cache.trino;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.function.Function;

/** Trino's interfaces have hundreds of methods, of which the plugin changes a few. */
final class Forwarding {
  private Forwarding() {}

  /** An object that is the given one, except for the methods that are named. */
  static <T> T to(Class<T> type, T target, Map<String, Function<Object[], Object>> overrides) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          Function<Object[], Object> override = overrides.get(method.getName());
          try {
            return override == null ? method.invoke(target, arguments) : override.apply(arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    ClassLoader loader = Forwarding.class.getClassLoader();
    return type.cast(Proxy.newProxyInstance(loader, new Class<?>[] {type}, handler));
  }
}
