import static barbelic.Contract.*;

class ids_text_as_user {
  void check(
      Assemblers prepare,
      UserId user,
      SessionId id,
      SourceRef source,
      Revision revision,
      String text) {
    prepare.delete(user, id, source, revision); // barbelic: ok
    prepare.delete(text, id, source, revision); // barbelic: forbidden
  }
}
