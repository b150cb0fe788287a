import pytest

from turbo.convert.body import Body
from turbo.convert.deps import convert
from turbo.model.dependencies import from_unit
from turbo.syntax.manifests import KNOWN
from turbo.system.errors import Failure

SAMPLES = {
    "go.mod": (
        """\
module example.com/m
go 1.24.0
toolchain go1.24.2
godebug default=go1.21
tool a.com/lint
ignore ./web
require "a.com/a" v1.0.0 // indirectly needed
require (
	a.com/b v2.0.0+incompatible // indirect; for tests
)
replace (
	a.com/a v1.0.0 => ../a
	a.com/a => b.com/a v1.1.0
)
exclude a.com/a v1.0.9
retract [v0.1.0, v0.1.5]
""",
        """\
direct requires: a.com/a v1.0.0
Go: go 1.24.0
Go: toolchain go1.24.2
indirect requires: a.com/b v2.0.0+incompatible
replaces: replace a.com/a => b.com/a v1.1.0
replaces: replace a.com/a v1.0.0 => ../a""",
    ),
    "package.json": (
        """{"version": "1", "dependencies": {"b": "^1", "a": "", "//": ["note"]}, "devDependencies": {"b": "2"},
        "peerDependencies": {"@x/c": ">=3"}, "optionalDependencies": {"d": "npm:e@4"}}""",
        """\
dependencies: a
dependencies: b ^1
devDependencies: b 2
optionalDependencies: d npm:e@4
peerDependencies: @x/c >=3""",
    ),
    "package-lock.json": (
        """{"lockfileVersion": 3, "packages": {"": {"version": "9"}, "lib": {"version": "9"},
        "node_modules/lib": {"link": true}, "node_modules/@x/a": {"version": "1", "resolved": "https://r/a"},
        "node_modules/b/node_modules/@x/a": {"version": "2"}, "node_modules/c/node_modules/@x/a": {"version": "2"},
        "node_modules/g": {"version": "1", "resolved": "git+ssh://git@h/g#abc"}}}""",
        "locked packages: @x/a 1\nlocked packages: @x/a 2\nlocked packages: g 1 (git+ssh://h/g#abc)",
    ),
    "pnpm-lock.yaml": (
        """\
lockfileVersion: '9.0'
packages:
  pnpm@11.0.0: {}
---
lockfileVersion: '9.0'
packages:
  '@x/a@1.10.0':
    resolution: {integrity: sha512-aa, tarball: https://mirror/a.tgz}
  g@git+https://h/g#abc:
    resolution: {commit: abc, repo: https://h/g, type: git}
    version: 2.0.0
snapshots:
  '@x/a@1.10.0(g@2.0.0)': {}
""",
        "locked packages: @x/a 1.10.0\nlocked packages: g 2.0.0 (git+https://h/g#abc)\nlocked packages: pnpm 11.0.0",
    ),
    "yarn.lock": (
        """\
# yarn lockfile v1

"@x/a@^1", "@x/a@npm:^1.1":
  version "1.2.0"
  resolved "https://mirror/a.tgz#aa"
  dependencies:
    version "^9"

"alias@npm:@x/a@2":
  version "2.0.0"

g@h/g:
  version "1.0.0"
  resolved "git+ssh://git@h/g#abc"
""",
        "locked packages: @x/a 1.2.0\nlocked packages: @x/a 2.0.0\nlocked packages: g 1.0.0 (git+ssh://h/g#abc)",
    ),
    "pylock.toml": (
        """\
lock-version = "1.0"
packages = [
    {name = "me", directory = {path = "."}},
    {name = "A_b", version = "1.0", wheels = [{url = "https://h/a.whl"}]},
    {name = "c", archive = {url = "https://h/c.zip"}},
    {name = "g", vcs = {type = "git", url = "https://h/g", commit-id = "abc"}},
]
""",
        "locked packages: a-b 1.0\nlocked packages: c @ https://h/c.zip\nlocked packages: g (https://h/g#abc)",
    ),
    "pyproject.toml": (
        """\
[build-system]
requires = ["setuptools"]
[project]
requires-python = ">= 3.11"
dependencies = ["Foo_Bar[z,a] <3, >=2", "n==1; python_version<'3.9'", "n==2; python_version>='3.9'"]
optional-dependencies.PDF = ["p @ https://h/p.whl"]
[dependency-groups]
all = [{include-group = "Test"}]
[tool.poetry.group.docs.dependencies]
s = [{version = "^1", python = "<3.9"}, {git = "https://h/s", optional = true}]
""",
        """\
build-system: setuptools
dependencies: foo-bar >=2,<3 [a,z]
dependencies: n ==1 ; python_version < "3.9"
dependencies: n ==2 ; python_version >= "3.9"
extra pdf: p @ https://h/p.whl
group all: group test
group docs: s (git: https://h/s, optional)
group docs: s ^1 (python: <3.9)
Python: python >=3.11""",
    ),
    "requirements.txt": (
        """\
# pinned \\
Flask==3.0 \\
    --hash=sha256:aa  # why
--index-url https://h/simple
-r base.txt
-e git+https://h/r.git@v1#egg=My_Lib
./wheels/a.whl
b==${B_VERSION}
c
""",
        """\
indexes: --index-url https://h/simple
other files: -r base.txt
requirements: ./wheels/a.whl
requirements: b ==${B_VERSION}
requirements: c
requirements: flask ==3.0
requirements: my-lib @ git+https://h/r.git@v1#egg=My_Lib""",
    ),
    "uv.lock": (
        """\
version = 1
[[package]]
name = "me"
source = { virtual = "." }
[[package]]
name = "a"
version = "1.0"
source = { registry = "https://h/simple" }
""",
        "locked packages: a 1.0",
    ),
    "poetry.lock": (
        """\
[[package]]
name = "A_b"
version = "1.0"
[package.source]
type = "git"
url = "https://h/a"
resolved_reference = "abc"
[metadata]
content-hash = "1"
""",
        "locked packages: a-b 1.0 (https://h/a#abc)",
    ),
    "Cargo.toml": (
        """\
[package]
rust-version = "1.80"
[dependencies]
a = { version = "1" }
b = { version = "2", features = ["z", "y"], default-features = false }
[target.'cfg(unix)'.dev-dependencies]
c.workspace = true
[workspace.dependencies]
c = "3"
""",
        """\
dependencies: a 1
dependencies: b 2 (default-features: false, features: [y, z])
Rust: rust 1.80
target.cfg(unix).dev-dependencies: c (workspace)
workspace.dependencies: c 3""",
    ),
    "Cargo.lock": (
        """\
version = 4
[[package]]
name = "a"
version = "1.0.0"
source = "registry+https://h/index"
checksum = "aa"
[[package]]
name = "a"
version = "2.0.0"
""",
        "locked packages: a 1.0.0\nlocked packages: a 2.0.0",
    ),
}


def listing(text, url):
    units = convert(Body(text.encode(), url))["units"]
    return "\n".join(f"{section}: {name} {version}".strip() for name, version, section in map(from_unit, units))


@pytest.mark.parametrize("kind", KNOWN)
def test_each_manifest_is_read_by_name_and_by_content(kind):
    text, wanted = SAMPLES[kind]
    assert listing(text, f"/project/{kind}") == wanted
    assert listing("\ufeff" + text.replace("\n", "\r\n"), "https://example.com/raw?id=1") == wanted


def test_the_first_lock_format_of_npm():
    text = '{"lockfileVersion": 1, "dependencies": {"a": {"version": "1", "dependencies": {"b": {"version": "2"}}}}}'
    assert listing(text, "package-lock.json") == "locked packages: a 1\nlocked packages: b 2"


def test_the_page_keeps_names_as_text():
    page = convert(Body(b'{"dependencies": {"b": "*", "<a>": "`1`\\n# x"}}', "package.json"))
    assert page["text"] == "## dependencies\n\n- `` <a> `1` # x ``\n- `b *`\n"
    assert convert(Body(b"", "requirements.txt"))["text"] == "No dependencies.\n"


def test_an_unknown_directive_is_skipped_only_for_a_newer_go():
    assert listing("module m\ngo 1.99\nfuture a b\n", "go.mod") == "Go: go 1.99"


@pytest.mark.parametrize(
    "secret", ["me:hunter2@h/r", "hunter2@h/r", "me:a/hunter2@h/r", "me:a@hunter2@h", "h?token=hunter2"]
)
@pytest.mark.parametrize(
    "name, form",
    [
        ("package.json", '{"dependencies": {"a": "git+https://%s"}}'),
        ("requirements.txt", "https://%s"),
        ("requirements.txt", "-r https://%s"),
        ("pyproject.toml", 'project.dependencies = ["a @ https://%s"]'),
        ("Cargo.toml", 'dependencies.a.git = "https://%s"'),
        ("uv.lock", 'package = [{name = "a", source = {git = "https://%s"}}]'),
    ],
)
def test_passwords_never_reach_a_page(name, form, secret):
    page = str(convert(Body((form % secret).encode(), name)))
    assert "https://h" in page and "hunter2" not in page


ARCHIVE = "https://codeload.github.com/x/g/tar.gz/" + "a" * 40
MORE = {
    "pnpm 5": (
        "pnpm-lock.yaml",
        "lockfileVersion: 5.4\npackages:\n  /@x/a_b/1.0.0_c@2.0.0: {}\n  /@x/a_b/1.0.0_c@3.0.0: {}",
        "locked packages: @x/a_b 1.0.0",
    ),
    "pnpm 6": (
        "pnpm-lock.yaml",
        f"""lockfileVersion: '6.0'\npackages:
        /a@1.0.0(@x/c@2.0.0): {{}}
        github.com/x/g/aa: {{name: g, version: 1.0.0, resolution: {{tarball: "{ARCHIVE}"}}}}""",
        f"locked packages: a 1.0.0\nlocked packages: g 1.0.0 ({ARCHIVE})",
    ),
    "Yarn Berry": (
        "https://example.com/raw?id=1",
        """__metadata: {version: 8}
"alias@npm:@x/a@^1": {version: 1.2.0, resolution: "@x/a@npm:1.2.0"}
"g@x/g": {version: 1.0.0, resolution: "g@https://h/g.git#commit=abc"}
"me@workspace:.": {version: 0.0.0-use.local, resolution: "me@workspace:."}""",
        "locked packages: @x/a 1.2.0\nlocked packages: g 1.0.0 (https://h/g.git#commit=abc)",
    ),
    "an empty yarn.lock": ("yarn.lock", "# yarn lockfile v1\n", ""),
    "an empty pylock": ("pylock.dev.toml", 'lock-version = "1.0"\npackages = []', ""),
    "hatch": (
        "pyproject.toml",
        """[tool.hatch.envs.test]
        dependencies = ["A==2", "{env:MORE}"]
        extra-dependencies = ["b"]
        [tool.hatch.build.targets.wheel.hooks.c]
        dependencies = ["c"]""",
        "build-system: c\nenvironment test: a ==2\nenvironment test: b\nenvironment test: {env:MORE}",
    ),
    "pdm": (
        "pyproject.toml",
        '[tool.pdm]\ndev-dependencies.lint = ["-e a @ file:///a"]\nresolution.overrides.b = "2"',
        "group lint: a @ file:///a\noverrides: override b 2",
    ),
    "uv": (
        "pyproject.toml",
        '[tool.uv]\noverride-dependencies = ["a==1"]\nconstraint-dependencies = ["b<2"]',
        "constraints: constraint b <2\noverrides: override a ==1",
    ),
    "flit, pixi and rye": (
        "pyproject.toml",
        '[tool]\nflit.metadata.requires = ["a"]\nrye.dev-dependencies = ["b"]\npixi.feature.x.dependencies.c = "1"',
        "dependencies: a\ngroup dev: b\npixi feature x dependencies: c 1",
    ),
    "overrides": (
        "package.json",
        '{"overrides": {"a": {".": "1", "b": "2"}}, "resolutions": {"c": "3"}, "pnpm": {"overrides": {"d": "4"}}}',
        "overrides: override a 1\noverrides: override a>b 2\noverrides: override c 3\noverrides: override d 4",
    ),
    "catalogs": (
        "package.json",
        '{"workspaces": {"catalog": {"a": "1"}, "catalogs": {"old": {"a": "0"}}}}',
        "catalog: a 1\ncatalog old: a 0",
    ),
    "no dependencies": ("package.json", '{"name": "a", "workspaces": ["b"]}', ""),
    "TOML 1.1": ("Cargo.toml", '[dependencies]\na = {\n  version = "1",\n}', "dependencies: a 1"),
    "replace": ("Cargo.toml", '[package]\n[replace]\n"a:1.0.0".path = "b"', "replace: replace a:1.0.0 (path: b)"),
    "no pins": ("https://example.com/requirements/dev.txt", "a\nb\n", "requirements: a\nrequirements: b"),
    "any text file": ("/project/dev.in", "-r base.in\na\n", "other files: -r base.in\nrequirements: a"),
    "CR line ends": ("requirements.txt", "# x\ra==1\rb==2\r", "requirements: a ==1\nrequirements: b ==2"),
}


@pytest.mark.parametrize("url, text, wanted", MORE.values(), ids=MORE)
def test_less_usual_lists_and_files(url, text, wanted):
    assert listing(text, url) == wanted


BROKEN = {
    "deno.lock": ("deno.lock", '{"version": "4", "npm": {"a@1": {"dependencies": ["b"]}}}', "deno.lock is a lock"),
    "bun.lock": ("/a/bun.lock", "{,}", "bun.lock is a lock file that turbo does not read"),
    "bun.lock by content": ("raw", '{"lockfileVersion": 1, "workspaces": {"": {},},}', "bun.lock is a lock file"),
    "other YAML as lock": ("pnpm-lock.yaml", "message: Not found", "no lockfileVersion"),
    "a conflict": ("yarn.lock", 'a@1:\n<<<<<<< HEAD\n  version "1"', "line 2 names no package"),
    "a cut yarn.lock": ("yarn.lock", "a@1:\n", "expected text for 'a'"),
    "a later pylock": ("pylock.toml", 'lock-version = "2.0"', "lock-version is not 1.x"),
    "registry": ("package.json", '{"name": "a", "versions": {"1": {"dependencies": {}}}}', "add /latest"),
    "contents API": ("package.json", '{"name": "package.json", "sha": "1", "content": "e30="}', "the raw file"),
    "lock as manifest": ("package.json", '{"name": "a", "lockfileVersion": 3}', "but a lock file"),
    "other JSON": ("package.json", '{"detail": "Not found"}', "no name, version or dependencies"),
    "other JSON as lock": ("package-lock.json", '{"packages": {"a": {}}}', "no lockfileVersion"),
    "other TOML": ("pixi.toml", '[project]\nname = "a"\n[dependencies]\nb = "1"', "not a manifest"),
    "other TOML as lock": ("uv.lock", 'version = "1.0"', "not a lock file"),
    "one word": ("requirements.txt", "Forbidden\n", "error message 'Forbidden'"),
    "symbolic link": ("requirements.txt", "requirements/base.txt", "only a link to requirements/base.txt"),
    "unknown": ("Gemfile", "gem 'rails'", "it reads go.mod, package.json, .*Cargo.lock"),
    "empty": ("https://example.com/requirements.txt", "\n", "is empty"),
    "cut off": ("package.json", '{"dependencies": {"a"', "not valid JSON: line 1"),
    "too deep": ("package.json", "[" * 100_000, "nested too deeply"),
    "an error with status 200": ("package.json", '{"message": "rate limit"}', "an error message"),
    "wrong shape": ("package.json", '{"dependencies": ["a"]}', "'dependencies' should map names to values"),
    "no version": ("package.json", '{"dependencies": {"a": null}}', "expected text for 'a'"),
    "web page": ("requirements.txt", "\n<html>Sign in</html>", "line 2 is not a requirement"),
    "plain words": ("requirements.txt", "Not Found", "line 1 is not a requirement"),
    "bad TOML": ("Cargo.toml", "[dependencies\n", "not valid TOML.*line 1"),
    "bad entry": ("pyproject.toml", 'project.dependencies = ["a", "?"]', "entry 2 of 'dependencies'"),
    "only a comment": ("Cargo.lock", "# generated\n", "not a lock file"),
    "nameless": ("uv.lock", "package = [1]", "has no name"),
    "no version in go.mod": ("go.mod", "module m\nrequire a\n", "line 2: expected require path version"),
    "misspelt directive": ("go.mod", "module m\ngo 1.22\nrequir a v1\n", "line 3: unknown directive requir"),
}


@pytest.mark.parametrize("url, text, message", BROKEN.values(), ids=BROKEN)
def test_bad_input_is_a_failure_and_no_empty_page(url, text, message):
    with pytest.raises(Failure, match=message):
        convert(Body(text.encode(), url))
