"""Runs the benchmark with the JIT's vectoriser and without, which shows whether it takes hold."""

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bench.support.harness import CHECKOUT, chosen_size, report
from hexlake.services.install import versions
from hexlake.services.install.java import java
from hexlake.services.install.maven import Maven
from hexlake.services.install.tools import run_tool


@dataclass(frozen=True)
class Size:
    #: Of each of JMH's iterations.
    milliseconds: int = 1000


TINY = Size(20)


def microseconds(jvm_flag: str, size: Size) -> dict[tuple[str, int], float]:
    """By benchmark and number of counts."""
    jmh = ["-cp", str(CHECKOUT / "bench/kernel/target/kernel.jar"), "org.openjdk.jmh.Main"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "results.json"
        options = ["-jvmArgs", jvm_flag, "-foe", "true", "-rf", "json", "-rff", str(path)]
        options += ["-w", f"{size.milliseconds}ms", "-r", f"{size.milliseconds}ms"]
        run_tool([java(versions.FLINK_JAVA), *jmh, *options], "run JMH")
        results = json.loads(path.read_text())
    return {
        (r["benchmark"].rpartition(".")[2], int(r["params"]["counts"])): r["primaryMetric"]["score"]
        for r in results
    }


def main() -> None:
    size = chosen_size(__doc__, Size(), TINY)
    build = ["--activate-profiles=bench", "--projects=:hexlake-kernel-bench", "--also-make"]
    Maven().run([*build, "package", "-DskipTests"], "build the benchmark", CHECKOUT)
    vector, scalar = (
        microseconds("-XX:+UseSuperWord", size),
        microseconds("-XX:-UseSuperWord", size),
    )
    rows = [[*key, round(vector[key], 1), round(scalar[key], 1)] for key in vector]
    full = ("runningSums", 8192)
    figures = {
        "full_tile_us": round(vector["wholeTile", 8192]),
        "lone_event_us": round(vector["wholeTile", 1]),
        "vectoriser_speedup": round(scalar[full] / vector[full], 2),
    }
    report(["benchmark", "counts", "us", "us, not vectorised"], rows, figures)


main()
