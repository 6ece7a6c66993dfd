import static barbelic.Contract.*;

class factory_request_by_hand {
  void check(Request<Create> made) {
    Request<Create> used = made; // barbelic: ok
    Request<Create> used = new Request<Create>(made.identity, made.payload); // barbelic: forbidden
  }
}
