from .session import register
from .versions import require_supported

__all__ = ["register", "require_supported"]
