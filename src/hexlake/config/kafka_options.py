"""One set of settings, in the words of Kafka's two clients."""

from collections.abc import Mapping

from hexlake.config.own_services import OwnKafka, read_certificates, read_secret

# On Flink's nodes.
PASSWORD_VARIABLE = "KAFKA_PASSWORD"
KEY_VARIABLE = "KAFKA_KEY"

_ENVIRONMENT_READER = "org.apache.kafka.common.config.provider.EnvVarConfigProvider"
_LOGIN_MODULES = {"PLAIN": "plain.PlainLoginModule", "SCRAM": "scram.ScramLoginModule"}


def client_properties(kafka: OwnKafka) -> dict[str, str]:
    """For librdkafka."""
    properties = {
        "security.protocol": kafka.security_protocol,
        "sasl.mechanism": kafka.sasl_mechanism if kafka.password else "",
        "sasl.username": kafka.user,
        "sasl.password": read_secret(kafka.password),
        "ssl.ca.location": kafka.ca_file,
        "ssl.certificate.location": kafka.certificate_file,
        "ssl.key.pem": read_secret(kafka.key),
    }
    for name, value in _as_text(kafka.properties).items():
        properties[name] = read_secret(value) if value.startswith(("env:", "file:")) else value
    return {name: value for name, value in properties.items() if value}


def flink_properties(kafka: OwnKafka) -> dict[str, str]:
    """They end up in SQL and saved plans, so they hold certificates, but only names of secrets."""
    properties = {
        "security.protocol": kafka.security_protocol,
        "config.providers": "env",
        "config.providers.env.class": _ENVIRONMENT_READER,
    }
    if kafka.password:
        module = _LOGIN_MODULES[kafka.sasl_mechanism.partition("-")[0]]
        properties["sasl.mechanism"] = kafka.sasl_mechanism
        properties["sasl.jaas.config"] = (
            f'org.apache.kafka.common.security.{module} required username="{kafka.user}" '
            f'password="${{env:{PASSWORD_VARIABLE}}}";'
        )
    if kafka.ca_file:
        properties["ssl.truststore.type"] = "PEM"
        properties["ssl.truststore.certificates"] = read_certificates(kafka.ca_file)
    if kafka.key:
        properties["ssl.keystore.type"] = "PEM"
        properties["ssl.keystore.certificate.chain"] = read_certificates(kafka.certificate_file)
        properties["ssl.keystore.key"] = f"${{env:{KEY_VARIABLE}}}"
    return properties | _as_text(kafka.flink_properties)


def connector_options(kafka: OwnKafka) -> dict[str, str]:
    """As the table of a topic takes those properties."""
    return {f"properties.{name}": value for name, value in flink_properties(kafka).items()}


def flink_environment(kafka: OwnKafka) -> dict[str, str]:
    """The password goes between the quotes of a JAAS line."""
    password = read_secret(kafka.password).replace("\\", "\\\\").replace('"', '\\"')
    variables = {PASSWORD_VARIABLE: password, KEY_VARIABLE: read_secret(kafka.key)}
    return {name: value for name, value in variables.items() if value}


def _as_text(properties: Mapping[str, object]) -> dict[str, str]:
    return {k: str(v).lower() if isinstance(v, bool) else str(v) for k, v in properties.items()}
