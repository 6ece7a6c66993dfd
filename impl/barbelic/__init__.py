"""The working save path under `barbelic_contracts`: prepare, queue, deliver."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._save import (
        ANY_EXERCISE,
        AsyncClient,
        Client,
        Deps,
        Dispatcher,
        FixedAuth,
        Outbox,
        ReferenceServer,
        StandardIdentity,
        adopt_receipt,
        connect,
        decode_plan_detail,
        decode_receipt,
        decode_session_detail,
        decode_stored_row,
        encode_stored_row,
        prepare_command,
        prepare_completed_session_create,
        prepare_completed_session_delete,
        prepare_completed_session_pending_delete,
        prepare_completed_session_pending_edit,
        prepare_completed_session_update,
        prepare_completed_session_update_resend,
        prepare_legacy_plan_row,
        prepare_merged_create,
        prepare_plan_create,
        prepare_plan_delete,
        prepare_plan_edit,
        request_json,
    )

else:
    # Loaded on first use, so that the tools and the pytest plugin start without the save path.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        import warnings

        from . import _installation, _save

        if problem := _installation.mixed_installation():
            warnings.warn(problem, RuntimeWarning, stacklevel=2)
        globals().update({each: getattr(_save, each) for each in __all__})
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "ANY_EXERCISE",
    "AsyncClient",
    "Client",
    "Deps",
    "Dispatcher",
    "FixedAuth",
    "Outbox",
    "ReferenceServer",
    "StandardIdentity",
    "adopt_receipt",
    "connect",
    "decode_plan_detail",
    "decode_receipt",
    "decode_session_detail",
    "decode_stored_row",
    "encode_stored_row",
    "prepare_command",
    "prepare_completed_session_create",
    "prepare_completed_session_delete",
    "prepare_completed_session_pending_delete",
    "prepare_completed_session_pending_edit",
    "prepare_completed_session_update",
    "prepare_completed_session_update_resend",
    "prepare_legacy_plan_row",
    "prepare_merged_create",
    "prepare_plan_create",
    "prepare_plan_delete",
    "prepare_plan_edit",
    "request_json",
]
