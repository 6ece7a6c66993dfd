import static barbelic.Contract.*;

class immutable_request_payload {
  static class Mutable { Create payload; }

  void check(Mutable mutable, Request<Create> request, Create other) {
    mutable.payload = other; // barbelic: ok
    request.payload = other; // barbelic: forbidden
  }
}
