import static barbelic.Contract.*;

class factory_copy_by_hand {
  void check(SessionCopy<Detail> made) {
    SessionCopy<Detail> used = made; // barbelic: ok
    SessionCopy<Detail> used = new SessionCopy<Detail>(made.version, made.session); // barbelic: forbidden
  }
}
