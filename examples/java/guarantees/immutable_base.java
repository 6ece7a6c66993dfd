import static barbelic.Contract.*;

class immutable_base {
  static class Mutable { Version<SessionId> version; }

  void check(Mutable mutable, WriteBase base, Version<SessionId> other) {
    mutable.version = other; // barbelic: ok
    base.version = other; // barbelic: forbidden
  }
}
