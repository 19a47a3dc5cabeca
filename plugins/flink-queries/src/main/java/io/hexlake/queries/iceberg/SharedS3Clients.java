package io.hexlake.queries.iceberg;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.aws.AwsClientFactories;
import org.apache.iceberg.aws.s3.S3FileIOAwsClientFactory;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.S3Client;

/** One S3 client for the process. Each task would otherwise build its own, and connect anew. */
public final class SharedS3Clients implements S3FileIOAwsClientFactory {
  private static final long serialVersionUID = 1L;
  private static final Map<Map<String, String>, S3Client> CLIENTS = new ConcurrentHashMap<>();

  private final HashMap<String, String> properties = new HashMap<>();

  @Override
  public void initialize(Map<String, String> given) {
    properties.putAll(given);
  }

  @Override
  public S3Client s3() {
    return CLIENTS.computeIfAbsent(
        properties, own -> neverClosed(AwsClientFactories.from(own).s3()));
  }

  @Override
  public S3AsyncClient s3Async() {
    return AwsClientFactories.from(properties).s3Async();
  }

  private static S3Client neverClosed(S3Client client) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          try {
            return method.getName().equals("close") ? null : method.invoke(client, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    return (S3Client)
        Proxy.newProxyInstance(
            S3Client.class.getClassLoader(), new Class<?>[] {S3Client.class}, handler);
  }
}
