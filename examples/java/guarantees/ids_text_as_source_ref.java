import static barbelic.Contract.*;

class ids_text_as_source_ref {
  void check(
      Assemblers prepare,
      UserId user,
      SessionId id,
      SourceRef source,
      Revision revision,
      String text) {
    prepare.delete(user, id, source, revision); // barbelic: ok
    prepare.delete(user, id, text, revision); // barbelic: forbidden
  }
}
