import static barbelic.Contract.*;

class ports_carrier_to_server {
  void check(RequestEncoder encoder, Request<Create> save, Request<PendingEdit> carrier) {
    encoder.json(save); // barbelic: ok
    encoder.json(carrier); // barbelic: forbidden
  }
}
