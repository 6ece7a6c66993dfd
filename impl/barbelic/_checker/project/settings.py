"""An app's mypy settings, the gate's own that follow from them, and those that may weaken mypy."""

import io
import os
import re
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from mypy.config_parser import parse_config_file, parse_mypy_comments
from mypy.modulefinder import get_search_dirs
from mypy.options import PER_MODULE_OPTIONS, Options
from mypy.plugin import Plugin
from mypy.version import __version__

from barbelic._checker.contract import CannotCheck
from barbelic._checker.project.config import config_text, setting_line
from barbelic._checker.project.environment import Environment
from barbelic._checker.project.options import (
    OPT_IN_CODE,
    OWN_CODES,
    OWN_VALUES,
    RETIRED,
    Role,
    with_role,
)
from barbelic._checker.project.plugins import load_plugins
from barbelic._checker.project.result_cache import depends_on, is_plugin_code
from barbelic._checker.project.sources import SourceFile
from barbelic._checker.project.widening import may_widen_variables

_COPIED = with_role(Role.MEANING, Role.STAND_IN)
_CODE_LISTS = ("enable_error_code", "disable_error_code")
_DERIVED = ("disabled_error_codes", "abs_custom_typeshed_dir")
_FROM_OLDER_MYPY = re.compile(
    rf".*(Unrecognized option: ({'|'.join(RETIRED)}) |Python 3\.\d is not supported).*\n"
)
_SKIPPED = ("skip", "error")
_OLDEST_PYTHON = (3, 11)  # an older one lacks parts of `typing` that a contract may use
_DEFAULTS = Options()


@dataclass(frozen=True)
class Weakening:
    """A setting under which the app's own mypy may miss an error, and where it is made."""

    option: str
    value: object
    modules: tuple[str, ...] = ()  # of a contract, where the setting is for those
    path: Path = field(default=Path(), compare=False)
    line: int = field(default=1, compare=False)
    text: str = field(default="", compare=False)
    is_for_some: bool = field(default=False, compare=False)  # of the modules, and not for all


class MypySettings:
    """An app's mypy configuration, with its import roots and its contracts' packages."""

    def __init__(
        self,
        config: Path | None,
        environment: Environment,
        roots: Sequence[Path],
        packages: Collection[str],
    ) -> None:
        self.config, self.roots, self.packages = config, roots, packages
        # These are asked for each module, and have few answers.
        self._of_comments = cache(self._parse_comments)
        self._unfollowed = cache(self._find_unfollowed)
        self._line = cache(setting_line)
        self.options = options = Options()
        if config:
            _read_config(config, options)
        self.environment = environment
        options.python_executable, options.python_version = environment.python, environment.version
        options.platform = environment.platform
        if options.custom_typeshed_dir:
            options.abs_custom_typeshed_dir = os.path.abspath(options.custom_typeshed_dir)
        options.process_strict_bytes()
        self.load_plugins(options)  # which may add error codes
        options.process_error_codes(error_callback=self._refuse)

    @property
    def search_path(self) -> list[Path]:
        """Lists the folders in which the app's imports are looked up."""
        return [*self.roots, *map(Path, [*self.options.mypy_path, *self.environment.search_path])]

    def load_plugins(self, options: Options) -> tuple[list[Plugin], dict[str, str]]:
        return load_plugins(options, self.search_path, self.environment)

    def identity(self) -> str:
        """Returns a cache key, which changes whenever mypy would be set up differently."""
        text = self.config and config_text(self.config)
        where = (os.getcwd(), os.environ.get("MYPYPATH"), self.search_path)
        return repr((__version__, self.config, text, self.environment, where))

    def note_plugin_code(self) -> None:
        """Makes a cached result depend on all that the plugins may have imported."""
        for name, module in list(sys.modules.items()) if self.options.plugins else ():
            file = getattr(module, "__dict__", {}).get("__file__")
            if isinstance(file, str) and is_plugin_code(name):
                depends_on(file)

    def unsilenced(
        self, sources: Sequence[SourceFile] = (), others: Sequence[SourceFile] = ()
    ) -> Options:
        """Builds the gate's options, copying the app's only where they affect its meaning."""
        sections = {glob: _copied(each) for glob, each in self.options.per_module_options.items()}
        needed = {"*", *(package.partition(".")[0] for package in self.packages)}
        for glob, section in self.options.per_module_options.items():
            # An app skips a package that mypy cannot parse, or takes long over.
            if section.get("follow_imports") in _SKIPPED and glob.partition(".")[0] not in needed:
                sections[glob]["follow_imports"] = "skip"
        for source in (*sources, *others):
            for name in source.aliases:
                sections[name] = _copied({}) | {"follow_imports": "error"}
            own = self._of_file(source)
            fixed = {} if may_widen_variables(source.data) else {"allow_redefinition": False}
            if own or fixed:
                sections[source.module] = sections.get(source.module, {}) | _copied(own) | fixed
        general = _copied({key: getattr(self.options, key) for key in (*_COPIED, *_CODE_LISTS)})
        # An id that comes through an import which mypy cannot find would be Any, and go unseen.
        installed = [Path(each) for each in get_search_dirs(self.environment.python)[1]]
        # Nor would it look under the root of a source that another build has.
        bases = dict.fromkeys([*self.roots, *(each.base for each in others)])
        roots = [root for root in bases if not any(map(root.is_relative_to, installed))]
        general["mypy_path"] = [*self.options.mypy_path, *map(str, roots)]
        return Options().apply_changes(OWN_VALUES | general | {"per_module_options": sections})

    def weakened(
        self,
        weakenings: Collection[Weakening],
        modules: Collection[str],
        sections: Mapping[str, Mapping[str, object]],
    ) -> Options:
        """Builds the gate's options, but with these settings in force for these modules."""
        options = self.unsilenced()
        for glob, added in sections.items():  # none brings back a module that the app skips
            if glob.endswith("*") or self.follow_imports(glob) not in _SKIPPED:
                options.per_module_options.setdefault(glob, _copied({})).update(added)
        section: dict[str, object] = {"allow_redefinition": False}
        codes = [each.value for each in weakenings if each.option == "disable_error_code"]
        for each in weakenings:
            if each.modules:
                options.per_module_options |= {m: {each.option: each.value} for m in each.modules}
            elif each.option == "no_site_packages":
                options.python_executable = None
            elif each.option in PER_MODULE_OPTIONS:
                section[each.option] = each.value
            elif each.option not in _COPIED:
                setattr(options, each.option, each.value)
        options.per_module_options |= dict.fromkeys(
            modules, section | {"disable_error_code": codes}
        )
        return options

    def strictness(self) -> dict[str, object]:
        """Returns a section that puts the configuration's own values in place of the gate's."""
        own = {key: getattr(self.options, key) for key in with_role(Role.SILENCER, Role.STRICTNESS)}
        enabled = [*self.options.enable_error_code, *OWN_CODES["disable_error_code"]]
        return own | {"enable_error_code": enabled, "follow_imports": "silent"}

    def weakenings(self, source: SourceFile, imported: tuple[str, ...]) -> Iterator[Weakening]:
        """Yields the settings that may weaken a module's check, the likeliest first."""
        options = self._of_module(source)
        for option in with_role(Role.SILENCER):
            if option == "disable_error_code":
                for code in sorted(each.code for each in options.disabled_error_codes):
                    yield self._made(option, code, source)
            elif option == "follow_imports":
                yield from self._unfollowed(imported)
            elif option not in _DERIVED and getattr(options, option) != getattr(_DEFAULTS, option):
                yield self._made(option, getattr(options, option), source)
        if options.python_version < _OLDEST_PYTHON:
            yield self._made("python_version", "{}.{}".format(*options.python_version), source)
        for option in with_role(Role.STAND_IN):
            if option not in _DERIVED and (value := getattr(options, option)):
                is_list = isinstance(value, list)
                yield self._made(option, ", ".join(value) if is_list else value, source)

    def has(self, setting: str, source: SourceFile) -> bool:
        """Says whether a setting, written as in mypy.ini, is in force for a module."""
        option, _, value = (part.strip() for part in setting.partition("="))
        options = self._of_module(source)
        if option == "enable_error_code":
            return value in {code.code for code in options.enabled_error_codes}
        return str(getattr(options, option, None)).lower() == (value or "true").lower()

    def follow_imports(self, module: str) -> str:
        return self.options.clone_for_module(module).follow_imports

    def _refuse(self, problem: str) -> None:
        raise CannotCheck(f"{self.config}: {problem}")

    def _of_module(self, source: SourceFile) -> Options:
        options = self.options.clone_for_module(source.module)
        return options.apply_changes(own) if (own := self._of_file(source)) else options

    def _of_file(self, source: SourceFile) -> dict[str, object]:
        if not source.comments:
            return {}
        return self._of_comments(*(comment.settings for comment in source.comments))

    def _parse_comments(self, *texts: str) -> dict[str, object]:
        return parse_mypy_comments([(1, text) for text in texts], self.options)[0]

    def _find_unfollowed(self, modules: tuple[str, ...]) -> list[Weakening]:
        follow = {name: self.follow_imports(name) for name in modules}
        skipped = tuple(sorted(name for name in follow if follow[name] in _SKIPPED))
        return [self._in_config("follow_imports", follow[m], m, skipped) for m in skipped[:1]]

    def _made(self, option: str, value: object, source: SourceFile) -> Weakening:
        for comment in source.comments:
            made = self._of_comments(comment.settings).get(option)
            if made == value or (isinstance(made, list) and value in made):
                return Weakening(option, value, (), source.path, comment.line, comment.text, True)
        return self._in_config(option, value, source.module)

    def _in_config(
        self, option: str, value: object, module: str, modules: tuple[str, ...] = ()
    ) -> Weakening:
        if self.config is None:  # then it is the interpreter that is old
            python = self.environment.python
            return Weakening(option, value, modules, Path(python), 1, f"{option} = {value}")
        globs = [
            glob
            for glob, section in self.options.per_module_options.items()
            if (made := section.get(option)) == value or (isinstance(made, list) and value in made)
            if self.options.compile_glob(glob).match(module)
        ]
        glob = max(globs, key=lambda glob: ("*" not in glob, len(glob)), default=None)
        text = f"{option} = {value}" + (f" for {glob}" if glob else "")
        line = self._line(self.config, option, glob)
        return Weakening(
            option, value, modules, self.config, line, text, bool(glob) and not modules
        )


def _read_config(config: Path, options: Options) -> None:
    """Reads the configuration, and raises on a fault about which mypy would only warn."""

    def make_strict() -> None:
        from mypy.main import define_options

        for option, value in define_options()[2]:
            setattr(options, option, value)

    config_text(config)
    complaints = io.StringIO()
    try:
        with redirect_stdout(complaints):
            parse_config_file(options, make_strict, str(config), complaints, complaints)
    except Exception as fault:
        raise CannotCheck(f"{config}: mypy cannot read this configuration: {fault}") from None
    # A file may be empty, or have only modules' sections.
    said = re.sub(r".*No \[mypy\] section.*", "", complaints.getvalue())
    if said := _FROM_OLDER_MYPY.sub("", said).strip():
        raise CannotCheck(said if said.startswith(str(config)) else f"{config}: {said}")
    if options.python_version[0] == 2:
        raise CannotCheck(f"{config}: mypy cannot check Python 2")


def _copied(settings: Mapping[str, object]) -> dict[str, object]:
    copied = {key: value for key, value in settings.items() if key in _COPIED}
    for key in _CODE_LISTS:
        codes = settings.get(key)
        chosen = [OPT_IN_CODE] if isinstance(codes, list) and OPT_IN_CODE in codes else []
        copied[key] = chosen + OWN_CODES.get(key, [])
    return copied
