package io.hexlake.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Serializable;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.avro.registry.confluent.shaded.io.confluent.kafka.schemaregistry.client.rest.RestService;
import org.apache.flink.avro.registry.confluent.shaded.io.confluent.kafka.schemaregistry.client.rest.entities.SchemaReference;
import org.apache.flink.avro.registry.confluent.shaded.io.confluent.kafka.schemaregistry.client.rest.entities.SchemaString;
import org.apache.flink.avro.registry.confluent.shaded.io.confluent.kafka.schemaregistry.client.rest.exceptions.RestClientException;
import org.apache.flink.avro.shaded.com.fasterxml.jackson.core.type.TypeReference;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;

/** A schema registry, through Confluent's client in the copy that Flink publishes. */
public final class Registry {
  /** Certificates are PEM text. The password and the key are in the node's environment. */
  public record Options(String url, String user, String authorities, String certificate)
      implements Serializable {}

  /** The references are by their name, each after those that it refers to. */
  record Entry(String type, String schema, Map<String, String> references) {}

  /** The registry gave no usable answer, and may yet. The status is that of HTTP, or 0 for none. */
  static final class UnavailableException extends IOException {
    private static final long serialVersionUID = 1L;

    final int status;

    UnavailableException(int status, Exception cause) {
      super(cause.getMessage(), cause);
      this.status = status;
    }
  }

  private static final String PASSWORD_VARIABLE = "SCHEMA_REGISTRY_PASSWORD";
  private static final String KEY_VARIABLE = "SCHEMA_REGISTRY_KEY";
  private static final int TIMEOUT_MILLIS = 10_000;

  /** The registry's own codes for a subject, version and schema that it lacks. A proxy has none. */
  private static final List<Integer> NOT_FOUND = List.of(40401, 40402, 40403);

  private final RestService service;

  Registry(Options options) {
    service = new RestService(options.url());
    service.setHttpConnectTimeoutMs(TIMEOUT_MILLIS);
    service.setHttpReadTimeoutMs(TIMEOUT_MILLIS);
    if (!options.user().isEmpty()) {
      byte[] login = (options.user() + ":" + secret(PASSWORD_VARIABLE)).getBytes(UTF_8);
      service.setHttpHeaders(
          Map.of("Authorization", "Basic " + Base64.getEncoder().encodeToString(login)));
    }
    Map<String, String> tls = new HashMap<>();
    if (!options.authorities().isEmpty()) {
      tls.put("ssl.truststore.type", "PEM");
      tls.put("ssl.truststore.certificates", options.authorities());
    }
    if (!options.certificate().isEmpty()) {
      tls.put("ssl.keystore.type", "PEM");
      tls.put("ssl.keystore.certificate.chain", options.certificate());
      tls.put("ssl.keystore.key", secret(KEY_VARIABLE));
    }
    if (!tls.isEmpty()) {
      DefaultSslEngineFactory factory = new DefaultSslEngineFactory();
      factory.configure(new ConfigDef().withClientSslSupport().parse(tls));
      service.setSslSocketFactory(factory.sslContext().getSocketFactory());
    }
  }

  private static String secret(String variable) {
    return Objects.requireNonNullElse(System.getenv(variable), "");
  }

  /** Null where the registry says that it has none. Protobuf comes as a descriptor in base64. */
  Entry find(int id, boolean isProtobuf) throws UnavailableException {
    try {
      SchemaString found = get("/schemas/ids/" + id, isProtobuf);
      Map<String, String> references = new LinkedHashMap<>();
      addReferences(found, isProtobuf, references);
      String type = Objects.requireNonNullElse(found.getSchemaType(), "AVRO");
      return new Entry(type, found.getSchemaString(), references);
    } catch (RestClientException e) {
      if (NOT_FOUND.contains(e.getErrorCode())) {
        return null;
      }
      throw new UnavailableException(e.getStatus(), e);
    } catch (IOException e) {
      throw new UnavailableException(0, e);
    }
  }

  private void addReferences(
      SchemaString schema, boolean isProtobuf, Map<String, String> references)
      throws IOException, RestClientException {
    for (SchemaReference reference :
        Objects.requireNonNullElse(schema.getReferences(), List.<SchemaReference>of())) {
      if (!references.containsKey(reference.getName())) {
        String subject = URLEncoder.encode(reference.getSubject(), UTF_8).replace("+", "%20");
        SchemaString other =
            get("/subjects/%s/versions/%d".formatted(subject, reference.getVersion()), isProtobuf);
        addReferences(other, isProtobuf, references);
        references.put(reference.getName(), other.getSchemaString());
      }
    }
  }

  /**
   * Only Protobuf source is asked for again as a descriptor. Apicurio keeps a schema in the form in
   * which it was registered, and fails when asked to convert any other.
   */
  private SchemaString get(String path, boolean isProtobuf)
      throws IOException, RestClientException {
    SchemaString found = get(path);
    boolean isSource =
        "PROTOBUF".equals(found.getSchemaType()) && found.getSchemaString().contains(";");
    return isProtobuf && isSource ? get(path + "?format=serialized") : found;
  }

  private SchemaString get(String path) throws IOException, RestClientException {
    return service.httpRequest(
        path, "GET", null, RestService.DEFAULT_REQUEST_PROPERTIES, new TypeReference<>() {});
  }
}
