import static barbelic.Contract.*;

class results_missing_error_kind {
  void check(SavePreparationError error) {
    boolean isHandled = switch (error.kind()) {
      case INVALID_INPUT, WRITE_BASE_NOT_WRITABLE, REVISION_MISSING -> true;
      case IDENTITY_UNAVAILABLE, NEEDS_CANONICAL_BASE -> true; // barbelic: ok
      case IDENTITY_UNAVAILABLE -> true; // barbelic: forbidden
    };
  }
}
