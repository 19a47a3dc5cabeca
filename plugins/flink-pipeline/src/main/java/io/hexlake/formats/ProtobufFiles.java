package io.hexlake.formats;

import com.google.protobuf.AnyProto;
import com.google.protobuf.DescriptorProtos;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DurationProto;
import com.google.protobuf.EmptyProto;
import com.google.protobuf.FieldMaskProto;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.StructProto;
import com.google.protobuf.TimestampProto;
import com.google.protobuf.WrappersProto;
import com.google.type.DateProto;
import com.google.type.LatLngProto;
import com.google.type.MoneyProto;
import com.google.type.TimeOfDayProto;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Builds Protobuf's descriptors from those of a registry or a descriptor file. */
final class ProtobufFiles {
  /** A registry knows these itself, so no schema refers to them. */
  private static final List<FileDescriptor> WELL_KNOWN =
      List.of(
          AnyProto.getDescriptor(),
          DescriptorProtos.getDescriptor(),
          DurationProto.getDescriptor(),
          EmptyProto.getDescriptor(),
          FieldMaskProto.getDescriptor(),
          StructProto.getDescriptor(),
          TimestampProto.getDescriptor(),
          WrappersProto.getDescriptor(),
          DateProto.getDescriptor(),
          LatLngProto.getDescriptor(),
          MoneyProto.getDescriptor(),
          TimeOfDayProto.getDescriptor());

  private final Map<String, FileDescriptor> built = new HashMap<>();

  private ProtobufFiles() {
    WELL_KNOWN.forEach(file -> built.put(file.getName(), file));
  }

  /** From schemas in the registry's serialized form. */
  static FileDescriptor parseSchema(Registry.Entry entry) {
    ProtobufFiles files = new ProtobufFiles();
    entry.references().forEach((name, schema) -> files.add(name, decoded(schema)));
    return files.build(decoded(entry.schema()));
  }

  /** Takes what protoc writes, in base64. The name may lack its package, or be empty if obvious. */
  static Descriptor findType(String descriptorSet, String name) {
    ProtobufFiles files = new ProtobufFiles();
    List<FileDescriptor> listed;
    try {
      listed =
          FileDescriptorSet.parseFrom(Base64.getDecoder().decode(descriptorSet))
              .getFileList()
              .stream()
              .map(file -> files.add(file.getName(), file))
              .filter(file -> !file.getPackage().startsWith("google."))
              .toList();
    } catch (InvalidProtocolBufferException e) {
      listed = List.of();
    }
    List<Descriptor> types =
        listed.stream()
            .flatMap(file -> file.getMessageTypes().stream())
            .flatMap(ProtobufFiles::withNested)
            .toList();
    if (types.isEmpty()) {
      throw new IllegalArgumentException(
          "The descriptor_file describes no message. Make it with"
              + " `protoc --include_imports --descriptor_set_out=FILE events.proto`.");
    }
    List<Descriptor> found =
        types.stream()
            .filter(type -> name.isEmpty() || ("." + type.getFullName()).endsWith("." + name))
            .toList();
    if (found.size() != 1) {
      List<String> names = types.stream().map(Descriptor::getFullName).limit(30).toList();
      throw new IllegalArgumentException(
          "The setting `message` must name one of the descriptor_file's: "
              + String.join(", ", names));
    }
    return found.get(0);
  }

  private static Stream<Descriptor> withNested(Descriptor type) {
    Stream<Descriptor> nested =
        type.getNestedTypes().stream().filter(each -> !each.getOptions().getMapEntry());
    return Stream.concat(Stream.of(type), nested.flatMap(ProtobufFiles::withNested));
  }

  private static FileDescriptorProto decoded(String schema) {
    try {
      return FileDescriptorProto.parseFrom(Base64.getDecoder().decode(schema));
    } catch (InvalidProtocolBufferException | IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "The registry does not give it as a descriptor. Set the side's descriptor_file.", e);
    }
  }

  /** A file comes after those that it imports. */
  private FileDescriptor add(String name, FileDescriptorProto file) {
    if (!built.containsKey(name)) {
      built.put(name, build(file.toBuilder().setName(name).build()));
    }
    return built.get(name);
  }

  /** An import that is missing may hold only options. Types from it are messages with no field. */
  private FileDescriptor build(FileDescriptorProto file) {
    FileDescriptor[] imports =
        file.getDependencyList().stream()
            .map(built::get)
            .filter(Objects::nonNull)
            .toArray(FileDescriptor[]::new);
    try {
      return FileDescriptor.buildFrom(file, imports, true);
    } catch (DescriptorValidationException e) {
      throw new IllegalArgumentException(
          "%s is not valid, or lacks an import: %s".formatted(file.getName(), e.getMessage()), e);
    }
  }
}
