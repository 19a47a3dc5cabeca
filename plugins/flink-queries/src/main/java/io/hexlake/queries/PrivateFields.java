package io.hexlake.queries;

import java.lang.reflect.Field;

/** Reaches what Flink and Iceberg keep to themselves. Their versions are pinned. */
public final class PrivateFields {
  private PrivateFields() {}

  public static Field of(Class<?> owner, String name) {
    try {
      Field field = owner.getDeclaredField(name);
      field.setAccessible(true);
      return field;
    } catch (NoSuchFieldException e) {
      throw new IllegalStateException("This version of " + owner + " has no " + name, e);
    }
  }
}
