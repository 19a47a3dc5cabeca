package io.hexlake.formats;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads one level of a Protobuf message. DynamicMessage does that too, but takes longer than it
 * takes to parse the same event from JSON.
 */
final class ProtobufFields {
  /** The values of a repeated field. */
  record Repeated(List<Object> members) {}

  private ProtobufFields() {}

  /**
   * The values by the index of their field, with null for those that are absent. A nested message
   * stays a ByteString, and an enum is its number. Unknown fields and groups are passed over.
   */
  static Object[] read(Descriptor type, ByteString bytes) throws IOException {
    Object[] values = new Object[type.getFields().size()];
    CodedInputStream input = bytes.newCodedInput();
    input.enableAliasing(true);
    for (int tag = input.readTag(); tag != 0; tag = input.readTag()) {
      FieldDescriptor field = type.findFieldByNumber(WireFormat.getTagFieldNumber(tag));
      int wireType = WireFormat.getTagWireType(tag);
      boolean isKnown = field != null && field.getType() != FieldDescriptor.Type.GROUP;
      if (isKnown && wireType == field.getLiteType().getWireType()) {
        put(values, field, scalar(input, field));
      } else if (isKnown
          && field.isPackable()
          && wireType == WireFormat.WIRETYPE_LENGTH_DELIMITED) {
        int outerLimit = input.pushLimit(input.readRawVarint32());
        while (!input.isAtEnd()) {
          put(values, field, scalar(input, field));
        }
        input.popLimit(outerLimit);
      } else if (!input.skipField(tag)) {
        throw new IOException("A group ends that never began");
      }
    }
    return values;
  }

  /** The last value counts, also among those of a oneof. The parts of a message are merged. */
  private static void put(Object[] values, FieldDescriptor field, Object value) {
    Object earlier = values[field.getIndex()];
    if (field.getContainingOneof() != null) {
      field.getContainingOneof().getFields().forEach(other -> values[other.getIndex()] = null);
    }
    if (field.isRepeated()) {
      Repeated all = earlier == null ? new Repeated(new ArrayList<>()) : (Repeated) earlier;
      all.members().add(value);
      values[field.getIndex()] = all;
    } else if (earlier instanceof ByteString part) {
      values[field.getIndex()] = part.concat((ByteString) value);
    } else {
      values[field.getIndex()] = value;
    }
  }

  private static Object scalar(CodedInputStream input, FieldDescriptor field) throws IOException {
    return switch (field.getType()) {
      case DOUBLE -> input.readDouble();
      case FLOAT -> input.readFloat();
      case INT32, ENUM -> input.readInt32();
      case INT64 -> input.readInt64();
      case SINT32 -> input.readSInt32();
      case SINT64 -> input.readSInt64();
      case SFIXED32 -> input.readSFixed32();
      case SFIXED64 -> input.readSFixed64();
      case UINT32 -> Integer.toUnsignedLong(input.readUInt32());
      case FIXED32 -> Integer.toUnsignedLong(input.readFixed32());
      case UINT64 -> unsigned(input.readUInt64());
      case FIXED64 -> unsigned(input.readFixed64());
      case BOOL -> input.readBool();
      case STRING -> input.readStringRequireUtf8();
      case BYTES -> input.readByteArray();
      case MESSAGE, GROUP -> input.readBytes();
    };
  }

  private static Object unsigned(long bits) {
    return bits < 0 ? new BigDecimal(Long.toUnsignedString(bits)) : (Object) bits;
  }
}
