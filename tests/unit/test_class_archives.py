import subprocess

from hexlake.services.class_archives import with_archive, write_archive
from hexlake.services.install import versions
from hexlake.services.install.java import java_home


def test_a_second_start_takes_its_classes_from_the_archive(tmp_path, monkeypatch):
    tools = java_home(versions.FLINK_JAVA) / "bin"
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "a cache"))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "Main.java").write_text("class Main { public static void main(String[] a) {} }")
    subprocess.run([tools / "javac", "Main.java"], check=True)
    subprocess.run([tools / "jar", "cf", "main.jar", "Main.class"], check=True)
    command = [str(tools / "java"), "-verbose:class", "-classpath", "main.jar", "Main"]

    def start():
        return subprocess.check_output(with_archive(command, tmp_path), text=True)

    assert " Main source: file:" in start()
    write_archive(tmp_path)
    assert " Main source: shared objects file" in start()
