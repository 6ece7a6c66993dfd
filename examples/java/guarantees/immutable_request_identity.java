import static barbelic.Contract.*;

class immutable_request_identity {
  static class Mutable { Identity identity; }

  void check(Mutable mutable, Request<Create> request, Identity other) {
    mutable.identity = other; // barbelic: ok
    request.identity = other; // barbelic: forbidden
  }
}
