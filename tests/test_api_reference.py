from tests import api_reference


def test_the_page_is_current():
    current = api_reference.PAGE.read_text("utf-8") == api_reference.page()
    assert current, "run `python -m tests.api_reference`"


def test_every_public_name_and_method_has_a_docstring():
    public = [
        each
        for _, definitions in api_reference.exports()
        for definition in definitions
        for each in (definition, *api_reference.methods(definition))
    ]
    assert len(public) > 140
    assert [each.path for each in public if not each.docstring] == []


def test_each_entry_is_a_definition_and_never_a_module():
    found = [each for _, definitions in api_reference.exports() for each in definitions]
    assert [each.path for each in found if each.is_module] == []
