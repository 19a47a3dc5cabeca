package io.hexlake.formats;

import io.hexlake.records.Reading;
import io.hexlake.records.RecordParser;
import java.io.Serializable;
import java.util.Optional;
import java.util.function.Function;

/**
 * How a topic's messages are encoded, and where their schemas are.
 *
 * @param descriptorSet for Protobuf without a registry, in base64, or else empty
 * @param message the name of a type in that set
 */
public record Format(Kind kind, Registry.Options registry, String descriptorSet, String message)
    implements Serializable {
  /** Named as a registry names the types of schemas. */
  public enum Kind {
    JSON,
    AVRO,
    PROTOBUF
  }

  /** Connects to nothing yet. Throws IllegalArgumentException for options that cannot work. */
  public RecordParser parser(Reading reading, Outage outage) {
    return switch (kind) {
      case JSON -> new JsonRecords(reading);
      case AVRO -> new AvroRecords(reading, schemas(AvroRecords::parseSchema, outage));
      case PROTOBUF ->
          descriptorSet.isEmpty()
              ? new ProtobufRecords(reading, schemas(ProtobufFiles::parseSchema, outage), null)
              : new ProtobufRecords(reading, null, ProtobufFiles.findType(descriptorSet, message));
    };
  }

  /** A schema that cannot be read is no fault of the records, so it fails the job. */
  private <T> Schemas<T> schemas(Function<Registry.Entry, T> parser, Outage outage) {
    if (registry.url().isEmpty()) {
      throw new IllegalArgumentException("The format %s needs a schema registry".formatted(kind));
    }
    Registry client = new Registry(registry);
    return new Schemas<>(
        id -> {
          Optional<Registry.Entry> entry =
              Optional.ofNullable(client.find(id, kind == Kind.PROTOBUF));
          try {
            return entry.filter(found -> found.type().equals(kind.name())).map(parser);
          } catch (RuntimeException e) {
            throw new IllegalArgumentException(
                "The registry's schema %d cannot be read: %s".formatted(id, e.getMessage()), e);
          }
        },
        outage);
  }
}
