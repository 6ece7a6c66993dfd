"""A method that only hands its arguments on to the client counts as the client's own call."""

REPOSITORY = """\
from barbelic import AsyncClient
from barbelic_contracts import WorkoutDraft

class Trash:
    async def discard_draft(self, draft: WorkoutDraft) -> None: ...

class Repository:
    def __init__(self, client: AsyncClient) -> None:
        self._client, self._trash = client, Trash()

    async def drop(self, draft: WorkoutDraft) -> None:
        "Ends the draft."
        {}
"""
EDITOR = """\
from barbelic import AsyncClient
from barbelic_contracts import WorkoutDraft
from repository import Repository

async def finish(client: AsyncClient, repository: Repository, draft: WorkoutDraft) -> object:
    outcome = await client.save(draft)
    await repository.drop(draft)
    return outcome
"""


def test_a_callers_finding_follows_each_edit_of_the_methods_body(new_app):
    app = new_app({"editor.py": EDITOR})
    for body, expected in [
        ("await self._client.autosave(draft)", []),
        ("await self._client.discard_draft(draft=draft)", [("editor.py", 7, "early-discard")]),
        ("await self._trash.discard_draft(draft)", []),
    ]:
        app.write({"repository.py": REPOSITORY.format(body)})
        assert [(x["path"], x["line"], x["rule"]) for x in app.findings()] == expected
