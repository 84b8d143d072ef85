import hashlib

import pytest

from scripts import build_hook

JAR = {"coordinates": "org.example:thing:1.0", "sha256": hashlib.sha256(b"right").hexdigest()}


def repository(folder, content):
    build_hook.replace_file(folder / "org/example/thing/1.0/thing-1.0.jar", content)
    return folder.as_uri()


def test_the_first_source_with_the_locked_bytes_is_taken_and_cached(tmp_path):
    sources = [repository(tmp_path / "a", b"wrong"), repository(tmp_path / "b", b"right")]
    repository(cache := tmp_path / "cache", b"damaged")
    assert build_hook.fetch(JAR, cache, sources).read_bytes() == b"right"
    assert build_hook.fetch(JAR, cache, []).read_bytes() == b"right"


def test_a_failure_names_the_jar_each_cause_and_the_way_out(tmp_path):
    sources = [repository(tmp_path / "a", b"wrong"), (tmp_path / "absent").as_uri()]
    with pytest.raises(build_hook.BuildError) as caught:
        build_hook.fetch(JAR, tmp_path / "cache", sources)
    for words in JAR["coordinates"], "wrong checksum", "No such file", "MOABRIDGE_MAVEN_REPOSITORY":
        assert words in str(caught.value)
    assert not (tmp_path / "cache").exists()
