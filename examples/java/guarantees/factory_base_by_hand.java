import static barbelic.Contract.*;

class factory_base_by_hand {
  void check(WriteBase made) {
    WriteBase used = made; // barbelic: ok
    WriteBase used = new WriteBase(made.version); // barbelic: forbidden
  }
}
