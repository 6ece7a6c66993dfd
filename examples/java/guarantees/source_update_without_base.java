import static barbelic.Contract.*;

class source_update_without_base {
  void check(
      Assemblers prepare,
      UserId user,
      Session<NoIds, NoIds> session,
      WriteBase made,
      SessionCopy<Display> shown) {
    prepare.update(user, session, made); // barbelic: ok
    prepare.update(user, session, shown); // barbelic: forbidden
  }
}
