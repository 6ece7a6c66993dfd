"""What the gate does with each of mypy's options. A test fails when mypy has one more.

The gate checks an app under options of its own, and copies only what this table allows from the
app's. So no setting can blind it, or leave something in the cache that another app would trust.
"""

from enum import Enum


class Role(Enum):
    MEANING = "says what the code means: the gate uses the app's value"
    STAND_IN = "can replace types: the gate uses the app's value, and runs the fixtures under it"
    SILENCER = "can hide an error: the gate uses its own value, and runs the fixtures under yours"
    STRICTNESS = "adds errors, or leaves code unread: the gate uses its own value"
    FILES = "finds and names files: the gate follows it, and also reads what it leaves out"
    RUNNING = "is about output, the cache or debugging: the gate does not read it"


_OPTIONS = {
    Role.MEANING: """
        python_version python_executable platform enable_incomplete_feature native_parser
        strict_bytes disable_bytearray_promotion disable_memoryview_promotion
        follow_untyped_imports follow_imports_for_stubs per_module_options config_file
    """,
    Role.STAND_IN: """
        plugins mypy_path custom_typeshed_dir abs_custom_typeshed_dir custom_typing_module
        implicit_optional
    """,
    Role.SILENCER: """
        semantic_analysis_only ignore_errors disable_error_code disabled_error_codes
        follow_imports no_site_packages strict_optional warn_no_return allow_empty_bodies
        allow_redefinition allow_redefinition_old allow_untyped_globals old_type_inference
    """,
    Role.STRICTNESS: """
        check_untyped_defs check_unreachable local_partial_types implicit_reexport extra_checks
        strict_concatenate strict_equality strict_equality_for_none
        enable_error_code enabled_error_codes always_true always_false
        disallow_any_decorated disallow_any_explicit disallow_any_expr disallow_any_generics
        disallow_any_unimported disallow_incomplete_defs disallow_subclassing_any
        disallow_untyped_calls disallow_untyped_decorators disallow_untyped_defs
        untyped_calls_exclude deprecated_calls_exclude report_deprecated_as_note
        warn_incomplete_stub warn_redundant_casts warn_return_any warn_unreachable
        warn_unused_configs warn_unused_ignores no_silence_site_packages
        ignore_missing_imports ignore_missing_imports_per_module pos_only_special_methods
    """,
    Role.FILES: """
        exclude exclude_gitignore namespace_packages explicit_package_bases scripts_are_modules
    """,
    Role.RUNNING: """
        files packages modules build_type package_root shadow_file transform_source
        output pretty color_output error_summary hide_error_codes many_errors_threshold
        show_absolute_path show_column_numbers show_error_code_links show_error_context
        show_error_end reveal_verbose_types junit_xml junit_format report_dirs verbosity
        incremental cache_dir cache_map cache_fine_grained fine_grained_incremental
        use_fine_grained_cache fixed_format_cache sqlite_cache sqlite_num_shards bazel
        skip_cache_mtime_checks skip_version_check quickstart_file logical_deps
        num_workers fast_exit fast_module_lookup disable_expression_cache
        install_types non_interactive export_types export_ref_info preserve_asts inspections
        include_docstrings mypyc mypyc_annotation_file mypyc_skip_c_generation
        pdb raise_exceptions show_traceback debug_cache debug_serialize test_env
        use_builtins_fixtures dump_build_stats dump_deps dump_graph dump_inference_stats
        dump_type_stats timing_stats line_checking_stats
    """,
}
ROLES = {option: role for role, options in _OPTIONS.items() for option in options.split()}

OWN_CODES = {"disable_error_code": ["used-before-def"]}  # it costs a pass, and breaks no promise

# Where the gate's own value is not mypy's default.
OWN_VALUES: dict[str, object] = {
    "check_untyped_defs": True,
    "check_unreachable": True,  # mypy keeps a narrowed type past the call that changes it
    "strict_equality": True,
    "extra_checks": True,
    "allow_redefinition": True,  # a variable that is used again is judged where it is read
    **OWN_CODES,
    "follow_imports": "silent",  # of a module outside the paths, only the interface is read
    "sqlite_cache": False,
    "many_errors_threshold": -1,
    "raise_exceptions": True,
}

# The one error code that is the app's to choose: without it, a match may leave cases out.
OPT_IN_CODE = "exhaustive-match"

# Options of older releases of mypy, which an app may pin. None of them can hide a wrong type.
RETIRED = (
    "force_uppercase_builtins",
    "force_union_syntax",
    "new_type_inference",
    "enable_recursive_aliases",
    "disable_recursive_aliases",
    "enable_incomplete_features",
)


def with_role(*roles: Role) -> list[str]:
    return [option for option, role in ROLES.items() if role in roles]
