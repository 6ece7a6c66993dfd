import static barbelic.Contract.*;

class ids_other_parser {
  void check(Parsers parse, String text) {
    Result<UserId, SavePreparationError> user = parse.userId(text); // barbelic: ok
    Result<UserId, SavePreparationError> user = parse.sessionId(text); // barbelic: forbidden
  }
}
