package io.hexlake.formats;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.UnsafeByteOperations;
import io.hexlake.formats.ProtobufFields.Repeated;
import io.hexlake.records.Field;
import io.hexlake.records.ParsedRecord;
import io.hexlake.records.Reading;
import io.hexlake.records.RecordParser;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Reads Protobuf, with the message type that its frame names, or with one type for all. */
final class ProtobufRecords implements RecordParser {
  private final Transcript transcript;
  private final Schemas<FileDescriptor> schemas;
  private final Descriptor onlyType;

  /** Takes either the schemas or the only type. */
  ProtobufRecords(Reading reading, Schemas<FileDescriptor> schemas, Descriptor onlyType) {
    transcript = new Transcript(reading);
    this.schemas = schemas;
    this.onlyType = onlyType;
  }

  @Override
  public boolean isReadyFor(byte[] message) {
    return schemas == null || schemas.isReadyFor(message);
  }

  @Override
  public ParsedRecord parse(byte[] message) {
    return transcript.parse(
        message,
        root -> {
          CodedInputStream frame = CodedInputStream.newInstance(message);
          List<Integer> indexes = Messages.isFramed(message) ? readIndexes(frame) : List.of();
          Descriptor type = schemas == null ? onlyType : typeAt(schemas.of(message), indexes);
          int start = frame.getTotalBytesRead();
          read(type, UnsafeByteOperations.unsafeWrap(message, start, message.length - start), root);
        });
  }

  @Override
  public byte[] payload() {
    return transcript.payload();
  }

  /** After the schema's id, these lead to a type within its file. None means the first. */
  private static List<Integer> readIndexes(CodedInputStream frame) throws IOException {
    frame.skipRawBytes(Messages.FRAME_BYTES);
    List<Integer> indexes = new ArrayList<>();
    for (int left = frame.readSInt32(); left > 0; left--) {
      indexes.add(frame.readSInt32());
    }
    return indexes;
  }

  private static Descriptor typeAt(FileDescriptor file, List<Integer> indexes) {
    Descriptor type = file.getMessageTypes().get(indexes.isEmpty() ? 0 : indexes.get(0));
    for (int level = 1; level < indexes.size(); level++) {
      type = type.getNestedTypes().get(indexes.get(level));
    }
    return type;
  }

  /** A well-known type is the value that it stands for. */
  private void read(Descriptor type, ByteString bytes, Field field) throws IOException {
    Object[] values = ProtobufFields.read(type, bytes);
    List<FieldDescriptor> members = type.getFields();
    switch (type.getFullName()) {
      case "google.protobuf.Timestamp" ->
          transcript.value(field, Instant.ofEpochSecond(whole(values[0]), whole(values[1])));
      case "google.protobuf.Duration" ->
          transcript.value(
              field,
              BigDecimal.valueOf(whole(values[1]), 9).add(BigDecimal.valueOf(whole(values[0]))));
      case "confluent.type.Decimal" ->
          transcript.value(field, decimal(values[0], whole(values[2])));
      case "google.protobuf.Value" -> readChosen(members, values, field);
      case "google.protobuf.Struct", "google.protobuf.ListValue" ->
          readField(members.get(0), values[0], field);
      default -> {
        if (type.getFile().getName().equals("google/protobuf/wrappers.proto")) {
          readField(members.get(0), values[0], field);
          return;
        }
        transcript.startObject(field);
        for (FieldDescriptor member : members) {
          readField(member, values[member.getIndex()], transcript.name(field, member.getName()));
        }
        transcript.endObject();
      }
    }
  }

  /** The first member of a Value stands for null. */
  private void readChosen(List<FieldDescriptor> members, Object[] values, Field field)
      throws IOException {
    for (int index = 1; index < values.length; index++) {
      if (values[index] != null) {
        readField(members.get(index), values[index], field);
        return;
      }
    }
    transcript.value(field, null);
  }

  /** Protobuf leaves out a zero, so a field that is absent has it, unless it can tell the two. */
  private void readField(FieldDescriptor member, Object value, Field field) throws IOException {
    if (member.isRepeated()) {
      readRepeated(member, value == null ? List.of() : ((Repeated) value).members(), field);
    } else if (value != null) {
      readValue(member, value, field);
    } else if (member.hasPresence() && !member.hasDefaultValue()) {
      transcript.value(field, null);
    } else {
      readValue(member, zero(member), field);
    }
  }

  private void readRepeated(FieldDescriptor member, List<Object> values, Field field)
      throws IOException {
    if (!member.isMapField()) {
      transcript.startArray(field);
      for (int index = 0; index < values.size(); index++) {
        readValue(member, values.get(index), field.member(index));
      }
      transcript.endArray();
      return;
    }
    List<FieldDescriptor> parts = member.getMessageType().getFields();
    transcript.startObject(field);
    for (Object bytes : values) {
      Object[] entry = ProtobufFields.read(member.getMessageType(), (ByteString) bytes);
      Object key = entry[0] == null ? zero(parts.get(0)) : entry[0];
      readField(parts.get(1), entry[1], transcript.key(field, key.toString()));
    }
    transcript.endObject();
  }

  /** An enum is its name, or its number if the schema has none. */
  private void readValue(FieldDescriptor member, Object value, Field field) throws IOException {
    if (value instanceof ByteString bytes) {
      read(member.getMessageType(), bytes, field);
    } else if (member.getType() == FieldDescriptor.Type.ENUM) {
      EnumValueDescriptor named = member.getEnumType().findValueByNumber((Integer) value);
      transcript.value(field, named == null ? value : named.getName());
    } else {
      transcript.value(field, value);
    }
  }

  private static Object zero(FieldDescriptor member) {
    Object value = member.getDefaultValue();
    if (value instanceof EnumValueDescriptor named) {
      return named.getNumber();
    }
    return value instanceof ByteString bytes ? bytes.toByteArray() : value;
  }

  private static long whole(Object value) {
    return value == null ? 0 : ((Number) value).longValue();
  }

  /** Null for a scale that no number has, which would be written out in zeros. */
  private static BigDecimal decimal(Object digits, long scale) {
    BigInteger unscaled = digits == null ? BigInteger.ZERO : new BigInteger((byte[]) digits);
    return Math.abs(scale) > 1000 ? null : new BigDecimal(unscaled, (int) scale);
  }
}
